package handler

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"voiced/internal/event"
	"voiced/internal/testenv"
)

func TestAudioIsKeptWithinItsAgeAndSize(t *testing.T) {
	dir, now := t.TempDir(), time.Now()
	for _, name := range []string{"20991231-000000-old.wav", "keep me.wav"} {
		testenv.Check(t, os.Chtimes(testenv.WriteFile(t, dir, name, "x"), now, now.Add(-2*time.Hour)))
	}
	keep := Audio(dir, time.Hour, 5000)
	for i, turn := range []string{"a", "b", "c"} {
		testenv.Check(t, keep(event.Event{Time: now.Add(time.Duration(i) * time.Second), Turn: turn, Audio: make([]float32, 1000)}))
	}
	testenv.Check(t, keep(event.Event{Time: now, Turn: "typed"}))
	if got := testenv.Must(filepath.Glob(filepath.Join(dir, "*")))(t); len(got) != 3 || !strings.HasSuffix(got[0], "-b.wav") || !strings.HasSuffix(got[2], "keep me.wav") {
		t.Errorf("kept %q", got)
	}
}
