// Package vad finds where speech starts and ends, with Silero VAD.
// It counts samples and never reads a clock, so its times are those of the audio.
package vad

import (
	"fmt"
	"time"

	"voiced/audio"
)

// FrameSamples is the length of a frame, 32 ms at audio.Rate.
const FrameSamples = 512

// Speech starts when its probability reaches onThreshold, and lasts until that falls below offThreshold.
const (
	onThreshold  = 0.5
	offThreshold = onThreshold - 0.15 // silero-vad-go fixes this gap
)

// engine says whether each frame in turn is speech.
type engine interface {
	speaking(frame []float32) (bool, error)
	reset() error
	close()
}

// Edge is a change that a frame brings.
type Edge int

// The edges.
const (
	NoEdge Edge = iota
	SpeechStart
	SpeechEnd
)

// Event is an edge and the sample, counted from the last reset, at which it lies.
// An end is reported only after the silence has lasted, so it lies in the past.
type Event struct {
	Edge   Edge
	Sample int
}

// Detector follows one stream. It is not for concurrent use.
type Detector struct {
	engine     engine
	minSilence int
	fed        int
	lastSpeech int
	inSpeech   bool
}

// Open loads a Silero v5 or v6 model. A silence shorter than minSilence does not end speech.
// There is no minimum length of speech, because 停 can be very short.
func Open(modelPath string, minSilence time.Duration) (*Detector, error) {
	engine, err := openEngine(modelPath)
	if err != nil {
		return nil, err
	}
	return &Detector{engine: engine, minSilence: audio.Samples(minSilence)}, nil
}

// Feed takes the next frame.
func (d *Detector) Feed(frame []float32) (Event, error) {
	if len(frame) != FrameSamples {
		return Event{}, fmt.Errorf("a frame has %d samples, not %d", FrameSamples, len(frame))
	}
	speaking, err := d.engine.speaking(frame)
	if err != nil {
		return Event{}, err
	}
	d.fed += FrameSamples
	switch {
	case speaking:
		d.lastSpeech = d.fed
		if !d.inSpeech {
			d.inSpeech = true
			return Event{SpeechStart, d.fed - FrameSamples}, nil
		}
	case d.inSpeech && d.fed-d.lastSpeech >= d.minSilence:
		d.inSpeech = false
		return Event{SpeechEnd, d.lastSpeech}, nil
	}
	return Event{}, nil
}

// Silence is how much audio has been fed since the last frame of speech, or since the reset.
func (d *Detector) Silence() time.Duration { return audio.Duration(d.fed - d.lastSpeech) }

// Reset starts a new stream.
func (d *Detector) Reset() error {
	d.fed, d.lastSpeech, d.inSpeech = 0, 0, false
	return d.engine.reset()
}

// Close frees the model.
func (d *Detector) Close() { d.engine.close() }
