package audio

import "math"

const (
	zeroCrossings    = 16   // on each side of the filter's centre
	passband         = 0.95 // of the lower Nyquist frequency
	stepsPerCrossing = 256
)

// Resample converts a whole clip between two sample rates with a windowed-sinc filter.
func Resample(samples []float32, fromHz, toHz int) []float32 {
	if fromHz == toHz {
		return samples
	}
	kernel := halfKernel()
	stride := float64(fromHz) / float64(toHz)
	cutoff := passband * min(1, 1/stride)
	reach := zeroCrossings / cutoff
	out := make([]float32, int64(len(samples))*int64(toHz)/int64(fromHz))
	for i := range out {
		centre := float64(i) * stride
		first, last := max(0, int(math.Ceil(centre-reach))), min(len(samples)-1, int(centre+reach))
		var sum float64
		for j := first; j <= last; j++ {
			at := math.Abs(float64(j)-centre) * cutoff * stepsPerCrossing
			step := int(at)
			sum += float64(samples[j]) * (kernel[step] + (at-float64(step))*(kernel[step+1]-kernel[step]))
		}
		out[i] = float32(sum * cutoff)
	}
	return out
}

// halfKernel tabulates one side of a Blackman-windowed sinc.
func halfKernel() []float64 {
	const steps = zeroCrossings * stepsPerCrossing
	kernel := make([]float64, steps+2)
	kernel[0] = 1
	for i := 1; i < steps; i++ {
		x, edge := math.Pi*float64(i)/stepsPerCrossing, math.Pi*float64(i)/steps
		kernel[i] = math.Sin(x) / x * (0.42 + 0.5*math.Cos(edge) + 0.08*math.Cos(2*edge))
	}
	return kernel
}
