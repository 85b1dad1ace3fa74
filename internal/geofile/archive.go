package geofile

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"voiced/internal/textfile"
)

const maxEntries = 10_000

var errWayline = errors.New("this is a DJI wayline, which is a route and not a list of places or zones")

// parseArchive reads a workbook, or every KML file in a KMZ.
func parseArchive(data []byte, options Options) (File, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // nothing is unpacked to disk
		return File{}, fmt.Errorf("the xlsx or KMZ file is damaged: %w", err)
	}
	var (
		unpacked  uint64
		documents []*zip.File
		workbook  bool
	)
	for _, entry := range archive.File {
		// Reading an entry fails if it is longer than it claims.
		if unpacked += min(entry.UncompressedSize64, maxUnpackedBytes+1); unpacked > maxUnpackedBytes || len(archive.File) > maxEntries {
			return File{}, fmt.Errorf("it unpacks to more than the limit of %d bytes or %d files", maxUnpackedBytes, maxEntries)
		}
		switch name := strings.ToLower(entry.Name); {
		case strings.HasPrefix(name, "wpmz/"):
			return File{}, errWayline
		case name == "xl/workbook.xml":
			workbook = true
		case strings.HasSuffix(name, "kml") && !strings.HasPrefix(path.Base(name), "._"):
			documents = append(documents, entry)
		}
	}
	if workbook {
		return parseWorkbook(data, options)
	}
	return parseKMZ(documents, options)
}

func parseKMZ(documents []*zip.File, options Options) (all File, err error) {
	if len(documents) == 0 {
		return all, errors.New("the archive is neither an xlsx workbook nor a KMZ")
	}
	var names []string
	for _, entry := range documents {
		names = append(names, path.Base(entry.Name))
	}
	for _, entry := range documents {
		name := textfile.Decode([]byte(entry.Name))
		text, err := unpack(entry)
		if err == nil {
			err = (&kmlReader{File: &all, options: options, prefix: ": " + name, packed: names}).read(text)
		}
		if err != nil {
			return File{}, fmt.Errorf("%q: %w", name, err)
		}
	}
	return all, nil
}

func unpack(entry *zip.File) ([]byte, error) {
	if entry.UncompressedSize64 > MaxBytes {
		return nil, fmt.Errorf("it is larger than the limit of %d bytes", MaxBytes)
	}
	content, err := entry.Open()
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(content)
	if err = errors.Join(err, content.Close()); err != nil {
		return nil, err
	}
	return textfile.Text(data)
}

func parseWorkbook(data []byte, options Options) (file File, err error) {
	defer func() {
		if cause := recover(); cause != nil { // a bad reload must not stop a daemon that has aircraft in the air
			err = fmt.Errorf("the workbook is damaged: %v", cause)
		}
	}()
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: maxUnpackedBytes, UnzipXMLSizeLimit: maxUnpackedBytes})
	if err != nil {
		return file, fmt.Errorf("the workbook is damaged: %w", err)
	}
	defer func() { _ = book.Close() }()
	sheets, found := book.GetSheetList(), false
	if options.Sheet != "" && !slices.Contains(sheets, options.Sheet) {
		return file, fmt.Errorf("it has no sheet %q, only %q", options.Sheet, sheets)
	}
	for _, sheet := range sheets {
		if options.Sheet != "" && sheet != options.Sheet {
			continue
		}
		t := table{File: &file, options: options, ragged: true}
		switch err := readSheet(book, sheet, &t); {
		case err != nil && !errors.Is(err, errNoHeader):
			return File{}, fmt.Errorf("sheet %q: %w", sheet, err)
		case t.header != nil:
			found = true
		case t.skipped > 0 && strings.Contains(sheet, "禁飞"):
			return File{}, fmt.Errorf("sheet %q: %w", sheet, errNoHeader)
		case t.skipped > 0:
			file.Skipped = append(file.Skipped, fmt.Sprintf(": sheet %q has no header of names and coordinates, and is left out", sheet))
		}
	}
	if !found {
		return File{}, errNoHeader
	}
	return file, nil
}

// readSheet takes raw values, since a cell's format may show 30.905412 as 30.91.
func readSheet(book *excelize.File, sheet string, t *table) error {
	rows, err := book.Rows(sheet)
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }()
	for number, before := 1, len(t.Features); rows.Next(); number++ {
		if number > excelize.TotalRows {
			return errors.New("it has more rows than a worksheet can")
		}
		cells, err := rows.Columns(excelize.Options{RawCellValue: true})
		if err == nil {
			err = t.row(fmt.Sprintf(": sheet %q row %d", sheet, number), cells)
		}
		if err != nil {
			return err
		}
		for ; before < len(t.Features); before++ {
			t.Features[before].Folder = sheet
		}
	}
	return rows.Error()
}
