// Package testenv gives tests the real parts that they need: models, programs, recordings and the sample site.
// A test skips when one is missing, except in CI, where it fails.
package testenv

import (
	"bytes"
	"compress/gzip"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"voiced/audio"
	"voiced/internal/models"
	"voiced/internal/site"
	"voiced/internal/site/sample"
)

// Missing ends a test that lacks something.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatalf("CI must provide %s", what)
	}
	t.Skipf("needs %s", what)
}

// Root is the top of the repository.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}

// Models returns the folder that `make test-models` fills, which must hold the named models.
func Models(t testing.TB, names ...string) models.Folder {
	t.Helper()
	folder, _ := models.Locate(filepath.Join(Root(), ".cache", "models"))
	for _, m := range models.Catalog() {
		if slices.Contains(names, m.Name) && !folder.Present(m) {
			Missing(t, "the model "+m.Name+" (make test-models)")
		}
	}
	return folder
}

// Program returns the path of a program.
func Program(t testing.TB, name string) string {
	t.Helper()
	for _, candidate := range []string{name, "/usr/sbin/" + name} {
		if path, err := exec.LookPath(candidate); err == nil {
			return path
		}
	}
	Missing(t, "the program "+name)
	return ""
}

// Node returns a command for a script that needs a module of scripts/package.json.
func Node(t testing.TB, module string, args ...string) *exec.Cmd {
	t.Helper()
	modules := filepath.Join(Root(), ".cache", "node", "node_modules")
	if _, err := os.Stat(filepath.Join(modules, module)); err != nil {
		Missing(t, "the Node module "+module+" (make node-tools)")
	}
	command := exec.Command(Program(t, "node"), args...)
	command.Env = append(os.Environ(), "NODE_PATH="+modules)
	return command
}

// Shared returns a path in the public test data, which is kept beside the repository. Tests pass without it.
func Shared(t testing.TB, path ...string) string {
	t.Helper()
	dir := filepath.Join(Root(), "..", "shared", "testdata")
	if _, err := os.Stat(dir); err != nil {
		t.Skip("needs ../shared/testdata")
	}
	return filepath.Join(append([]string{dir}, path...)...)
}

// Table returns the rows of a shared TSV file, less its header.
func Table(t testing.TB, path ...string) (rows [][]string) {
	t.Helper()
	for line := range strings.Lines(string(Must(os.ReadFile(Shared(t, path...)))(t))) {
		rows = append(rows, strings.Split(strings.TrimRight(line, "\n"), "\t"))
	}
	return rows[1:]
}

// Recording reads a shared WAV file.
func Recording(t testing.TB, path ...string) []float32 {
	t.Helper()
	return Must(audio.ReadWAV(bytes.NewReader(Must(os.ReadFile(Shared(t, path...)))(t)), time.Hour))(t)
}

// Word returns a human speaker's recording of one word.
func Word(t testing.TB, word string) []float32 {
	t.Helper()
	for _, row := range Table(t, "speech", "transcripts.tsv") {
		if row[1] == word && strings.HasPrefix(row[0], "words/") {
			return Recording(t, "speech", row[0])
		}
	}
	t.Fatalf("no recording of %s", word)
	return nil
}

// Site loads the sample site.
func Site(t testing.TB) *site.Site {
	t.Helper()
	return Must(site.Load(Must(sample.Write(t.TempDir()))(t)))(t)
}

// Log returns a logger that writes to the test's output.
func Log(t testing.TB) *slog.Logger { return slog.New(slog.NewTextHandler(t.Output(), nil)) }

// Must takes a call's results, and gives the value or ends the test: Must(os.Open(path))(t).
func Must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		Check(t, err)
		return value
	}
}

// Check ends the test on an error.
func Check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// WantError fails the test unless there is an error that mentions every given text.
func WantError(t testing.TB, err error, mentions ...string) {
	t.Helper()
	if err == nil {
		t.Errorf("no error; want one that mentions %q", mentions)
		return
	}
	for _, text := range mentions {
		if !strings.Contains(err.Error(), text) {
			t.Errorf("the error does not mention %q:\n%v", text, err)
		}
	}
}

// WriteFile writes a file in dir, and returns its path.
func WriteFile(t testing.TB, dir, name, content string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	Check(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// Eventually waits for a condition. The limit is only there to end a test that has failed.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(90 * time.Second); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// Stored unpacks, as a file in dir, one that a voiced of some format left in store/testdata.
func Stored(t testing.TB, fixture, dir, name string) string {
	t.Helper()
	packed := Must(os.ReadFile(filepath.Join(Root(), "store", "testdata", fixture+".db.gz")))(t)
	Check(t, os.MkdirAll(dir, 0o700))
	return WriteFile(t, dir, name, string(Must(io.ReadAll(Must(gzip.NewReader(bytes.NewReader(packed)))(t)))(t)))
}
