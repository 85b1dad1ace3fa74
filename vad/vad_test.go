package vad

import (
	"slices"
	"testing"
	"time"

	"voiced/audio"
	"voiced/internal/models"
	"voiced/internal/testenv"
)

func events(t *testing.T, d *Detector, samples []float32) (found []Event) {
	testenv.Check(t, d.Reset())
	for frame := range slices.Chunk(samples[:len(samples)/FrameSamples*FrameSamples], FrameSamples) {
		if event := testenv.Must(d.Feed(frame))(t); event.Edge != NoEdge {
			found = append(found, event)
		}
	}
	return found
}

// The contract that both engines keep. With the silerovadgo tag, "built" is the library.
func TestEngines(t *testing.T) {
	path := testenv.Models(t, models.SileroVAD).Path(models.SileroVAD, "silero_vad.onnx")
	built := testenv.Must(Open(path, 300*time.Millisecond))(t)
	defer built.Close()
	plain := &Detector{engine: testenv.Must(openDirect(path))(t), minSilence: built.minSilence}
	defer plain.Close()

	first, second, gap := testenv.Synthetic(t, "派一号无人机去化工厂"), testenv.Synthetic(t, "停"), testenv.Silence(time.Second)
	stream := slices.Concat(gap, first, gap, second, gap)
	edges := []int{len(gap), len(gap) + len(first), 2*len(gap) + len(first), len(stream) - len(gap)}
	for name, d := range map[string]*Detector{"built": built, "direct": plain} {
		t.Run(name, func(t *testing.T) {
			found := events(t, d, stream)
			if len(found) != len(edges) {
				t.Fatalf("events %v, want edges near %v", found, edges)
			}
			for i, event := range found {
				if event.Edge != []Edge{SpeechStart, SpeechEnd}[i%2] || audio.Duration(event.Sample-edges[i]).Abs() > 200*time.Millisecond {
					t.Errorf("event %v, want one near %d", event, edges[i])
				}
			}
			if again := events(t, d, stream); !slices.Equal(again, found) {
				t.Errorf("after a reset: %v, before: %v", again, found)
			}
			if found := events(t, d, gap); found != nil || d.Silence() < 900*time.Millisecond {
				t.Errorf("silence gave %v and lasted %v", found, d.Silence())
			}
			_, err := d.Feed(gap)
			testenv.WantError(t, err, "512")
		})
	}
	t.Run("agree on a meeting", func(t *testing.T) {
		meeting := testenv.Recording(t, "vad", "ami_dev00.wav")
		if a, b := events(t, built, meeting), events(t, plain, meeting); len(a) < 4 || !slices.Equal(a, b) {
			t.Errorf("built %v\ndirect %v", a, b)
		}
	})
}
