// Package tts says what a speech synthesiser is. Each engine is a subpackage.
package tts

import "context"

// Rate is the sample rate, in hertz, of everything that voiced says.
const Rate = 24000

// Engine turns Chinese text into mono audio at Rate.
type Engine interface {
	Synthesise(ctx context.Context, text string) ([]float32, error)
	Close()
}

// Trim cuts the silence from both ends of a clip, so that clips join as one sentence.
func Trim(samples []float32) []float32 {
	const margin = Rate * 30 / 1000 // keeps soft consonants
	var peak float32
	for _, sample := range samples {
		peak = max(peak, sample, -sample)
	}
	first, last := len(samples), -1
	for i, sample := range samples {
		if max(sample, -sample) > peak/50 {
			first, last = min(first, i), i
		}
	}
	if last < 0 {
		return nil
	}
	return samples[max(0, first-margin):min(len(samples), last+margin)]
}
