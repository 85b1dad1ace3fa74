package device

import (
	"context"
	"encoding/binary"
	"errors"
	"math"
	"sync"
	"time"

	"github.com/gen2brain/malgo"
)

// Player plays mono clips one at a time. It opens its device when needed, and again after losing it.
// It is not for concurrent use.
type Player struct {
	name   string
	rateHz int
	stream *stream
	feed   *feed
}

// feed is the clip that the audio thread is taking from.
type feed struct {
	mu      sync.Mutex
	rest    []float32
	drained chan struct{}
}

// NewPlayer returns a player for clips at the given rate.
func NewPlayer(name string, rateHz int) *Player { return &Player{name: name, rateHz: rateHz} }

// Open opens the device now, so that the first clip does not wait for it.
func (p *Player) Open() (err error) {
	if p.stream == nil {
		const periodsPerSecond = 25
		p.feed = &feed{}
		p.stream, err = openStream(malgo.Playback, p.name, p.rateHz, p.rateHz/periodsPerSecond, p.feed.fill)
		if err != nil {
			p.stream = nil
		}
	}
	return err
}

// Play returns once the device has taken the whole clip, or at once when ctx ends.
func (p *Player) Play(ctx context.Context, samples []float32) error {
	if err := p.Open(); err != nil || len(samples) == 0 {
		return err
	}
	drained := p.feed.set(samples)
	defer p.feed.set(nil)
	select {
	case <-drained:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(time.Duration(len(samples))*time.Second/time.Duration(p.rateHz) + silentLimit):
		p.Close()
		return errors.New("it has stopped taking audio")
	}
}

// Close releases the device.
func (p *Player) Close() {
	if p.stream != nil {
		p.stream.close()
		p.stream = nil
	}
}

func (f *feed) set(samples []float32) <-chan struct{} {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.rest, f.drained = samples, make(chan struct{})
	return f.drained
}

func (f *feed) fill(output, _ []byte, _ uint32) {
	f.mu.Lock()
	defer f.mu.Unlock()
	clear(output)
	taken := min(len(f.rest), len(output)/sampleBytes)
	for i, sample := range f.rest[:taken] {
		binary.NativeEndian.PutUint32(output[i*sampleBytes:], math.Float32bits(sample))
	}
	if f.rest = f.rest[taken:]; taken > 0 && len(f.rest) == 0 {
		close(f.drained)
	}
}
