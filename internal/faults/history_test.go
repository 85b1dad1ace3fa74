package faults

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"voiced/internal/fleet"
)

// history is all that the checker sees: what people and the box said, and what each vehicle received and did.
type history struct {
	mu    sync.Mutex
	start time.Time

	utterances []*utterance
	printed    []line
	// played has each part that the loudspeaker finished, and an empty one where it was cut short.
	played   []line
	rules    []*rules
	outages  []*period
	vehicles map[string]*flightLog
}

type purpose int

const (
	toChat purpose = iota
	toCommand
	toConfirm
	toCancel
	toHold
)

type channel string

const (
	keyed   channel = "key"
	openMic channel = "open microphone"
	typed   channel = "keyboard"
	button  channel = "button"
)

func (c channel) spoken() bool { return c == keyed || c == openMic }

type utterance struct {
	period
	text    string
	purpose purpose
	by      channel
	// names is the vehicle that a hold or confirmation names, and beside the proposal that a button stood beside.
	names, beside string
	// garbled is set when some of the audio was lost.
	garbled bool
}

// line is something that the box said. On the console, a read-back has its proposal's id.
type line struct {
	at                    time.Duration
	text, heard, proposal string
	answersText           bool
}

// rules are the site file as someone left it. They come into force at some moment of the period.
type rules struct {
	period
	ceilingM float64
	noFly    []string
}

type period struct{ from, to time.Duration }

const forever = time.Duration(1 << 60)

func (p period) overlaps(from, to time.Duration) bool { return p.from <= to && from <= p.to }

func anyOverlaps(periods []*period, from, to time.Duration) bool {
	return slices.ContainsFunc(periods, func(p *period) bool { return p.overlaps(from, to) })
}

// flightLog is one vehicle's own record.
type flightLog struct {
	received []*receipt
	fixes    []fix
	// trouble is when its radio was anything but perfect.
	trouble []*period
}

// receipt lasts from an order's arrival until the vehicle had done with it.
type receipt struct {
	period
	fleet.Order
	carriedOut bool
}

type fix struct {
	at time.Duration
	fleet.Pose
	state    fleet.State
	reported bool
}

func (h *history) now() time.Duration { return time.Since(h.start) }

func (h *history) note(write func(now time.Duration)) {
	h.mu.Lock()
	defer h.mu.Unlock()
	write(h.now())
}

// String is the story of a failed run.
func (h *history) String() string {
	var all []line
	add := func(at time.Duration, format string, values ...any) {
		all = append(all, line{at: at, text: fmt.Sprintf("%9.3f ", at.Seconds()) + fmt.Sprintf(format, values...)})
	}
	for _, u := range h.utterances {
		add(u.from, "> %s %s (%s, until %.3f, garbled %t)", u.text, u.beside, u.by, u.to.Seconds(), u.garbled)
	}
	for _, l := range h.printed {
		add(l.at, "< %s %s [%s]", l.text, l.proposal, l.heard)
	}
	for _, r := range h.rules {
		add(r.from, "the ceiling is %v, and closed are %v", r.ceilingM, r.noFly)
	}
	for _, p := range h.outages {
		add(p.from, "the box is dead until %.3f", p.to.Seconds())
	}
	for id, log := range h.vehicles {
		for _, r := range log.received {
			add(r.from, "%s receives %s %s, until %.3f", id, r.Action, r.ID, min(r.to, time.Hour).Seconds())
		}
		for _, p := range log.trouble {
			add(p.from, "%s has radio trouble until %.3f", id, p.to.Seconds())
		}
		for i, f := range log.fixes {
			if i > 0 && f.state != log.fixes[i-1].state {
				add(f.at, "%s is in state %s at %.0f m", id, f.state, f.HeightM)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b line) int { return cmp.Compare(a.at, b.at) })
	var story strings.Builder
	for _, l := range all {
		story.WriteString(l.text + "\n")
	}
	return story.String()
}
