// Package asr says what a speech recogniser is. Each engine is a subpackage.
package asr

import (
	"context"
	"iter"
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
	// Steer gives the likeliest sentences of an automaton, best first.
	Steer(ctx context.Context, start State, bounds Bounds) ([]Reading, error)
}

// Bounds limit steered readings. Without MinChars, a sentence that stops early would win.
type Bounds struct {
	Floor              float64
	MinChars, MaxChars int
}

// State is a point in an automaton over characters.
type State interface {
	// Accepts reports whether a sentence may end here.
	Accepts() bool
	// Expected lists the characters that may come next.
	Expected() []rune
	// Alike gives those that a heard character could be, each with its distance: 0 for itself, 1 for a homophone, and up to 4.
	Alike(char rune) iter.Seq2[rune, int]
	// Next is the state after an expected character.
	Next(char rune) State
}
