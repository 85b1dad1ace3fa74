package mixed

import (
	"crypto/rand"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"voiced/internal/fleet"
	"voiced/internal/geo"
	"voiced/internal/intent"
	"voiced/internal/link"
	"voiced/internal/site"
	"voiced/internal/testenv"
	"voiced/internal/testenv/peer"
)

var (
	pad       = geo.Point{Lat: 30.9, Lon: 103.7}
	near, far = pad.Moved(60, 80), pad.Moved(200, 4000)
)

// rig is one driver, a peer, and a test in the commander's place.
type rig struct {
	*peer.Peer
	t       *testing.T
	fleet   *Fleet
	vehicle site.Vehicle

	mu      sync.Mutex
	track   []fleet.Telemetry
	replies map[string][]fleet.Reply
}

func newRig(t *testing.T, kind, moreKeys string) *rig {
	t.Parallel()
	r := &rig{Peer: peer.Start(t, kind, "v", pad), t: t, replies: map[string][]fleet.Reply{}}
	s := testenv.Must(site.Load(testenv.WriteFile(t, t.TempDir(), "site.yaml", "datum: wgs84\nvehicles: [{id: v, number: 1, "+r.Keys+moreKeys+"}]")))(t)
	brokers := Brokers{"": {}}
	if r.BrokerURL != "" {
		brokers["v"] = testenv.Must(link.ParseBroker(r.BrokerURL))(t)
	}
	testenv.Check(t, brokers.Check(s))
	r.fleet, r.vehicle = New(brokers, testenv.Log(t)), s.Vehicles[0]
	r.fleet.Listener, r.fleet.OnChange = r, func(bool) {}
	r.fleet.Serve(s.Vehicles)
	t.Cleanup(func() {
		if r.fleet.Close(); t.Failed() {
			t.Logf("the vehicle got %q, answered %v, and last reported %+v", r.Orders(), r.replies, r.latest())
		}
	})
	r.await("the vehicle to be ready", func(t fleet.Telemetry) bool { return t.BatteryPct != nil && t.Home != nil })
	return r
}

func (r *rig) Telemetry(_ string, t fleet.Telemetry) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.track = append(r.track, t)
}

func (r *rig) Reply(_ string, reply fleet.Reply) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.replies[reply.ID] = append(r.replies[reply.ID], reply)
}

func (r *rig) heard() []fleet.Telemetry {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.track)
}

func (r *rig) latest() fleet.Telemetry {
	if track := r.heard(); len(track) > 0 {
		return track[len(track)-1]
	}
	return fleet.Telemetry{}
}

// await waits for telemetry that is still to come.
func (r *rig) await(what string, holds func(fleet.Telemetry) bool) {
	r.t.Helper()
	before := len(r.heard())
	testenv.Eventually(r.t, what, func() bool { return slices.ContainsFunc(r.heard()[before:], holds) })
}

func (r *rig) awaitState(state fleet.State) {
	r.t.Helper()
	r.await(string(state), func(t fleet.Telemetry) bool { return t.State == state })
}

func (r *rig) awaitStill() {
	r.t.Helper()
	r.await("a standstill", func(t fleet.Telemetry) bool { return t.State.Still() })
}

func (r *rig) order(action intent.Action, values fleet.Values) fleet.Order {
	o := fleet.Order{ID: rand.Text(), Vehicle: "v", Action: action, Values: values, IssuedAt: time.Now(), Within: time.Minute, ReturnM: 40, CruiseMPS: r.vehicle.SpeedMPS}
	if now := r.latest(); o.HeightM != nil {
		o.Lifts, o.CruiseM = now.State == fleet.Ground, max(now.HeightM, *o.HeightM, r.vehicle.LeastCruiseM())
	}
	return o
}

func (r *rig) trip(to geo.Point, heightM float64) fleet.Order {
	if !r.Flies {
		return r.order(intent.Goto, fleet.Values{Lat: &to.Lat, Lon: &to.Lon})
	}
	return r.order(intent.Goto, fleet.Values{Lat: &to.Lat, Lon: &to.Lon, HeightM: &heightM})
}

func (r *rig) send(o fleet.Order) fleet.Order {
	r.t.Helper()
	testenv.Check(r.t, r.fleet.Send(o))
	return o
}

func (r *rig) answers(o fleet.Order) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return fmt.Sprint(r.replies[o.ID])
}

// want waits for an answer, and fails on any other end.
func (r *rig) want(o fleet.Order, answer fleet.Answer, reason string) {
	r.t.Helper()
	testenv.Eventually(r.t, fmt.Sprint(o.Action, " to be ", answer), func() bool {
		return slices.ContainsFunc([]fleet.Answer{answer, fleet.Done, fleet.Rejected, fleet.Failed}, func(a fleet.Answer) bool {
			return strings.Contains(r.answers(o), " "+string(a)+" ")
		})
	})
	if !strings.Contains(r.answers(o), " "+string(answer)+" "+reason) {
		r.t.Fatalf("%s was answered %s, want %s %s", o.Action, r.answers(o), answer, reason)
	}
}

func (r *rig) do(o fleet.Order) {
	r.t.Helper()
	r.want(r.send(o), fleet.Done, "")
}

func (r *rig) setOff(heightM float64) fleet.Order {
	r.t.Helper()
	o := r.send(r.trip(far, heightM))
	r.want(o, fleet.Accepted, "")
	r.awaitState(fleet.Moving)
	return o
}

// hold repeats as the commander does, and returns the answers.
func (r *rig) hold() string {
	r.t.Helper()
	o, sentAt := r.order(intent.Hold, fleet.Values{}), time.Time{}
	testenv.Eventually(r.t, "an answer to the hold", func() bool {
		if r.answers(o) == "[]" && time.Since(sentAt) > 400*time.Millisecond {
			_, sentAt = r.fleet.Send(o), time.Now()
		}
		return r.answers(o) != "[]"
	})
	return r.answers(o)
}

func (r *rig) stop() {
	r.t.Helper()
	if answers := r.hold(); strings.Contains(answers, "rejected") {
		r.t.Fatalf("the hold was answered %s", answers)
	}
	r.awaitStill()
}

// wantQuiet fails if the vehicle is sent anything, or goes anywhere, in the time that an order lives and a little more.
func (r *rig) wantQuiet() {
	r.t.Helper()
	r.awaitStill()
	orders, at := len(r.Orders()), r.latest().Pose
	time.Sleep(fleet.OrderLife + time.Second)
	if got := r.Orders()[orders:]; len(got) > 0 {
		r.t.Errorf("the vehicle was then sent %q", got)
	}
	r.wantAt(at.Point, at.HeightM)
}

func (r *rig) wantAt(p geo.Point, heightM float64) {
	r.t.Helper()
	r.awaitStill()
	if t := r.latest(); t.Distance(p) > 2 || r.Flies && math.Abs(t.HeightM-heightM) > 1 {
		r.t.Errorf("the vehicle is %.1f m from where it should be, at %.1f m and not %.1f m", t.Distance(p), t.HeightM, heightM)
	}
}

func (r *rig) count(part string) (n int) {
	for _, order := range r.Orders() {
		if strings.Contains(order, part) {
			n++
		}
	}
	return n
}
