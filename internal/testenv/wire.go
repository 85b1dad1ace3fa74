package testenv

import (
	"encoding/json"
	"testing"

	"voiced/internal/fleet"
)

// Wire stands on both sides of a driver, for tests of what it makes of single messages. It is not for concurrent use.
type Wire struct {
	T        testing.TB
	Handlers map[string]func(topic string, payload []byte)
	Heard    []fleet.Telemetry
}

// Publish implements fleet.Transport.
func (w *Wire) Publish(string, []byte) error { return nil }

// Subscribe implements fleet.Transport.
func (w *Wire) Subscribe(filter string, handle func(string, []byte)) func() {
	if w.Handlers == nil {
		w.Handlers = map[string]func(string, []byte){}
	}
	w.Handlers[filter] = handle
	return func() {}
}

// Telemetry implements fleet.Listener, and fails the test on any that the commander could not trust.
func (w *Wire) Telemetry(_ string, t fleet.Telemetry) {
	_, notFinite := json.Marshal(t)
	if w.Heard = append(w.Heard, t); notFinite != nil || !t.Valid() || t.State == "" || t.Home != nil && !t.Home.Valid() ||
		t.BatteryPct != fleet.Within(t.BatteryPct, 0, 100) || t.HeadingDeg != fleet.Within(t.HeadingDeg, 0, 360) {
		w.T.Errorf("the driver reported %+v", t)
	}
}

// Reply implements fleet.Listener, and fails the test, since no order was sent.
func (w *Wire) Reply(_ string, r fleet.Reply) { w.T.Errorf("the driver answered %+v", r) }

// Last is the latest telemetry.
func (w *Wire) Last() (t fleet.Telemetry) {
	if len(w.Heard) > 0 {
		return w.Heard[len(w.Heard)-1]
	}
	return t
}
