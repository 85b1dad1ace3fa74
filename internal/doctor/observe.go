package doctor

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"math"
	"os"
	"sync"
	"time"

	"voiced/audio"
	"voiced/audio/device"
	"voiced/internal/broker"
	"voiced/internal/config"
	"voiced/internal/fleet"
	"voiced/internal/fleet/mixed"
	"voiced/internal/health"
	"voiced/internal/listen"
	"voiced/internal/site"
	"voiced/vad"
)

// observer gathers an observation from several goroutines. It is also the fleet's listener and the links' log.
type observer struct {
	mu sync.Mutex
	observation
	heard map[string]bool
}

func (o *observer) note(change func()) {
	o.mu.Lock()
	defer o.mu.Unlock()
	change()
}

func (o *observer) Telemetry(vehicle string, _ fleet.Telemetry) {
	o.note(func() { o.heard[vehicle] = true })
}

func (o *observer) Reply(string, fleet.Reply) {}

// linkLog keeps the last error that a link logs.
func (o *observer) linkLog() *slog.Logger {
	return slog.New(slog.NewTextHandler(io.Discard, &slog.HandlerOptions{ReplaceAttr: func(_ []string, a slog.Attr) slog.Attr {
		if err, failed := a.Value.Any().(error); failed {
			o.note(func() { o.faults[health.Links] = err })
		}
		return a
	}}))
}

func observe(ctx context.Context, c *config.Config, s *site.Site, length time.Duration) observation {
	o := &observer{observation: observation{faults: map[string]error{}}, heard: map[string]bool{}}
	listening, stop := context.WithTimeout(ctx, length)
	defer stop()
	var trying sync.WaitGroup
	try := func(wanted bool, part string, use func() error) {
		trying.Go(func() {
			if !wanted {
				return
			}
			if err := use(); err != nil && (listening.Err() == nil || !errors.Is(err, context.DeadlineExceeded) && !errors.Is(err, os.ErrClosed)) {
				o.note(func() { o.faults[part] = err })
			}
		})
	}
	pressed := func(down bool) { o.note(func() { o.pressed = o.pressed || down }) }
	code, _ := listen.KeyCode(c.Listen.Key) // checked with the configuration
	try(c.Listen.KeyDevice != "", health.TalkKey, func() error { return listen.ReadKey(listening, c.Listen.KeyDevice, code, func() {}, pressed) })
	try(c.Listen.GPIO.Chip != "", health.TalkKey, func() error { return c.Listen.GPIO.Read(listening, func() {}, pressed) })
	try(c.Audio.Input != config.None, health.Microphone, func() error {
		var meter listen.Meter
		return device.Capture(listening, c.Audio.Input, vad.FrameSamples, func(frame []float32) {
			meter.Feed(frame)
			o.note(func() { o.peak = max(o.peak, meter.Level()) })
		})
	})
	o.watchFleet(listening, c, s)
	trying.Wait()
	if c.Audio.Output != config.None { // afterwards, so that the microphone does not take it for speech
		o.faults[health.Speaker] = playTone(ctx, c.Audio.Output)
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.observation
}

// watchFleet lets the drivers ask for telemetry, and gives them no order.
func (o *observer) watchFleet(ctx context.Context, c *config.Config, s *site.Site) {
	brokers, _ := c.VehicleBrokers() // checked with the configuration
	for name, each := range brokers {
		each.ClientID = "" // it may be another box's too
		brokers[name] = each
	}
	if c.ServeMQTT != "" {
		if _, stop, err := broker.Start(c.ServeMQTT, brokers[""].Username, brokers[""].Password); err == nil {
			defer stop()
		}
	}
	vehicles := mixed.New(brokers, o.linkLog())
	vehicles.Listener, vehicles.OnChange = o, func(bool) {}
	vehicles.Serve(s.Vehicles)
	defer vehicles.Close()
	<-ctx.Done()
	o.note(func() {
		o.cutOff = s.VehicleIDs(func(v site.Vehicle) bool { return !vehicles.Up(v.ID) })
		o.silent = s.VehicleIDs(func(v site.Vehicle) bool { return !o.heard[v.ID] })
	})
}

func playTone(ctx context.Context, output string) error {
	const hertz, loudness = 660, 0.25
	tone := make([]float32, audio.Rate/2)
	for i := range tone {
		tone[i] = float32(loudness * math.Sin(math.Pi*float64(i)/float64(len(tone))) * math.Sin(2*math.Pi*hertz*float64(i)/audio.Rate))
	}
	player := device.NewPlayer(output, audio.Rate)
	defer player.Close()
	return player.Play(ctx, tone)
}
