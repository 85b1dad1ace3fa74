package site

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"voiced/internal/textfile"
)

const maxProblemsInFile = 50

// loadPlaces reads a CSV file with the columns name, lat and lon, and optionally aliases and min_height_m.
func loadPlaces(path string) ([]Place, error) {
	data, err := textfile.Read(path, maxDataBytes)
	if err != nil {
		return nil, err
	}
	reader := csv.NewReader(bytes.NewReader(data))
	reader.FieldsPerRecord, reader.Comma = -1, separator(data)
	reader.TrimLeadingSpace = reader.Comma != '\t'
	var (
		header   []string
		places   []Place
		problems []error
		lineOf   = map[string]int{}
	)
	for len(problems) < maxProblemsInFile {
		row, err := reader.Read()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, errors.Join(append(problems, fmt.Errorf("%s: %w", path, err))...)
		}
		line, _ := reader.FieldPos(0)
		if strings.TrimSpace(strings.Join(row, "")) == "" {
			continue
		}
		if header == nil {
			if header, err = readPlaceHeader(row); err != nil {
				return nil, fmt.Errorf("%s:%d: %w", path, line, err)
			}
			continue
		}
		place, err := readPlace(header, row)
		if err == nil {
			err = claimNames(place, line, lineOf)
		}
		if err != nil {
			problems = append(problems, fmt.Errorf("%s:%d: %w", path, line, err))
		}
		places = append(places, place)
	}
	if header == nil {
		return nil, fmt.Errorf("%s: the file is empty; it needs at least the header name,lat,lon", path)
	}
	return places, errors.Join(problems...)
}

// separator is whichever of comma, semicolon and tab comes first, since a header's names hold none.
func separator(data []byte) rune {
	if at := bytes.IndexAny(data, ",;\t"); at >= 0 {
		return rune(data[at])
	}
	return ','
}

func readPlaceHeader(row []string) ([]string, error) {
	header := make([]string, len(row))
	for i, cell := range row {
		header[i] = strings.TrimSpace(foldName(cell))
		if header[i] != "" && slices.Contains(header[:i], header[i]) {
			return nil, fmt.Errorf("the header has two %q columns", header[i])
		}
	}
	for _, column := range []string{"name", "lat", "lon"} {
		if !slices.Contains(header, column) {
			return nil, fmt.Errorf("the header has no %q column; it needs name, lat and lon", column)
		}
	}
	return header, nil
}

func readPlace(header, row []string) (place Place, err error) {
	if len(row) > len(header) && strings.TrimSpace(strings.Join(row[len(header):], "")) != "" {
		return place, fmt.Errorf("the row has %d cells and the header %d", len(row), len(header))
	}
	cell := func(column string) string {
		if i := slices.Index(header, column); i >= 0 && i < len(row) {
			return strings.TrimSpace(row[i])
		}
		return ""
	}
	number := func(column string, low, high float64) float64 {
		value, parseErr := strconv.ParseFloat(foldName(cell(column)), 64)
		if err == nil && (parseErr != nil || !(value >= low && value <= high)) {
			err = fmt.Errorf("%s: %q is not a number from %v to %v", column, cell(column), low, high)
		}
		return value
	}
	place.Name, place.Lat, place.Lon = cell("name"), number("lat", -90, 90), number("lon", -180, 180)
	if cell("min_height_m") != "" {
		place.MinHeightM = number("min_height_m", 0, 10_000)
	}
	for alias := range strings.FieldsFuncSeq(cell("aliases"), func(r rune) bool { return r == '|' || r == '｜' }) {
		if alias = strings.TrimSpace(alias); alias != "" {
			place.Aliases = append(place.Aliases, alias)
		}
	}
	if err == nil && !place.Valid() {
		err = errors.New("0,0 is not a real position")
	}
	return place, err
}

func claimNames(place Place, line int, lineOf map[string]int) error {
	for _, name := range append([]string{place.Name}, place.Aliases...) {
		if err := checkName(name); err != nil {
			return err
		}
		if other, ok := lineOf[foldName(name)]; ok && other != line {
			return fmt.Errorf("the name %s is already used on line %d", name, other)
		}
		lineOf[foldName(name)] = line
	}
	return nil
}
