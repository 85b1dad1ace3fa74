package daemon

import (
	"context"
	"strings"
	"sync/atomic"
	"time"

	"voiced/audio/device"
	"voiced/internal/alarm"
	"voiced/internal/config"
	"voiced/internal/health"
	"voiced/internal/listen"
	"voiced/internal/understand"
	"voiced/vad"
)

const reopenInterval = 500 * time.Millisecond

func (d *Daemon) startListening() {
	var detector listen.Detector = listen.Deaf{} // the key's hold gesture needs no model
	if d.config.Audio.Input != config.None {
		if opened, err := understand.OpenDetector(d.models); err != nil {
			d.log.Error("cannot find speech in the microphone's audio", "error", err)
		} else {
			detector, d.closers = opened, append(d.closers, opened.Close)
		}
	}
	ear := d.Dialog.NewEar(d.ctx)
	d.listener = listen.NewListener(listen.NewSegmenter(detector, ear, d.config.Listen.Mode == config.OpenMic), d.log)
	d.metrics.Drops("audio_frames", d.listener.Dropped)
	d.metrics.Drops("utterances", ear.Dropped)
	beat := d.pulse.Watch("listener")
	d.run(func(ctx context.Context) {
		d.listener.Run(ctx, beat)
		ear.Wait()
	})
	if name := d.config.Audio.Input; name != config.None {
		d.keepOpen(attached{health.Microphone, name}, alarm.Microphone, func(ctx context.Context, working func()) error {
			return device.Capture(ctx, name, vad.FrameSamples, func(frame []float32) {
				working()
				d.meter.Feed(frame)
				d.listener.Frame(frame)
			})
		})
	}
	if path := d.config.Listen.KeyDevice; path != "" {
		code, _ := listen.KeyCode(d.config.Listen.Key) // checked with the configuration
		d.keepKey(path, func(ctx context.Context, opened func(), change func(bool)) error {
			return listen.ReadKey(ctx, path, code, opened, change)
		})
	}
	if gpio := d.config.Listen.GPIO; gpio.Chip != "" {
		d.keepKey(gpio.String(), gpio.Read)
	}
}

func (d *Daemon) keepKey(name string, read func(ctx context.Context, opened func(), change func(down bool)) error) {
	key := d.listener.NewKey()
	d.keepOpen(attached{health.TalkKey, name}, alarm.TalkKey, func(ctx context.Context, working func()) error {
		defer key.Lose()
		return read(ctx, working, key.Set)
	})
}

// keepOpen runs use again whenever it fails, and says when the device goes and comes. use calls working once it works.
func (d *Daemon) keepOpen(device attached, kind alarm.Kind, use func(ctx context.Context, working func()) error) {
	var known, works atomic.Bool
	what, name := strings.ReplaceAll(device.part, "_", " "), device.name
	d.devices.Store(device, false)
	changed := func(now bool) bool {
		if first := !known.Swap(true); works.Swap(now) == now && !first {
			return false
		}
		d.devices.Store(device, now)
		d.alarms.Set(kind, d.devicePart(device.part).State == health.Down, time.Now())
		return true
	}
	d.run(func(ctx context.Context) {
		for {
			err := use(ctx, func() {
				if changed(true) {
					go d.log.Info("the "+what+" is working", "device", name) // this may be the audio thread
				}
			})
			if ctx.Err() == nil && changed(false) {
				d.log.Warn("the "+what+" is unavailable; retrying", "device", name, "error", err)
			}
			select {
			case <-ctx.Done():
				return
			case <-time.After(reopenInterval):
			}
		}
	})
}
