// Package health says how each part of the box is, and whether its loops are still turning.
package health

import (
	"cmp"
	"slices"
	"strings"
)

// State is how a part is. Programs rely on these names.
type State string

// The states.
const (
	OK State = "ok"
	// Off is a part that the configuration does not ask for.
	Off State = "off"
	// Degraded needs attention, and Down keeps the box from doing its job.
	Degraded State = "degraded"
	Down     State = "down"
)

// The parts. Programs rely on these names.
const (
	Loops      = "loops"
	Links      = "links"
	Vehicles   = "vehicles"
	Microphone = "microphone"
	TalkKey    = "talk_key"
	Speaker    = "speaker"
	Recogniser = "recogniser"
	Storage    = "storage"
	Disk       = "disk"
)

// Part is one line of a report.
type Part struct {
	Name  string `json:"name"`
	State State  `json:"state"`
	// Of lists the vehicles or loops that are at fault.
	Of []string `json:"of,omitempty"`
}

// Check gives a part that is OK unless it fails.
func Check(name string, fails bool, then State, of ...string) Part {
	if !fails {
		return Part{Name: name, State: OK}
	}
	return Part{name, then, of}
}

// Report is the whole box at one moment.
type Report struct {
	Parts []Part `json:"parts"`
	// Level is the microphone's recent peak, from 0 to 1.
	Level float64 `json:"level"`
	// Talking is set while a talk key is down.
	Talking bool `json:"talking"`
}

// Part finds a part by name.
func (r Report) Part(name string) Part {
	if i := slices.IndexFunc(r.Parts, func(p Part) bool { return p.Name == name }); i >= 0 {
		return r.Parts[i]
	}
	return Part{Name: name, State: Off}
}

// Works reports whether no part is down.
func (r Report) Works() bool {
	return !slices.ContainsFunc(r.Parts, func(p Part) bool { return p.State == Down })
}

// Summary is one line that names no vehicle, for systemd and for anyone who asks.
func (r Report) Summary() string {
	var troubles []string
	for _, p := range r.Parts {
		if p.State == Down || p.State == Degraded {
			troubles = append(troubles, p.Name+" "+string(p.State))
		}
	}
	return cmp.Or(strings.Join(troubles, ", "), "ok")
}
