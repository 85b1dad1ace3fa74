package daemon

import (
	"fmt"
	"os"
	"runtime/debug"
	"time"

	"voiced/internal/onnx"
)

const (
	tidyInterval = 3 * time.Second
	// keptScratch is more than a clear command needs. Taking that from the system anew would slow each one.
	keptScratch = 48 << 20
)

// ownMemory leaves out what is mapped from files.
func ownMemory() int {
	var size, resident, shared int
	if text, err := os.ReadFile("/proc/self/statm"); err == nil {
		_, _ = fmt.Sscan(string(text), &size, &resident, &shared)
	}
	return (resident - shared) * os.Getpagesize()
}

// startTidying gives back what noisy speech and loading have used, once the need has passed.
func (d *Daemon) startTidying() {
	least := 0
	d.every(tidyInterval, func() {
		used := ownMemory()
		if least = min(least, used); used > least+keptScratch && !d.engines.Busy() && !d.listener.Talking() {
			debug.FreeOSMemory()
			onnx.Trim()
			least = ownMemory()
		}
	})
}
