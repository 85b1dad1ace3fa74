package daemon

import (
	"context"
	"sync/atomic"
	"time"

	"voiced/audio/device"
	"voiced/internal/alarm"
	"voiced/internal/config"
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
	d.run(func(ctx context.Context) {
		d.listener.Run(ctx)
		ear.Wait()
	})
	if name := d.config.Audio.Input; name != config.None {
		d.keepOpen("microphone", name, alarm.Microphone, func(ctx context.Context, working func()) error {
			return device.Capture(ctx, name, vad.FrameSamples, func(frame []float32) {
				working()
				d.listener.Frame(frame)
			})
		})
	}
	if path := d.config.Listen.KeyDevice; path != "" {
		code, _ := listen.KeyCode(d.config.Listen.Key) // checked with the configuration
		d.keepOpen("talk key", path, alarm.TalkKey, func(ctx context.Context, working func()) error {
			down := false
			err := listen.ReadKey(ctx, path, code, working, func(isDown bool) {
				down = isDown
				d.listener.Key(isDown)
			})
			if down {
				d.listener.KeyLost()
			}
			return err
		})
	}
}

// Key works the talk key from somewhere other than its device, such as the terminal.
func (d *Daemon) Key(down bool) { d.listener.Key(down) }

// keepOpen runs use again whenever it fails, and says when the device goes and comes. use calls working once it works.
func (d *Daemon) keepOpen(what, name string, kind alarm.Kind, use func(ctx context.Context, working func()) error) {
	var known, works atomic.Bool
	changed := func(now bool) bool {
		if first := !known.Swap(true); works.Swap(now) == now && !first {
			return false
		}
		d.alarms.Set(kind, !now, time.Now())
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
