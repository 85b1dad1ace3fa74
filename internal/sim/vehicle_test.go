package sim

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"voiced/internal/fleet"
	"voiced/internal/fleet/jsonproto"
	"voiced/internal/geo"
	"voiced/internal/site"
)

var (
	pad = geo.Point{Lat: 30, Lon: 100}
	now = time.Unix(1e9, 0)
)

func trip(id string) jsonproto.CommandMessage {
	to := pad.Moved(90, 600)
	return jsonproto.CommandMessage{ID: id, Action: "goto", Values: fleet.Values{Lat: &to.Lat, Lon: &to.Lon, HeightM: new(30.0)}}
}

// run returns the states passed through, and the replies.
func run(v *vehicle, seconds int) string {
	var states []fleet.State
	for range seconds {
		v.advance(1)
		states = append(states, v.state())
	}
	defer func() { v.replies = nil }()
	return fmt.Sprint(slices.Compact(states), v.replies)
}

func TestVehicle(t *testing.T) {
	v := newVehicle(site.Vehicle{Kind: site.Drone, SpeedMPS: 10, EnduranceMin: 10}, pad)
	expired := trip("old")
	expired.ExpiresAt = jsonproto.FormatTime(now.Add(-time.Second))
	for i, step := range []struct {
		fault   Fault
		command jsonproto.CommandMessage
		seconds int
		want    string
	}{
		{NoFault, expired, 5, "[ground] []"},
		{Reject, trip("a"), 5, "[ground] [{a rejected 模拟故障}]"},
		{Silent, trip("b"), 5, "[ground] []"},
		{NoFault, trip("c"), 20, "[moving] [{c accepted }]"},
		{NoFault, jsonproto.CommandMessage{ID: "d", Action: "hold"}, 5, "[hover] [{d accepted } {c failed 被新指令取代} {d done }]"},
		{NoFault, trip("c"), 5, "[hover] []"},
		{NoFault, jsonproto.CommandMessage{ID: "e", Action: "return"}, 60, "[returning landing ground] [{e accepted } {e done }]"},
		{NoFault, trip("f"), 600, "[moving hover failsafe] [{f accepted } {f done }]"},
	} {
		v.setFault(step.fault)
		v.command(step.command, now)
		if got := run(v, step.seconds); got != step.want {
			t.Errorf("step %d: got %s, want %s", i, got, step.want)
		}
	}
	if v.pose != (fleet.Pose{Point: pad}) || v.batteryPct >= failsafePct {
		t.Errorf("a drained drone ended at %+v with %v%%", v.pose, v.batteryPct)
	}
}
