// Package geofile reads places and zones from the files that teams have: tables, GeoJSON, KML and QGroundControl plans.
// It gives everything that a file holds, as written. Package site decides what each feature means.
package geofile

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"voiced/internal/geo"
	"voiced/internal/textfile"
)

// The limits on a file.
const (
	MaxBytes         = 16 << 20
	maxUnpackedBytes = 64 << 20
	maxFeatures      = 50_000
	maxNesting       = 64
)

// Feature is one row, placemark or fence.
type Feature struct {
	// Where follows the file's name in a message, such as ":12" or ": feature 3".
	Where string
	// Err is why the feature cannot be read.
	Err error

	Name    string
	Aliases []string
	// Kind and Folder are in the file's own words.
	Kind, Folder string
	// Datum is what the file says of itself, and UsualDatum what its format prescribes.
	Datum, UsualDatum geo.Datum
	Disabled          bool
	MinHeightM        float64

	// Points has a circle's centre if there is a radius.
	Points   []geo.Point
	RadiusM  float64
	Polygons [][][]geo.Point
	Lines    [][]geo.Point
}

// File is what was read.
type File struct {
	Features []Feature
	// Skipped says which parts of the file hold no features.
	Skipped []string
}

// Options say how to read a file. Both may be empty.
type Options struct {
	// NameField is the column or property that has the names.
	NameField string
	Sheet     string
}

// Read tells a file's format by its content, since people rename files.
func Read(path string, options Options) (File, error) {
	data, err := textfile.ReadBytes(path, MaxBytes)
	if err != nil {
		return File{}, err
	}
	file, err := parse(data, strings.ToLower(filepath.Ext(path)), options)
	if err != nil {
		return File{}, fmt.Errorf("%s: %w", path, err)
	}
	return file, nil
}

func parse(data []byte, extension string, options Options) (File, error) {
	switch {
	case bytes.HasPrefix(data, []byte("PK\x03\x04")):
		return parseArchive(data, options)
	case bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")):
		return File{}, errors.New("this is an old .xls workbook, or one with a password; save it as .xlsx or CSV")
	}
	text, err := textfile.Text(data)
	if err != nil {
		return File{}, err
	}
	switch start := bytes.TrimSpace(text); {
	case len(start) == 0:
		return File{}, errors.New("the file is empty")
	case start[0] == '<':
		return parseKML(text, options)
	case start[0] == '{', slices.Contains([]string{".json", ".geojson", ".plan"}, extension):
		return parseJSON(text, options)
	}
	return parseCSV(text, options)
}

func (f *File) add(feature Feature) error {
	if len(f.Features) >= maxFeatures {
		return fmt.Errorf("it holds more than the limit of %d places and zones", maxFeatures)
	}
	f.Features = append(f.Features, feature)
	return nil
}

// fail keeps a feature's first fault.
func (f *Feature) fail(err error) {
	if f.Err == nil {
		f.Err = err
	}
}
