package models

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"voiced/internal/atomicfile"
)

const (
	stallLimit       = 60 * time.Second
	downloadAttempts = 3
)

// Progress is told how many bytes of a file have arrived.
type Progress func(file File, done int64)

// Download fetches the files of m that are missing or damaged, resuming partial ones.
func (f Folder) Download(ctx context.Context, m Model, progress Progress) error {
	for _, file := range m.Files {
		path := f.Path(m.Name, file.Name)
		if CheckFile(m.Name, path, file.SHA256) == nil {
			continue
		}
		if err := download(ctx, file, path, progress); err != nil {
			return fmt.Errorf("download %s: %w", file.URL, err)
		}
	}
	return nil
}

func download(ctx context.Context, file File, path string, progress Progress) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	partial := path + ".part"
	for attempt := 1; ; attempt++ {
		received, err := fetchRest(ctx, file, partial, progress)
		if err == nil {
			break
		}
		if received == 0 || attempt == downloadAttempts || ctx.Err() != nil {
			return err
		}
	}
	got, err := HashFile(partial)
	if err != nil {
		return err
	}
	if got != file.SHA256 {
		return errors.Join(fmt.Errorf("its SHA-256 is %s, not the pinned %s", got, file.SHA256), os.Remove(partial))
	}
	if err := os.Rename(partial, path); err != nil {
		return err
	}
	return atomicfile.SyncDir(filepath.Dir(path))
}

// fetchRest appends to partial what it lacks.
func fetchRest(ctx context.Context, file File, partial string, progress Progress) (received int64, err error) {
	out, err := os.OpenFile(partial, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o644)
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, out.Sync(), out.Close()) }()
	have, err := out.Seek(0, io.SeekEnd)
	if err != nil || have >= file.Size {
		return 0, err
	}

	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stall := time.AfterFunc(stallLimit, func() { cancel(fmt.Errorf("no data for %v", stallLimit)) })
	defer stall.Stop()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, file.URL, nil)
	if err != nil {
		return 0, err
	}
	if have > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", have))
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, err
	}
	defer func() { _ = response.Body.Close() }()
	switch {
	case response.StatusCode == http.StatusOK:
		have = 0 // the server ignored the range
		if err := out.Truncate(0); err != nil {
			return 0, err
		}
	case response.StatusCode != http.StatusPartialContent,
		!strings.HasPrefix(response.Header.Get("Content-Range"), fmt.Sprintf("bytes %d-", have)):
		return 0, fmt.Errorf("the server answered %s", response.Status)
	}
	counter := writerFunc(func(n int) {
		have += int64(n)
		stall.Reset(stallLimit)
		progress(file, have)
	})
	return io.Copy(io.MultiWriter(out, counter), io.LimitReader(response.Body, file.Size-have))
}

type writerFunc func(n int)

func (w writerFunc) Write(p []byte) (int, error) {
	w(len(p))
	return len(p), nil
}
