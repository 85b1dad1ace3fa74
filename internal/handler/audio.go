package handler

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"voiced/audio"
	"voiced/internal/atomicfile"
	"voiced/internal/event"
)

// Audio keeps what the recogniser was given in each turn, as a WAV file named for its time and its id.
func Audio(dir string, retention time.Duration, maxBytes int64) event.Handler {
	return func(e event.Event) error {
		if e.Audio == nil {
			return nil
		}
		wav := audio.EncodeWAV(e.Audio, audio.Rate)
		if err := errors.Join(os.MkdirAll(dir, 0o700), TrimAudio(dir, retention, maxBytes-int64(len(wav)))); err != nil {
			return err
		}
		return atomicfile.WriteBytes(filepath.Join(dir, e.Time.Format("20060102-150405-")+e.Turn+".wav"), wav)
	}
}

// TrimAudio removes the recordings that are too old, and the oldest of those that do not fit. It leaves other files alone.
func TrimAudio(dir string, retention time.Duration, maxBytes int64) (err error) {
	entries, _ := os.ReadDir(dir) // there may be none yet
	for _, entry := range slices.Backward(entries) {
		info, statErr := entry.Info()
		if ours, _ := filepath.Match("????????-??????-*.wav", entry.Name()); !ours || statErr != nil {
			continue
		}
		if maxBytes -= info.Size(); maxBytes < 0 || time.Since(info.ModTime()) > retention {
			err = errors.Join(err, os.Remove(filepath.Join(dir, entry.Name())))
		}
	}
	return err
}
