package control

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"voiced/internal/atomicfile"
	"voiced/store"
)

// serveSnapshot copies to the local disk first, so that a slow reader cannot hold up the journal.
func serveSnapshot(dataDir string, snapshot func(file string, w io.Writer) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		draft, err := os.CreateTemp(filepath.Join(dataDir, socketFolder), "snapshot")
		if err == nil {
			defer func() { _ = draft.Close() }()
			err = errors.Join(os.Remove(draft.Name()), snapshot(r.FormValue("file"), draft))
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusUnprocessableEntity)
			return
		}
		_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(time.Hour))
		http.ServeContent(w, r, "", time.Time{}, draft)
	}
}

// Backup copies the store into a folder, whether or not the daemon runs, and checks that the copies open. It replaces nothing.
func (c Client) Backup(ctx context.Context, dir string) error {
	files := []string{store.JournalFile, store.IncidentFile}
	for _, file := range files {
		if _, err := os.Lstat(filepath.Join(dir, file)); err == nil {
			return fmt.Errorf("%s already holds a %s; name a new folder", dir, file)
		}
	}
	if _, err := os.Stat(filepath.Join(c.DataDir, store.JournalFile)); err != nil {
		return fmt.Errorf("there is nothing to back up: %w", err)
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	var problems []error
	for _, file := range files {
		if _, err := os.Stat(filepath.Join(c.DataDir, file)); errors.Is(err, fs.ErrNotExist) {
			continue
		}
		err := atomicfile.Write(filepath.Join(dir, file), func(w io.Writer) error {
			if err := c.stream(ctx, http.MethodGet, "/snapshot?file="+file, nil, w); !errors.Is(err, ErrNotRunning) {
				return err
			}
			return withFile(c.DataDir, file, func(f storeFile) error { return f.Snapshot(w) })
		})
		if err == nil {
			_ = os.Chmod(filepath.Join(dir, file), 0o600) // a USB stick may have no permissions
			err = withFile(dir, file, func(storeFile) error { return nil })
		}
		problems = append(problems, err)
	}
	return errors.Join(problems...)
}

type storeFile interface {
	Snapshot(io.Writer) error
	Close() error
}

func withFile(dir, name string, use func(storeFile) error) (err error) {
	var file storeFile
	if name == store.JournalFile {
		file, err = store.ReadJournal(dir)
	} else {
		file, err = store.ReadIncident(dir)
	}
	if err != nil {
		return err
	}
	return errors.Join(use(file), file.Close())
}
