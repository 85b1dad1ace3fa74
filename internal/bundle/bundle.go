// Package bundle carries the models and the phrase cache to a box with no network, as one tar file.
package bundle

import (
	"archive/tar"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"voiced/internal/asr/whisper"
	"voiced/internal/atomicfile"
	"voiced/internal/models"
	"voiced/store"
)

const (
	phrasesEntry  = "phrases/" + store.CacheFile
	maxEntryBytes = 2 << 30
)

func entriesOf(m models.Model) (names []string) {
	for _, file := range m.Files {
		names = append(names, m.Name+"/"+file.Name)
	}
	if models.IsWhisper(m.Name) { // converting takes a small board minutes
		for _, name := range whisper.Converted() {
			names = append(names, m.Name+"/"+name)
		}
	}
	return names
}

// Verify checks every file of a model, those made from it included.
func Verify(folder models.Folder, m models.Model) error {
	if err := folder.Verify(m); err != nil || !models.IsWhisper(m.Name) {
		return err
	}
	return whisper.Verify(folder, m.Name)
}

// Export writes models, and the cache in phrasesDir unless that is empty.
func Export(ctx context.Context, path string, folder models.Folder, chosen []models.Model, phrasesDir string) error {
	return atomicfile.Write(path, func(w io.Writer) error {
		archive := tar.NewWriter(w)
		for _, m := range chosen {
			for _, name := range entriesOf(m) {
				if err := errors.Join(ctx.Err(), add(archive, name, folder.Path(name, ""))); err != nil {
					return err
				}
			}
		}
		if phrasesDir != "" {
			if err := add(archive, phrasesEntry, filepath.Join(phrasesDir, store.CacheFile)); err != nil {
				return err
			}
		}
		return archive.Close()
	})
}

func add(archive *tar.Writer, name, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err == nil {
		err = archive.WriteHeader(&tar.Header{Name: name, Mode: 0o644, Size: info.Size(), ModTime: info.ModTime()})
	}
	if err == nil {
		_, err = io.Copy(archive, file)
	}
	return err
}

// Import checks all of a bundle before it replaces anything, and returns what it brought.
func Import(ctx context.Context, path string, folder models.Folder) (brought []string, err error) {
	if err := os.MkdirAll(string(folder), 0o755); err != nil {
		return nil, err
	}
	draft, err := os.MkdirTemp(string(folder), ".import")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(draft) }()
	staged := models.Folder(draft)
	names, err := unpack(ctx, path, staged)
	if err == nil {
		brought, err = check(staged, names)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: nothing was imported: %w", path, err)
	}
	for _, name := range names {
		if err := errors.Join(makeReadable(folder, filepath.Dir(name)), os.Rename(staged.Path(name, ""), folder.Path(name, ""))); err != nil {
			return nil, err
		}
	}
	return brought, nil
}

// makeReadable ignores the umask, since root imports what the daemon's user must read.
func makeReadable(folder models.Folder, dir string) error {
	err := os.MkdirAll(folder.Path(dir, ""), 0o755)
	for ; err == nil && dir != "."; dir = filepath.Dir(dir) {
		err = os.Chmod(folder.Path(dir, ""), 0o755)
	}
	return err
}

// unpack takes only the names that a bundle can have, so that none can lead out of the folder.
func unpack(ctx context.Context, path string, staged models.Folder) (names []string, err error) {
	known := []string{phrasesEntry}
	for _, m := range models.Catalog() {
		known = append(known, entriesOf(m)...)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	for archive := tar.NewReader(file); ctx.Err() == nil; {
		header, err := archive.Next()
		switch {
		case errors.Is(err, io.EOF) && len(names) > 0:
			return names, nil
		case err != nil:
			return nil, fmt.Errorf("it is cut short, or is not a bundle from `voiced models export`: %w", err)
		case !slices.Contains(known, header.Name) || slices.Contains(names, header.Name) || header.Typeflag != tar.TypeReg || header.Size > maxEntryBytes:
			return nil, fmt.Errorf("%.80q does not belong in a bundle for this version of voiced", header.Name)
		}
		if err := atomicfile.Write(staged.Path(header.Name, ""), func(w io.Writer) error { _, err := io.Copy(w, archive); return err }); err != nil {
			return nil, fmt.Errorf("%s is cut short, or cannot be written: %w", header.Name, err)
		}
		names = append(names, header.Name)
	}
	return nil, ctx.Err()
}

func check(staged models.Folder, names []string) (brought []string, err error) {
	for _, m := range models.Catalog() {
		if !staged.Begun(m) {
			continue
		}
		if Verify(staged, m) != nil {
			return nil, fmt.Errorf("its %s is damaged or incomplete; copy or export the bundle again", m.Name)
		}
		brought = append(brought, m.Name)
	}
	if !slices.Contains(names, phrasesEntry) {
		return brought, nil
	}
	cache, err := store.ReadCache(staged.Phrases())
	if err != nil {
		return nil, errors.New("its phrases are damaged; copy or export the bundle again")
	}
	return append(brought, "phrases"), cache.Close()
}
