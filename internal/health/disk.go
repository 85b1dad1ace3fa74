package health

import (
	"errors"

	"golang.org/x/sys/unix"
)

// LowDiskBytes is the free space below which the operator is warned.
const LowDiskBytes = 200 << 20

// FreeBytes is the space that an ordinary user has left in a folder.
func FreeBytes(dir string) (float64, error) {
	var disk unix.Statfs_t
	if err := unix.Statfs(dir, &disk); err != nil {
		return 0, err
	}
	if disk.Blocks == 0 {
		return 0, errors.New("the file system does not report its size")
	}
	return float64(disk.Bavail) * float64(disk.Bsize), nil
}
