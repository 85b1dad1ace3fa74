package models

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"voiced/internal/atomicfile"
)

// CopyFrom takes the files of m that are missing or damaged from anywhere under dir.
// They are known by size and hash, so their names and layout there do not matter.
func (f Folder) CopyFrom(dir string, m Model) error {
	for _, file := range m.Files {
		path := f.Path(m.Name, file.Name)
		if CheckFile(m.Name, path, file.SHA256) == nil {
			continue
		}
		source, err := find(dir, file)
		if err != nil {
			return err
		}
		if err := atomicfile.Write(path, func(w io.Writer) error { return copyFile(w, source) }); err != nil {
			return err
		}
	}
	return f.Verify(m)
}

func find(dir string, file File) (found string, err error) {
	root, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return "", err
	}
	// An unreadable corner, such as lost+found on a USB stick, is passed over.
	_ = filepath.WalkDir(root, func(path string, _ fs.DirEntry, _ error) error {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() == file.Size {
			if hash, _ := HashFile(path); hash == file.SHA256 {
				found = path
				return fs.SkipAll
			}
		}
		return nil
	})
	if found == "" {
		return "", fmt.Errorf("%s holds no intact copy of %s (%d bytes, SHA-256 %s)", dir, file.Name, file.Size, file.SHA256)
	}
	return found, nil
}

func copyFile(w io.Writer, path string) error {
	source, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = source.Close() }()
	_, err = io.Copy(w, source)
	return err
}
