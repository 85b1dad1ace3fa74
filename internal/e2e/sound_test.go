package e2e

import (
	"bytes"
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/holoplot/go-evdev"

	"voiced/audio"
	"voiced/internal/models"
	"voiced/internal/testenv"
)

const audible = 0.003

// soundBox is a box with a virtual microphone, loudspeaker and talk key.
type soundBox struct {
	*box
	recorder // of the loudspeaker
	pulse    *testenv.PulseAudio
	settings string
}

type recorder struct {
	mu       sync.Mutex
	recorded []float32
	// firstSound and lastSound are when there was sound, since the recording was last cleared.
	firstSound, lastSound time.Time
}

func newSoundBox(t testing.TB) *soundBox {
	b := &soundBox{box: newBox(t).withModels(models.SileroVAD, models.WhisperBase, models.Kokoro, models.KokoroVoices), pulse: testenv.NewPulseAudio(t)}
	b.env = append(b.env, b.pulse.Env...)
	testenv.Check(t, syscall.Mkfifo(filepath.Join(b.dir, "key"), 0o600))
	return b
}

func (b *soundBox) launch(mode, output string, speedUp int) *soundBox {
	b.box.launch(b.configuration(mode, output), speedUp)
	return b
}

// configuration shares one phrase cache between tests, as one box does between runs. While that is cold, a slow machine
// needs longer than a proposal usually lasts.
func (b *soundBox) configuration(mode, output string) string {
	return anyPort + b.settings + "confirm: {timeout: 5m}\naudio: {input: Monitor of mic, output: " + output + "}\nlisten: {mode: " + mode + ", key_device: key, key: KEY_F13}\n" +
		"cache_dir: '" + filepath.Join(testenv.Root(), ".cache", "phrases") + "'\n"
}

func (b *soundBox) plugIn(rateHz, channels int) *soundBox {
	b.pulse.Start(rateHz, channels)
	b.record("spk", &b.recorder)
	return b
}

func (b *soundBox) record(device string, to *recorder) {
	record := b.pulse.Command("parec", "-d", device+".monitor", "--raw", "--format=float32le", "--rate=16000", "--channels=1", "--latency-msec=10")
	record.Stdout = to
	testenv.Start(b.t, record)
}

func (b *recorder) Write(raw []byte) (int, error) {
	samples := make([]float32, len(raw)/4)
	_, err := binary.Decode(raw, binary.LittleEndian, samples)
	b.mu.Lock()
	defer b.mu.Unlock()
	if slices.ContainsFunc(samples, func(s float32) bool { return s > audible }) {
		if b.lastSound = time.Now(); b.firstSound.IsZero() {
			b.firstSound = b.lastSound
		}
	}
	if !b.firstSound.IsZero() {
		b.recorded = append(b.recorded, samples...)
	}
	return len(raw), err
}

func (b *recorder) clearRecording() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.recorded, b.firstSound, b.lastSound = nil, time.Time{}, time.Time{}
}

func (b *recorder) sounded() (first, last time.Time) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.firstSound, b.lastSound
}

// hearOut waits for the box to speak and finish, and returns its words without the gaps that a cold cache leaves.
func (b *soundBox) hearOut() (speech []float32) {
	testenv.Eventually(b.t, "the box to speak and stop", func() bool {
		_, last := b.sounded()
		return !last.IsZero() && time.Since(last) > 2200*time.Millisecond
	})
	b.mu.Lock()
	defer b.mu.Unlock()
	quiet := 0
	for _, sample := range b.recorded {
		if quiet++; sample > audible {
			quiet = 0
		}
		if quiet < audio.Rate/4 {
			speech = append(speech, sample)
		}
	}
	return speech
}

func (b *soundBox) key(down bool) {
	pipe := testenv.Must(os.OpenFile(filepath.Join(b.dir, "key"), os.O_WRONLY, 0))(b.t)
	events := []evdev.InputEvent{
		{Type: evdev.EV_KEY, Code: evdev.KEY_F13, Value: map[bool]int32{true: 1}[down]}, {Type: evdev.EV_SYN},
		{Type: evdev.EV_KEY, Code: evdev.KEY_A, Value: map[bool]int32{false: 1}[down]}, // another key, to be ignored
	}
	testenv.Check(b.t, binary.Write(pipe, binary.NativeEndian, events))
	testenv.Check(b.t, pipe.Close())
}

// play puts sound into the microphone, in real time.
func (b *soundBox) play(samples []float32) {
	play := b.pulse.Command("paplay", "-d", "mic", "--raw", "--format=float32le", "--rate=16000", "--channels=1", "--latency-msec=60")
	play.Stdin = bytes.NewReader(testenv.Must(binary.Append(nil, binary.LittleEndian, samples))(b.t))
	testenv.Check(b.t, play.Run())
}

func (b *soundBox) talk(samples []float32) {
	b.key(true)
	b.play(samples)
	b.clearRecording()
	b.key(false)
}

// insist says something again if the box does not answer, as a person would. Synthetic speech is now and then misheard.
func (b *soundBox) insist(answer string, say func()) {
	b.t.Helper()
	for range 3 {
		say()
		for deadline := time.Now().Add(6 * time.Second); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
			if strings.Contains(b.output.String()[b.seen:], answer) {
				b.await(answer)
				return
			}
		}
	}
	b.t.Fatalf("no %s after three tries", answer)
}
