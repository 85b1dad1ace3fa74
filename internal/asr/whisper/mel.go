package whisper

import (
	"math"

	"gonum.org/v1/gonum/dsp/fourier"

	"voiced/audio"
)

const (
	melBands      = 80
	windowSamples = 400
	hopSamples    = 160
	logFloor      = -10
	logRange      = 8
)

// melFilter is one triangular band, as weights for the spectrum's bins from first on.
type melFilter struct {
	first   int
	weights []float64
}

// melFilters are Slaney's: linear up to 1 kHz, logarithmic above, each of unit area.
func melFilters() []melFilter {
	const linearMels, hertzPerMel = 15, 200.0 / 3
	logStep := math.Log(6.4) / 27
	topMel := linearMels + math.Log(audio.Rate/2/1000)/logStep
	edge := func(i int) float64 {
		mel := topMel * float64(i) / (melBands + 1)
		if mel < linearMels {
			return mel * hertzPerMel
		}
		return 1000 * math.Exp((mel-linearMels)*logStep)
	}
	const binHz = audio.Rate / windowSamples
	filters := make([]melFilter, melBands)
	for band := range filters {
		low, centre, high := edge(band), edge(band+1), edge(band+2)
		filter := melFilter{first: int(low/binHz) + 1}
		for hz := float64(filter.first * binHz); hz < high; hz += binHz {
			filter.weights = append(filter.weights, min((hz-low)/(centre-low), (high-hz)/(high-centre))*2/(high-low))
		}
		filters[band] = filter
	}
	return filters
}

// logMel returns the [melBands, frames] spectrogram of samples followed by silence.
func logMel(samples []float32, frames int) []float32 {
	filters, fft := melFilters(), fourier.NewFFT(windowSamples)
	hann := make([]float64, windowSamples)
	for i := range hann {
		hann[i] = 0.5 - 0.5*math.Cos(2*math.Pi*float64(i)/windowSamples)
	}
	mel := make([]float32, melBands*frames)
	for i := range mel {
		mel[i] = logFloor
	}
	window, spectrum := make([]float64, windowSamples), make([]complex128, windowSamples/2+1)
	peak := float32(logFloor)
	for frame := 0; frame < frames && frame*hopSamples-windowSamples/2 < len(samples); frame++ {
		for i := range window {
			at := frame*hopSamples - windowSamples/2 + i
			at = max(at, -at) // the start is mirrored
			window[i] = 0
			if at < len(samples) {
				window[i] = float64(samples[at]) * hann[i]
			}
		}
		fft.Coefficients(spectrum, window)
		for band, filter := range filters {
			var power float64
			for i, weight := range filter.weights {
				bin := spectrum[filter.first+i]
				power += weight * (real(bin)*real(bin) + imag(bin)*imag(bin))
			}
			level := float32(max(math.Log10(power), logFloor))
			mel[band*frames+frame], peak = level, max(peak, level)
		}
	}
	for i, level := range mel {
		mel[i] = (max(level, peak-logRange) + 4) / 4
	}
	return mel
}
