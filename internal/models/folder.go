package models

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// A model file that cannot be used gives one of these.
var (
	ErrMissing = errors.New("missing")
	ErrDamaged = errors.New("damaged")
)

// Folder holds models, one in each subfolder.
type Folder string

// Locate returns $VOICED_MODELS, else the configured folder, else one in the user's cache.
func Locate(configured string) (Folder, error) {
	if dir := cmp.Or(os.Getenv("VOICED_MODELS"), configured); dir != "" {
		return Folder(dir), nil
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("no folder for models; set VOICED_MODELS or models_dir: %w", err)
	}
	return Folder(filepath.Join(cache, "voiced", "models")), nil
}

// Path is where a model's file belongs.
func (f Folder) Path(model, file string) string { return filepath.Join(string(f), model, file) }

// Phrases is the folder of the phrase cache that a bundle brings.
func (f Folder) Phrases() string { return f.Path("phrases", "") }

// Verified returns the path of a catalogued file once its hash has been checked.
// Native code can abort the process on a damaged model, so nothing is loaded any other way.
func (f Folder) Verified(model, file string) (string, error) {
	for _, m := range Catalog() {
		for _, candidate := range m.Files {
			if m.Name == model && candidate.Name == file {
				path := f.Path(model, file)
				return path, CheckFile(model, path, candidate.SHA256)
			}
		}
	}
	return "", fmt.Errorf("model %s has no file %s", model, file)
}

// Verify checks every file of a model.
func (f Folder) Verify(m Model) error {
	var problems []error
	for _, file := range m.Files {
		problems = append(problems, CheckFile(m.Name, f.Path(m.Name, file.Name), file.SHA256))
	}
	return errors.Join(problems...)
}

// Present reports whether a model's files exist with the right sizes, without reading them.
func (f Folder) Present(m Model) bool {
	for _, file := range m.Files {
		if info, err := os.Stat(f.Path(m.Name, file.Name)); err != nil || info.Size() != file.Size {
			return false
		}
	}
	return true
}

// Begun reports whether anything of a model is in the folder.
func (f Folder) Begun(m Model) bool {
	entries, _ := os.ReadDir(f.Path(m.Name, ""))
	return len(entries) > 0
}

// CheckFile compares a file with its SHA-256, and says how to mend it if they differ.
func CheckFile(model, path, want string) error {
	got, err := HashFile(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("model file %s is %w; run `voiced models pull %s`", path, ErrMissing, model)
	case err != nil:
		return fmt.Errorf("model %s: %w", model, err)
	case got != want:
		return fmt.Errorf("model file %s is %w (wrong SHA-256); run `voiced models pull %s`", path, ErrDamaged, model)
	}
	return nil
}

// HashFile returns a file's SHA-256 in hexadecimal.
func HashFile(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return "", err
	}
	return hex.EncodeToString(hash.Sum(nil)), nil
}
