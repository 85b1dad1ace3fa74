package geofile

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"voiced/internal/geo"
)

const (
	// headerWithin is how many rows of titles may stand above the header.
	headerWithin = 30
	maxColumns   = 1000
)

var (
	errNoHeader = fmt.Errorf("none of the first %d rows is a header. It needs name (名称), and lat (纬度) and lon (经度) or one column of 坐标; name_field picks another column of names", headerWithin)
	footnote    = regexp.MustCompile(`^(#|备注|说明|注[:：意]|合计|总计|共计|共\s*\d|制表|填表|审核|数据来源|(?i:note|total|source)\b)`)
	sums        = regexp.MustCompile(`^(# .*|(合计|总计|小计|(?i:total|sum))[:：]?)$`)
	latOrLon    = regexp.MustCompile(`lat|lon|lng|纬度|经度`)
)

// table turns rows into features, once one of them has been its header.
type table struct {
	*File
	options Options
	header  []string
	columns columns
	// skipped counts the rows above the header, and rows those below.
	skipped, rows int
	// ragged is set where a separator in a cell cannot have shifted the others.
	ragged bool
}

func (cs columns) paired() bool { return cs[latField].title != "" && cs[lonField].title != "" }

// positions are the fields that give a row's position.
func (cs columns) positions() []field {
	if cs.paired() {
		return []field{latField, lonField}
	}
	return []field{positionField}
}

func (t *table) row(where string, cells []string) error {
	filled := slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return tidy(cell) == "" })
	switch {
	case len(cells) > maxColumns && len(filled) > maxColumns:
		return fmt.Errorf("a row has more than the limit of %d columns", maxColumns)
	case len(filled) == 0, slices.Equal(cells, t.header): // printed lists repeat their header
		return nil
	case t.header == nil:
		return t.findHeader(cells)
	}
	unplaced := !slices.ContainsFunc(t.columns.positions(), func(f field) bool { return strings.ContainsAny(canonical(t.columns.cell(f, cells)), "0123456789") })
	// A header may go on for a second row, with units or in another language.
	name := t.columns.cell(nameField, cells)
	subheading := t.rows == 0 && (Bare(bracketed.ReplaceAllString(name, "")) == "" || slices.Contains(headings[nameField], Bare(name)))
	t.rows++
	if first := tidy(filled[0]); unplaced && (subheading || footnote.MatchString(first)) || sums.MatchString(first) {
		t.Skipped = append(t.Skipped, fmt.Sprintf("%s: %.40q is taken for a note", where, first))
		return nil
	}
	return t.add(t.feature(where, cells))
}

func (t *table) findHeader(cells []string) error {
	found := columnsOf(cells, t.options)
	if found[nameField].title == "" || !found.paired() && found[positionField].title == "" {
		if t.skipped++; t.skipped >= headerWithin {
			return errNoHeader
		}
		return nil
	}
	for _, f := range append(found.positions(), nameField, kindField, radiusField, minHeightField, datumField) {
		if c := found[f]; c.twin != "" {
			return fmt.Errorf("the header has two columns for %s, %q and %q; remove or rename one", f, c.title, c.twin)
		}
	}
	if found.paired() && found[latField].datum != found[lonField].datum && found[latField].datum != "" && found[lonField].datum != "" {
		return fmt.Errorf("the columns %q and %q are in different datums", found[latField].title, found[lonField].title)
	}
	t.header, t.columns = slices.Clone(cells), found
	return nil
}

func (t *table) feature(where string, cells []string) Feature {
	f, cs := Feature{Where: where}, t.columns
	if extra := cells[min(len(t.header), len(cells)):]; !t.ragged && tidy(strings.Join(extra, "")) != "" {
		f.fail(fmt.Errorf("the row has %d cells and the header %d; put quotes round a cell that holds the separator", len(cells), len(t.header)))
	}
	cs.describe(&f, cells)
	for _, position := range cs.positions() {
		if titled := cs[position].datum; titled != "" && f.Datum != "" && titled != f.Datum {
			f.fail(fmt.Errorf("the row is in %s and its column in %s", f.Datum, titled))
		}
		f.Datum = cmp.Or(f.Datum, cs[position].datum)
	}
	var p geo.Point
	var err, lonErr error
	if cs.paired() {
		p.Lat, err = parseDegrees(cs.cell(latField, cells), latField)
		p.Lon, lonErr = parseDegrees(cs.cell(lonField, cells), lonField)
	} else {
		p, err = parsePair(cs.cell(positionField, cells), firstAxis(cs[positionField].title))
	}
	f.fail(cmp.Or(err, lonErr))
	f.Points = []geo.Point{p}
	return f
}

// firstAxis trusts only a title that spells out both. 经纬度 is just the word for coordinates, and heads either order.
func firstAxis(title string) field {
	switch axes := latOrLon.FindAllString(Bare(title), 2); {
	case len(axes) < 2:
		return ""
	case axes[0] == "lat" || axes[0] == "纬度":
		return latField
	}
	return lonField
}

// parseCSV takes as the separator whichever gives a header.
func parseCSV(text []byte, options Options) (File, error) {
	for _, separator := range ",\t;，；|" {
		file, err := readCSV(text, separator, false, options)
		if errors.Is(err, csv.ErrBareQuote) { // the seconds of 30°54'19"
			file, err = readCSV(text, separator, true, options)
		}
		if !errors.Is(err, errNoHeader) {
			return file, err
		}
	}
	return File{}, errNoHeader
}

func readCSV(text []byte, separator rune, lazyQuotes bool, options Options) (File, error) {
	reader, t := csv.NewReader(bytes.NewReader(text)), table{File: &File{}, options: options}
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes, reader.TrimLeadingSpace = separator, -1, lazyQuotes, separator != '\t'
	for {
		cells, err := reader.Read()
		switch {
		case err != nil && t.header == nil && (errors.Is(err, io.EOF) || t.skipped >= headerWithin):
			return File{}, errNoHeader
		case errors.Is(err, io.EOF):
			return *t.File, nil
		case err != nil && t.header == nil && !errors.Is(err, csv.ErrBareQuote): // a title, or the wrong separator
			t.skipped++
			continue
		case err != nil:
			return File{}, err
		}
		line, _ := reader.FieldPos(0)
		if joined := strings.Join(cells, ","); lazyQuotes && t.header != nil && strings.Contains(joined, "\n") {
			return File{}, fmt.Errorf("line %d: a quotation mark is not closed, and would swallow the rows below", line)
		} else if separator == ',' && len(cells) < len(t.header) { // typed with a Chinese keyboard
			if retyped := strings.Split(strings.ReplaceAll(joined, "，", ","), ","); len(retyped) == len(t.header) {
				cells = retyped
			}
		}
		if err := t.row(fmt.Sprintf(":%d", line), cells); err != nil {
			return File{}, err
		}
	}
}
