package listen

import (
	"slices"
	"time"

	"voiced/audio"
	"voiced/internal/asr"
	"voiced/vad"
)

// Press treats a recording as one press of the talk key. It returns the audio to recognise, or nil if there is no speech.
func Press(detector Detector, recording []float32) ([]float32, error) {
	// A recogniser loses a syllable that starts on the first sample.
	room := max(0, audio.Samples(asr.MaxAudio)-len(recording))
	samples := slices.Concat(make([]float32, min(room, audio.Samples(keyPreRoll))), recording)
	if err := detector.Reset(); err != nil {
		return nil, err
	}
	padded := slices.Concat(samples, make([]float32, 4*vad.FrameSamples-len(samples)%vad.FrameSamples))
	for frame := range slices.Chunk(padded, vad.FrameSamples) {
		event, err := detector.Feed(frame)
		if err != nil {
			return nil, err
		}
		if event.Edge == vad.SpeechStart {
			return samples, nil
		}
	}
	return nil, nil
}

// Deaf is a Detector that never finds speech, for a box with a talk key and nothing else.
type Deaf struct{}

// Feed implements Detector.
func (Deaf) Feed([]float32) (vad.Event, error) { return vad.Event{}, nil }

// Silence implements Detector.
func (Deaf) Silence() time.Duration { return asr.MaxAudio }

// Reset implements Detector.
func (Deaf) Reset() error { return nil }
