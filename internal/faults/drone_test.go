package faults

import (
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"voiced/internal/fleet"
	"voiced/internal/geo"
	"voiced/internal/intent"
)

const (
	speedMPS, climbMPS = 25, 15
	// longestStall is how long a write to a slow link takes at most.
	longestStall = time.Second
)

type radio int

const (
	perfect radio = iota
	cut           // and the box knows it
	jammed        // and the box does not
	lossy         // orders and replies are lost, and replies come late or twice
	stalling
	radioStates
)

// drone obeys whatever it receives, however old or often, so that nothing hides a fault of the box's.
type drone struct {
	world *world
	id    string
	pad   geo.Point

	mu       sync.Mutex
	random   *rand.Rand
	radio    radio
	rejects  bool
	override fleet.State
	// skew is how far its clock is from the box's.
	skew   time.Duration
	pose   fleet.Pose
	target fleet.Pose
	task   *receipt
}

func (d *drone) locked(use func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	use()
}

// send is the box's end of the link.
func (d *drone) send(o fleet.Order) error {
	var (
		state radio
		luck  float64
	)
	d.locked(func() { state, luck = d.radio, d.random.Float64() })
	switch {
	case state == cut:
		return fleet.ErrLinkDown
	case state == jammed, state == lossy && luck < 0.3:
		return nil
	case state == stalling:
		time.Sleep(time.Duration(luck * float64(longestStall)))
	}
	d.locked(func() { d.receive(o) })
	return nil
}

func (d *drone) receive(o fleet.Order) {
	r := &receipt{Order: o}
	d.world.note(func(now time.Duration) {
		log := d.world.vehicles[d.id]
		r.period, log.received = period{now, forever}, append(log.received, r)
	})
	if d.override != "" || d.rejects && o.Action != intent.Hold {
		d.end(r, fleet.Rejected)
		return
	}
	if d.reply(r, fleet.Accepted); o.Action.IsCamera() {
		d.end(r, fleet.Done)
		return
	}
	if d.task != nil && d.task.ID != o.ID {
		d.end(d.task, fleet.Failed)
	}
	d.task, d.target = r, d.pose
	if o.Lat != nil {
		d.target.Point = geo.Point{Lat: *o.Lat, Lon: *o.Lon}
	}
	switch {
	case o.HeightM != nil:
		d.target.HeightM = *o.HeightM
	case o.Action == intent.Return:
		d.target = fleet.Pose{Point: d.pad}
	case o.Action == intent.Land:
		d.target.HeightM = 0
	}
}

func (d *drone) end(r *receipt, answer fleet.Answer) {
	d.world.note(func(now time.Duration) { r.to, r.carriedOut = now, answer == fleet.Done })
	d.reply(r, answer)
}

func (d *drone) reply(r *receipt, answer fleet.Answer) {
	var delays []time.Duration
	switch d.radio {
	case cut, jammed:
	case lossy:
		for range d.random.IntN(3) {
			delays = append(delays, between(d.random, time.Millisecond, 8*time.Second))
		}
	default:
		// The order of replies is kept.
		delays = []time.Duration{map[bool]time.Duration{true: 20 * time.Millisecond, false: 21 * time.Millisecond}[answer == fleet.Accepted]}
	}
	for _, delay := range delays {
		time.AfterFunc(delay, func() { d.world.box.Load().commander.Reply(d.id, fleet.Reply{ID: r.ID, Status: answer}) })
	}
}

// fly moves the drone on by a second, and reports.
func (d *drone) fly() {
	d.mu.Lock()
	switch distance := d.pose.Distance(d.target.Point); {
	case d.task == nil:
	case d.pose.HeightM < d.target.HeightM:
		d.pose.HeightM = min(d.target.HeightM, d.pose.HeightM+climbMPS)
	case distance > speedMPS:
		d.pose.Point = d.pose.Moved(d.pose.Bearing(d.target.Point), speedMPS)
	case distance > 0:
		d.pose.Point = d.target.Point
	default:
		d.pose.HeightM = max(d.target.HeightM, d.pose.HeightM-climbMPS)
	}
	if d.task != nil && d.pose == d.target {
		d.end(d.task, fleet.Done)
		d.task = nil
	}
	f := fix{Pose: d.pose, state: d.state(), reported: !slices.Contains([]radio{cut, jammed}, d.radio)}
	clock := time.Now().Add(d.skew)
	d.mu.Unlock()

	d.world.note(func(now time.Duration) {
		log := d.world.vehicles[d.id]
		f.at = now
		log.fixes = append(log.fixes, f)
	})
	if f.reported {
		d.world.box.Load().commander.Telemetry(d.id, fleet.Telemetry{Clock: clock, Pose: f.Pose, State: f.state, BatteryPct: new(100.0), HeadingDeg: new(0.0), Home: &d.pad})
	}
}

func (d *drone) state() fleet.State {
	switch {
	case d.override != "":
		return d.override
	case d.task != nil:
		return fleet.Moving
	case d.pose.HeightM > 0:
		return fleet.Hover
	}
	return fleet.Ground
}

func (d *drone) takeOver(by fleet.State) {
	if d.override = by; d.task != nil && by != "" {
		d.end(d.task, fleet.Failed)
		d.task = nil
	}
}
