// Package doctor checks a box, and says how to mend it. It commands nothing.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"voiced/internal/config"
	"voiced/internal/control"
	"voiced/internal/health"
	"voiced/internal/site"
)

const (
	// Speech should peak between quiet and clipping. Below dead, not even the room is heard.
	deadLevel, quietLevel, clippingLevel = 0.0003, 0.05, 0.99
	lookInterval                         = 50 * time.Millisecond
)

// Verdict is how a check came out.
type Verdict string

// The verdicts.
const (
	OK   Verdict = "ok"
	Warn Verdict = "warn"
	Fail Verdict = "FAIL"
)

// Finding is the result of one check.
type Finding struct {
	Part    string  `json:"part"`
	Verdict Verdict `json:"verdict"`
	Found   string  `json:"found"`
	Mend    string  `json:"mend,omitempty"`
}

// observation is what was seen of the parts that work in real time, by the daemon or else by the doctor.
type observation struct {
	byDaemon bool
	peak     float64
	pressed  bool
	// faults are by health's names for the parts.
	faults         map[string]error
	cutOff, silent []string
}

// Examine listens for a while, and returns a finding for every part.
func Examine(ctx context.Context, c *config.Config, s *site.Site, length time.Duration) []Finding {
	o, err := askDaemon(ctx, control.Client{DataDir: c.DataDir}, length)
	daemon := Finding{"daemon", OK, "running", ""}
	switch {
	case errors.Is(err, control.ErrNotRunning):
		daemon.Found, o = "not running, so the devices were opened directly", observe(ctx, c, s, length)
	case err != nil:
		return []Finding{{"daemon", Fail, err.Error(), "Run this as root or as the daemon's user. If it does not answer, restart it."}}
	case o.faults[health.Loops] != nil:
		return []Finding{{"daemon", Fail, "it is stuck", "Keep its log, and restart it."}}
	}
	return []Finding{
		daemon, o.microphone(c), o.speaker(c), o.key(c), o.models(c), o.links(s), o.vehicles(s), o.store(c), disk(c.DataDir), clock(ctx, c.DataDir, time.Now()),
	}
}

func askDaemon(ctx context.Context, daemon control.Client, length time.Duration) (o observation, err error) {
	o = observation{byDaemon: true, faults: map[string]error{}}
	var status control.Status
	for end := time.Now().Add(length); err == nil; time.Sleep(lookInterval) {
		status, err = daemon.Status(ctx)
		if o.peak, o.pressed = max(o.peak, status.Level), o.pressed || status.Talking; time.Now().After(end) {
			break
		}
	}
	for _, part := range status.Parts {
		if part.State == health.Down {
			o.faults[part.Name] = errors.New("the daemon cannot use it, and its log says why")
		}
	}
	o.cutOff, o.silent = status.Part(health.Links).Of, status.Part(health.Vehicles).Of
	return o, err
}

func (o observation) microphone(c *config.Config) Finding {
	const part = "microphone"
	peak := fmt.Sprintf("it peaked at %.0f dBFS", 20*math.Log10(max(o.peak, 1e-5)))
	switch err := o.faults[health.Microphone]; {
	case c.Audio.Input == config.None:
		return Finding{part, OK, "off", ""}
	case err != nil:
		return Finding{part, Fail, err.Error(), "Plug it in, and set audio.input to a name from `voiced devices`. The user needs the group audio."}
	case o.peak < deadLevel:
		return Finding{part, Fail, "it gives only silence", "Unmute it in `alsamixer`, hold its key if that mutes it, or choose another with audio.input."}
	case o.peak < quietLevel:
		return Finding{part, Warn, peak + ", which is too quiet for speech", "Speak into it during the check. If you did, raise its gain in `alsamixer`."}
	case o.peak >= clippingLevel:
		return Finding{part, Warn, "it is clipping", "Lower its gain in `alsamixer`, or hold it further from the mouth."}
	}
	return Finding{part, OK, peak, ""}
}

func (o observation) speaker(c *config.Config) Finding {
	const part = "speaker"
	switch err := o.faults[health.Speaker]; {
	case c.Audio.Output == config.None:
		return Finding{part, OK, "off", ""}
	case err != nil:
		return Finding{part, Fail, err.Error(), "Plug it in, and set audio.output to a name from `voiced devices`."}
	case o.byDaemon:
		return Finding{part, OK, "it is open; `voiced say 再说一遍` makes it speak", ""}
	}
	return Finding{part, OK, "it played a tone; if you heard none, raise the volume in `alsamixer`", ""}
}

func (o observation) key(c *config.Config) Finding {
	const part, find = "key", "`voiced devices --press` prints the settings for listen.key_device. A pin needs listen.gpio."
	none := c.Listen.KeyDevice+c.Listen.GPIO.Chip == ""
	switch err := o.faults[health.TalkKey]; {
	case none && (c.Listen.Mode == config.OpenMic || c.Audio.Input == config.None):
		return Finding{part, OK, "none is needed", ""}
	case none:
		return Finding{part, Warn, "there is only the console's talk button", find}
	case err != nil:
		return Finding{part, Fail, err.Error(), "Plug it in. The user needs the group input, or gpio. " + find}
	case !o.pressed:
		return Finding{part, Warn, "it is there, but was not pressed", "Press it during the check. If you did: " + find}
	}
	return Finding{part, OK, "it was pressed", ""}
}

func (o observation) links(s *site.Site) Finding {
	if len(o.cutOff) == 0 {
		return Finding{"broker", OK, "every broker and endpoint is open", ""}
	}
	found := "no connection for " + list(o.cutOff)
	if err := o.faults[health.Links]; err != nil && !o.byDaemon {
		found += ": " + err.Error()
	}
	mend := "Check mqtt.url and its login, and that the broker runs. With no broker at all, set serve_mqtt."
	if v, _ := s.Vehicle(o.cutOff[0]); v.Line() != "" {
		mend = "Check the vehicle's endpoint or broker. A serial port needs the group dialout."
	}
	return Finding{"broker", Fail, found, mend}
}

func (o observation) vehicles(s *site.Site) Finding {
	const mend = "Switch them on, wait for a position fix, and check their ids in the site."
	switch {
	case len(o.silent) == len(s.Vehicles):
		return Finding{"vehicles", Fail, "none is reporting", mend}
	case len(o.silent) > 0:
		return Finding{"vehicles", Warn, "no telemetry from " + list(o.silent), mend}
	}
	return Finding{"vehicles", OK, fmt.Sprintf("all %d are reporting", len(s.Vehicles)), ""}
}

func list(ids []string) string {
	const most = 8
	if len(ids) > most {
		ids = append(slices.Clone(ids[:most]), fmt.Sprintf("and %d more", len(ids)-most))
	}
	return strings.Join(ids, ", ")
}
