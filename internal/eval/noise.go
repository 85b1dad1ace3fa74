// Package eval measures how well labelled sentences and recordings are understood.
package eval

import (
	"math"
	"math/rand/v2"
	"slices"
)

const energyFrame = 2048

// Mix adds a random stretch of noise to speech. The ratio compares the loudest 2048-sample frame of each.
func Mix(speech, noise []float32, snrDB float64, random *rand.Rand) []float32 {
	mixed, start := make([]float32, len(speech)), random.IntN(max(1, len(noise)-len(speech)))
	for i := range mixed {
		mixed[i] = noise[(start+i)%len(noise)]
	}
	gain := float32(math.Sqrt(peakEnergy(speech) / max(peakEnergy(mixed), 1e-12) / math.Pow(10, snrDB/10)))
	peak := float32(1)
	for i := range mixed {
		mixed[i] = speech[i] + gain*mixed[i]
		peak = max(peak, mixed[i], -mixed[i])
	}
	for i := range mixed {
		mixed[i] /= peak
	}
	return mixed
}

func peakEnergy(samples []float32) (peak float64) {
	for frame := range slices.Chunk(samples, energyFrame) {
		var energy float64
		for _, sample := range frame {
			energy += float64(sample) * float64(sample)
		}
		peak = max(peak, energy)
	}
	return peak
}
