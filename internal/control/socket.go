// Package control is the private Unix socket through which commands such as `voiced say` reach the daemon.
// Its protocol is between commands of the same build, and is not for other programs.
package control

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"syscall"
)

const (
	socketFolder = "run"
	socketName   = "voiced.sock"
)

// ErrNotRunning means that no daemon serves the data folder.
var ErrNotRunning = errors.New("voiced is not running")

// atSocket names the socket through its open folder, because a socket's path may be only 107 bytes long.
func atSocket(dataDir string, use func(path string) error) error {
	folder, err := os.Open(filepath.Join(dataDir, socketFolder))
	if err != nil {
		return err
	}
	defer func() { _ = folder.Close() }()
	return use(fmt.Sprintf("/proc/self/fd/%d/%s", folder.Fd(), socketName))
}

// listen replaces any old socket, so the caller must hold the journal's lock.
func listen(dataDir string) (listener *net.UnixListener, err error) {
	folder := filepath.Join(dataDir, socketFolder)
	if err := errors.Join(os.MkdirAll(folder, 0o700), os.Chmod(folder, 0o700)); err != nil {
		return nil, err
	}
	err = atSocket(dataDir, func(path string) error {
		_ = os.Remove(path)
		if listener, err = net.ListenUnix("unix", &net.UnixAddr{Name: path}); err != nil {
			return fmt.Errorf("make a socket in %s: %w", folder, err)
		}
		listener.SetUnlinkOnClose(false) // the path is good only for now
		return os.Chmod(path, 0o600)
	})
	return listener, err
}

func dial(ctx context.Context, dataDir string) (conn net.Conn, err error) {
	err = atSocket(dataDir, func(path string) error {
		conn, err = (&net.Dialer{}).DialContext(ctx, "unix", path)
		return err
	})
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ECONNREFUSED) {
		return nil, fmt.Errorf("%w with data_dir %s; start it with `voiced run`", ErrNotRunning, dataDir)
	}
	return conn, err
}
