// Package textfile reads text files as people save them.
package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"unicode/utf8"

	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Read returns a file as UTF-8 with plain newlines. It may be UTF-8, UTF-16 with a byte order mark, or GBK.
func Read(path string, maxBytes int64) ([]byte, error) {
	data, err := ReadBytes(path, maxBytes)
	if err != nil {
		return nil, err
	}
	if data, err = Text(data); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return data, nil
}

// ReadBytes returns a file as it is, unless it is too large.
func ReadBytes(path string, maxBytes int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	data, err := io.ReadAll(io.LimitReader(file, maxBytes+1))
	if err != nil {
		return nil, err
	}
	if int64(len(data)) > maxBytes {
		return nil, fmt.Errorf("%s: the file is larger than the limit of %d bytes", path, maxBytes)
	}
	return data, nil
}

// Text is Read for bytes already in memory.
func Text(data []byte) ([]byte, error) {
	var unmarked transform.Transformer = transform.Nop
	if !utf8.Valid(data) {
		unmarked = simplifiedchinese.GB18030.NewDecoder()
	}
	text, _, err := transform.Bytes(unicode.BOMOverride(unmarked), data)
	if err != nil || !utf8.Valid(text) || bytes.ContainsAny(text, "\x00\uFFFD") {
		return nil, errors.New("not text in UTF-8, UTF-16 or GBK")
	}
	return bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n")), nil
}

// Beside resolves a path written in the file at holder, where relative paths start at that file. Empty stays empty.
func Beside(holder, path string) string {
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(holder), path)
}

// Decode reads one line that is in UTF-8 or GBK.
func Decode(line []byte) string {
	if !utf8.Valid(line) {
		if text, err := simplifiedchinese.GB18030.NewDecoder().Bytes(line); err == nil && !bytes.ContainsRune(text, utf8.RuneError) {
			return string(text)
		}
	}
	return string(line)
}
