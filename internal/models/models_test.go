package models_test

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"voiced/internal/models"
	"voiced/internal/testenv"
)

var weights = bytes.Repeat([]byte("0123456789"), 10000)

func served(t *testing.T, handler http.HandlerFunc) (models.Folder, models.Model) {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return models.Folder(t.TempDir()), models.Model{Name: "m", Files: []models.File{
		{Name: "w.bin", URL: server.URL, Size: int64(len(weights)), SHA256: fmt.Sprintf("%x", sha256.Sum256(weights))},
	}}
}

func TestDownloadResumesAfterACut(t *testing.T) {
	ranges := make(chan string, 10)
	folder, m := served(t, func(w http.ResponseWriter, r *http.Request) {
		if ranges <- r.Header.Get("Range"); r.Header.Get("Range") == "" {
			w.Header().Set("Content-Length", fmt.Sprint(len(weights)))
			_, _ = w.Write(weights[:30000])
			return
		}
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(weights))
	})
	var done int64
	for range 2 {
		testenv.Check(t, folder.Download(t.Context(), m, func(_ models.File, n int64) { done = n }))
	}
	if testenv.Check(t, folder.Verify(m)); len(ranges) != 2 || <-ranges != "" || <-ranges != "bytes=30000-" || done != m.Size() {
		t.Errorf("it did not resume once and then stop; progress reached %d", done)
	}
}

func TestDownloadKeepsNothingWrong(t *testing.T) {
	var serve atomic.Pointer[[]byte]
	folder, m := served(t, func(w http.ResponseWriter, _ *http.Request) {
		if serve.Load() == nil {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		_, _ = w.Write(*serve.Load()) // it ignores ranges
	})
	pull := func() error { return folder.Download(t.Context(), m, func(models.File, int64) {}) }
	testenv.WantError(t, pull(), "403")
	serve.Store(new([]byte("<html>log in</html>")))
	if testenv.WantError(t, pull(), "not the pinned"); !errors.Is(folder.Verify(m), models.ErrMissing) {
		t.Error("a wrong file was kept")
	}
	serve.Store(&weights)
	testenv.WriteFile(t, folder.Path("m", ""), "w.bin.part", "01234")
	testenv.WriteFile(t, folder.Path("m", ""), "w.bin", "damaged")
	testenv.WantError(t, folder.Verify(m), "damaged", "voiced models pull m")
	testenv.Check(t, errors.Join(pull(), folder.Verify(m)))
}

func TestCopyFromFindsFilesByContent(t *testing.T) {
	folder, m := served(t, func(http.ResponseWriter, *http.Request) { t.Error("it used the network") })
	stick := t.TempDir()
	testenv.WriteFile(t, stick, "w.bin", strings.Repeat("x", len(weights)))
	testenv.WantError(t, folder.CopyFrom(stick, m), "no intact copy of w.bin")
	testenv.Check(t, os.Mkdir(filepath.Join(stick, "模型"), 0o700))
	testenv.WriteFile(t, stick, "模型/renamed (1).bin", string(weights))
	testenv.Check(t, folder.CopyFrom(stick, m))
}

func TestEnvironmentChoosesFolderAndMirror(t *testing.T) {
	t.Setenv("HF_ENDPOINT", "https://mirror.example/")
	t.Setenv("VOICED_MODELS", "from-env")
	if url, folder := models.Catalog()[1].Files[0].URL, testenv.Must(models.Locate("configured"))(t); !strings.HasPrefix(url, "https://mirror.example/openai/") || folder != "from-env" {
		t.Errorf("%s into %s", url, folder)
	}
}
