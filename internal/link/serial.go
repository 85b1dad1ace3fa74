package link

import (
	"errors"
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// openSerial gives a raw 8N1 port as a file, which unlike a serial library's port has write deadlines.
func openSerial(path string, baud uint32) (*os.File, error) {
	port, err := os.OpenFile(path, os.O_RDWR|unix.O_NOCTTY|unix.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	settings := unix.Termios{Cflag: unix.CS8 | unix.CREAD | unix.CLOCAL | unix.BOTHER, Ispeed: baud, Ospeed: baud}
	settings.Cc[unix.VMIN] = 1
	err = control(port, func(fd int) error {
		// What was waiting in the port is old, and would look fresh.
		return errors.Join(unix.IoctlSetTermios(fd, unix.TCSETS2, &settings), unix.IoctlSetInt(fd, unix.TCFLSH, unix.TCIOFLUSH))
	})
	if err != nil {
		_ = port.Close()
		return nil, fmt.Errorf("%s is not a serial port that can run at %d baud: %w", path, baud, err)
	}
	return port, nil
}

// closeSerial discards what has not been sent, which closing would wait for.
func closeSerial(port *os.File) {
	_ = control(port, func(fd int) error { return unix.IoctlSetInt(fd, unix.TCFLSH, unix.TCOFLUSH) })
	_ = port.Close()
}

func control(file *os.File, use func(fd int) error) error {
	raw, err := file.SyscallConn()
	if err != nil {
		return err
	}
	var useErr error
	err = raw.Control(func(fd uintptr) { useErr = use(int(fd)) })
	return errors.Join(err, useErr)
}
