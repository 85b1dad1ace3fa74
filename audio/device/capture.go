package device

import (
	"context"
	"encoding/binary"
	"errors"
	"math"
	"sync/atomic"
	"time"

	"github.com/gen2brain/malgo"

	"voiced/audio"
)

// Capture gives frames of mono audio at audio.Rate to deliver, until ctx ends or the device is lost.
// deliver owns each frame. It runs on the audio thread, so it must not block.
func Capture(ctx context.Context, name string, frameSamples int, deliver func(frame []float32)) error {
	var (
		frame   = make([]float32, 0, frameSamples)
		frames  atomic.Int64
		retired atomic.Bool // an abandoned device may still call
	)
	// Waking costs more than the work, so frames come two at a time.
	s, err := openStream(malgo.Capture, name, audio.Rate, 2*frameSamples, func(_, input []byte, _ uint32) {
		for ; len(input) >= sampleBytes && !retired.Load(); input = input[sampleBytes:] {
			sample := math.Float32frombits(binary.NativeEndian.Uint32(input))
			if math.IsNaN(float64(sample)) {
				sample = 0
			}
			if frame = append(frame, max(-1, min(1, sample))); len(frame) == frameSamples {
				frames.Add(1)
				deliver(frame)
				frame = make([]float32, 0, frameSamples)
			}
		}
	})
	defer retired.Store(true)
	if err != nil {
		return err
	}
	defer s.close()
	const looks = 4
	for idle := 0; idle < looks; idle++ {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(silentLimit / looks):
		}
		if frames.Swap(0) > 0 {
			idle = -1
		}
	}
	return errors.New("it has stopped giving audio")
}
