package console

import (
	"database/sql"
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"
	"strconv"
	"strings"

	// Registers the driver, which needs no C.
	_ "modernc.org/sqlite"
)

const (
	maxZoom      = 24
	maxTileBytes = 4 << 20
)

// tileSet is an MBTiles file of pictures. A nil one has no tiles.
type tileSet struct {
	db          *sql.DB
	MinZoom     int    `json:"min_zoom"`
	MaxZoom     int    `json:"max_zoom"`
	Attribution string `json:"attribution"`
}

// CheckTiles says why the settings' tiles cannot be shown.
func (s Settings) CheckTiles() error {
	if s.Tiles == "" {
		return nil
	}
	tiles, err := openTiles(s.Tiles)
	tiles.close()
	return err
}

func openTiles(path string) (*tileSet, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	db, err := sql.Open("sqlite", (&url.URL{Scheme: "file", Path: absolute, RawQuery: "mode=ro&immutable=1"}).String())
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(2)
	t := &tileSet{db: db}
	var first []byte
	err = db.QueryRow("SELECT (SELECT min(zoom_level) FROM tiles), (SELECT max(zoom_level) FROM tiles), (SELECT tile_data FROM tiles LIMIT 1)").
		Scan(&t.MinZoom, &t.MaxZoom, &first)
	if err != nil {
		t.close()
		return nil, fmt.Errorf("%s is missing, or is not an MBTiles file with tiles in it: %w", path, err)
	}
	if pictureType(first) == "" {
		t.close()
		return nil, fmt.Errorf("%s does not hold PNG, JPEG or WebP pictures; vector tiles are not supported", path)
	}
	_ = db.QueryRow("SELECT value FROM metadata WHERE name = 'attribution'").Scan(&t.Attribution) // it is optional
	return t, nil
}

func pictureType(data []byte) string {
	if kind := http.DetectContentType(data); strings.HasPrefix(kind, "image/") {
		return kind
	}
	return ""
}

func (t *tileSet) close() {
	if t != nil {
		_ = t.db.Close()
	}
}

func (t *tileSet) serve(w http.ResponseWriter, r *http.Request) {
	zoom, zoomErr := strconv.Atoi(r.PathValue("z"))
	column, columnErr := strconv.Atoi(r.PathValue("x"))
	row, rowErr := strconv.Atoi(r.PathValue("y"))
	var picture []byte
	if t != nil && zoomErr == nil && columnErr == nil && rowErr == nil && zoom >= 0 && zoom <= maxZoom {
		// MBTiles counts rows from the south.
		_ = t.db.QueryRowContext(r.Context(), "SELECT tile_data FROM tiles WHERE zoom_level = ? AND tile_column = ? AND tile_row = ? AND length(tile_data) <= ?",
			zoom, column, 1<<zoom-1-row, maxTileBytes).Scan(&picture)
	}
	if pictureType(picture) == "" {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", pictureType(picture))
	w.Header().Set("Cache-Control", "private, max-age=600")
	_, _ = w.Write(picture)
}
