// Package asr says what a speech recogniser is. Each engine is a subpackage.
package asr

import (
	"context"
	"time"
)

// MaxAudio is the longest utterance that voiced recognises.
const MaxAudio = 20 * time.Second

// Reading is a recogniser's transcript.
type Reading struct {
	Text string
	// LogProb is the natural logarithm of the probability that the model gives the text.
	LogProb float64
}

// Recogniser turns speech into text. It may be called concurrently.
type Recogniser interface {
	// Recognise reads mono audio at audio.Rate. The hint, which may be empty, is text that resembles
	// what is expected. It favours its own words.
	Recognise(ctx context.Context, samples []float32, hint string) (Reading, error)
	Close()
}

// Listener is a recogniser that can be asked more of one utterance than its transcript.
type Listener interface {
	Hear(ctx context.Context, samples []float32, hint string) (Hearing, error)
}

// Hearing is one utterance, encoded once. It is not for concurrent use.
type Hearing interface {
	// Free is the reading that nothing but the hint has steered.
	Free(ctx context.Context) (Reading, error)
	// Score gives the log-probability that the utterance is one of the texts, and nothing more.
	Score(ctx context.Context, texts []string) (float64, error)
}
