// Package sample carries an invented site and a sample handbook, for the demo and the tests.
package sample

import (
	"embed"
	"os"
	"path/filepath"
)

//go:embed site.yaml places.csv zones.geojson handbook
var files embed.FS

// Write puts the site's files in dir, which must not hold them yet, and returns the path of site.yaml.
func Write(dir string) (string, error) {
	return filepath.Join(dir, "site.yaml"), os.CopyFS(dir, files)
}
