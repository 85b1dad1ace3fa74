package health

import (
	"context"
	"time"

	"github.com/coreos/go-systemd/v22/daemon"
)

// Notify tells systemd something, and does nothing when voiced runs without it.
func Notify(state string) { _, _ = daemon.SdNotify(false, state) }

// Supervise keeps systemd's status line current until ctx ends, and feeds its watchdog only while every loop turns.
// A missing part is no reason to restart, which would end every sequence under way and mend nothing.
func Supervise(ctx context.Context, pulse *Pulse, summary func() string) {
	interval := BeatInterval
	if limit, _ := daemon.SdWatchdogEnabled(false); limit > 0 {
		interval = min(interval, limit/3)
	}
	Notify(daemon.SdNotifyReady)
	defer Notify(daemon.SdNotifyStopping)
	for last, ticks := "", time.Tick(interval); ; {
		if len(pulse.Stalled()) == 0 {
			Notify(daemon.SdNotifyWatchdog)
		}
		if now := summary(); now != last {
			last = now
			Notify("STATUS=" + now)
		}
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
	}
}
