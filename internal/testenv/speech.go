package testenv

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"voiced/audio"
	"voiced/internal/atomicfile"
	"voiced/internal/models"
	"voiced/internal/tts"
	"voiced/internal/tts/kokoro"
)

// speaker stays loaded, because loading takes longer than speaking.
var speaker struct {
	sync.Mutex
	*kokoro.Engine
}

// Synthetic returns text spoken by Kokoro, at audio.Rate. Clips are kept in .cache, because making one takes seconds.
func Synthetic(t testing.TB, text string) []float32 {
	t.Helper()
	path := filepath.Join(Root(), ".cache", "speech", fmt.Sprintf("%x.wav", sha256.Sum256([]byte(kokoro.Revision+text))))
	wav, err := os.ReadFile(path)
	if err != nil {
		speaker.Lock()
		defer speaker.Unlock()
		if speaker.Engine == nil {
			speaker.Engine = Must(kokoro.Open(Models(t, models.Kokoro, models.KokoroVoices), "zf_xiaoxiao", 2))(t)
		}
		wav = audio.EncodeWAV(Must(speaker.Synthesise(t.Context(), text))(t), tts.Rate)
		Check(t, atomicfile.WriteBytes(path, wav))
	}
	return Must(audio.ReadWAV(bytes.NewReader(wav), time.Minute))(t)
}

// Silence returns that much of it.
func Silence(d time.Duration) []float32 { return make([]float32, audio.Samples(d)) }
