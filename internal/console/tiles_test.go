package console

import (
	"database/sql"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"voiced/internal/testenv"
)

const picture = "\x89PNG\r\n\x1a\n north-west"

// mbtiles has its tiles behind a view, as most tools write them.
func mbtiles(t *testing.T, tile string) string {
	path := filepath.Join(t.TempDir(), "山区 #1.mbtiles")
	db := testenv.Must(sql.Open("sqlite", path))(t)
	testenv.Must(db.Exec(`CREATE TABLE images (z, x, y, data); CREATE TABLE metadata (name, value);
		CREATE VIEW tiles AS SELECT z AS zoom_level, x AS tile_column, y AS tile_row, data AS tile_data FROM images;
		INSERT INTO metadata VALUES ('attribution', '测绘队'); INSERT INTO images VALUES (2, 0, 3, ?)`, []byte(tile)))(t)
	testenv.Check(t, db.Close())
	return path
}

func TestTiles(t *testing.T) {
	c := &Console{tiles: testenv.Must(openTiles(mbtiles(t, picture)))(t)}
	defer c.tiles.close()
	for path, found := range map[string]bool{"2/0/0": true, "2/0/3": false, "99/0/0": false, "-1/0/0": false, "2/x/0": false} {
		request, response, parts := httptest.NewRequest("GET", "/", nil), httptest.NewRecorder(), strings.Split(path, "/")
		for i, name := range []string{"z", "x", "y"} {
			request.SetPathValue(name, parts[i])
		}
		if c.tiles.serve(response, request); response.Body.String() == picture != found || c.tiles.Attribution != "测绘队" {
			t.Errorf("%s gave %d", path, response.Code)
		}
	}
	testenv.WantError(t, Settings{Tiles: mbtiles(t, "\x1f\x8b\x08 vector")}.CheckTiles(), "vector tiles")
	testenv.WantError(t, Settings{Tiles: testenv.WriteFile(t, t.TempDir(), "a", "text")}.CheckTiles(), "not an MBTiles file")
	testenv.WantError(t, Settings{Tiles: filepath.Join(t.TempDir(), "absent")}.CheckTiles(), "missing")
}
