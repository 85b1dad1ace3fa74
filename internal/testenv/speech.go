package testenv

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"voiced/audio"
	"voiced/internal/atomicfile"
	"voiced/internal/models"
	"voiced/internal/tts"
	"voiced/internal/tts/kokoro"
)

// Synthetic returns text spoken by Kokoro, at audio.Rate. Clips are kept in .cache, because making one takes seconds.
func Synthetic(t testing.TB, text string) []float32 {
	t.Helper()
	path := filepath.Join(Root(), ".cache", "speech", fmt.Sprintf("%x.wav", sha256.Sum256([]byte(kokoro.Revision+text))))
	wav, err := os.ReadFile(path)
	if err != nil {
		engine := Must(kokoro.Open(Models(t, models.Kokoro, models.KokoroVoices), "zf_xiaoxiao", 2))(t)
		defer engine.Close()
		wav = audio.EncodeWAV(Must(engine.Synthesise(t.Context(), text))(t), tts.Rate)
		Check(t, atomicfile.WriteBytes(path, wav))
	}
	return Must(audio.ReadWAV(bytes.NewReader(wav), time.Minute))(t)
}

// Silence returns that much of it.
func Silence(d time.Duration) []float32 { return make([]float32, audio.Samples(d)) }
