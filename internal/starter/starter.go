// Package starter has the commented files that a new box begins with.
package starter

import (
	"embed"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"voiced/internal/atomicfile"
)

//go:embed voiced.yaml site.yaml places.csv
var files embed.FS

// Write puts them in dir, unless any is already there. An installed box keeps its data where the service may write.
func Write(dir string, installed bool) (paths []string, err error) {
	entries, _ := files.ReadDir(".")
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if _, err := os.Lstat(path); err == nil {
			return nil, fmt.Errorf("%s already exists, so nothing was written", path)
		}
		paths = append(paths, path)
	}
	for _, path := range paths {
		data, _ := files.ReadFile(filepath.Base(path))
		text := string(data)
		if installed {
			text = strings.NewReplacer("data_dir: data", "data_dir: /var/lib/voiced", "#models_dir: models", "models_dir: /var/lib/voiced-models").Replace(text)
		}
		if err := atomicfile.WriteBytes(path, []byte(text)); err != nil {
			return nil, err
		}
	}
	return paths, nil
}
