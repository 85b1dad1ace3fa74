package listen

import (
	"math"
	"sync/atomic"
	"time"
)

// Meter shows how loud the microphone is. The zero value is ready. It may be used concurrently.
type Meter struct {
	// peaks cover a quarter of a second.
	peaks  [8]atomic.Uint32
	frames atomic.Uint32
	fedAt  atomic.Pointer[time.Time]
}

// Feed takes a frame, and never blocks.
func (m *Meter) Feed(frame []float32) {
	var peak float32
	for _, sample := range frame {
		peak = max(peak, sample, -sample)
	}

	m.peaks[m.frames.Add(1)%uint32(len(m.peaks))].Store(math.Float32bits(peak))
	m.fedAt.Store(new(time.Now()))
}

// Level is the recent peak, from 0 to 1. It is zero once frames have stopped.
func (m *Meter) Level() (peak float64) {
	if at := m.fedAt.Load(); at == nil || time.Since(*at) > starvedAfter {
		return 0
	}
	for i := range m.peaks {
		peak = max(peak, float64(math.Float32frombits(m.peaks[i].Load())))
	}
	return peak
}
