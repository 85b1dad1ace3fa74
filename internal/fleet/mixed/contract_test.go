package mixed

import (
	"errors"
	"math"
	"strings"
	"testing"
	"time"

	"voiced/internal/fleet"
	"voiced/internal/intent"
	"voiced/internal/testenv"
	"voiced/internal/testenv/peer"
)

// TestContract is what every driver must do, against a simulated vehicle.
func TestContract(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{peer.Dock, peer.RC, peer.STOMP, peer.JSON, peer.CopterUDP, peer.PX4TCP, peer.AGV} {
		t.Run(kind, func(t *testing.T) {
			r := newRig(t, kind, "")
			if got := r.latest(); got.State != fleet.Ground || got.Distance(pad) > 1 || got.Home.Distance(pad) > 1 || got.Unready != "" || len(r.Orders()) > 0 {
				t.Fatalf("at the start it reports %+v", got)
			}
			for _, clause := range []func(*rig){
				keepsToTheCheckedPath, worksItsCamera, holdsAndStaysHeld, reportsARejection, neverResendsForALostReply,
				yieldsToAPilot, sendsNothingAfterACut, leavesAFailsafeAlone, comesHome,
			} {
				clause(r)
			}
		})
	}
}

func keepsToTheCheckedPath(r *rig) {
	for _, leg := range []fleet.Pose{{Point: near, HeightM: 30}, {Point: near.Moved(0, 120), HeightM: 50}, {Point: near, HeightM: 25}} {
		from, before := r.latest().Pose, len(r.heard())
		r.do(r.trip(leg.Point, leg.HeightM))
		r.wantAt(leg.Point, leg.HeightM)
		for _, t := range r.heard()[before:] {
			if r.Flies && min(t.Distance(from.Point), t.Distance(leg.Point)) > 5 && math.Abs(t.HeightM-max(from.HeightM, leg.HeightM)) > 1 {
				r.t.Fatalf("from %v m to %v m, it travelled at %v m", from.HeightM, leg.HeightM, t.HeightM)
			}
		}
	}
	r.do(r.order(intent.Wait, fleet.Values{Seconds: new(0.2)}))
}

func worksItsCamera(r *rig) {
	for _, action := range []intent.Action{intent.RecordStart, intent.RecordStop, intent.Photo} {
		before := len(r.Orders())
		if o := r.send(r.order(action, fleet.Values{})); r.vehicle.Takes(action) {
			r.want(o, fleet.Done, "")
		} else {
			r.want(o, fleet.Rejected, "不支持")
		}
		testenv.Eventually(r.t, "only what it has to be sent", func() bool { return len(r.Orders()) > before == r.vehicle.Takes(action) })
	}
}

// The hold comes during the climb, so a driver that flies in legs still has one to send.
func holdsAndStaysHeld(r *rig) {
	o := r.setOff(110)
	r.stop()
	if r.wantQuiet(); strings.Contains(r.answers(o), "done") {
		r.t.Errorf("a flight that was held was answered %s", r.answers(o))
	}
	r.do(r.trip(near, 30))
}

func reportsARejection(r *rig) {
	r.Fault("reject")
	r.want(r.send(r.trip(far, 30)), fleet.Rejected, "")
	r.Fault("none")
	r.wantAt(near, 30)
}

func neverResendsForALostReply(r *rig) {
	r.Fault("mute")
	o := r.send(r.trip(far, 30))
	time.Sleep(fleet.OrderLife)
	sent := len(r.Orders())
	if time.Sleep(2 * time.Second); len(r.Orders()) > sent || r.answers(o) != "[]" {
		r.t.Errorf("after its life it sent %q, and it was answered %s", r.Orders()[sent:], r.answers(o))
	}
	r.Fault("none")
	r.stop()
}

func yieldsToAPilot(r *rig) {
	r.setOff(110)
	r.Fault("manual")
	r.awaitState(fleet.Manual)
	r.Fault("none")
	r.wantQuiet()
}

func sendsNothingAfterACut(r *rig) {
	r.Cut(true)
	testenv.Eventually(r.t, "silence", func() bool {
		before := len(r.heard())
		time.Sleep(300 * time.Millisecond)
		return len(r.heard()) == before && (r.BrokerURL == "" || !r.fleet.Up("v"))
	})
	sent := len(r.Orders())
	err := r.fleet.Send(r.trip(near, 30))
	if err == nil { // a radio link cannot tell
		time.Sleep(fleet.OrderLife)
	} else if !errors.Is(err, fleet.ErrLinkDown) {
		r.t.Error(err)
	}
	r.Cut(false)
	if r.wantQuiet(); len(r.Orders()) > sent {
		r.t.Errorf("%q arrived late", r.Orders()[sent:])
	}
}

func leavesAFailsafeAlone(r *rig) {
	r.setOff(r.latest().HeightM)
	r.await("some way from home", func(t fleet.Telemetry) bool { return t.Distance(pad) > 400 })
	r.Fault("failsafe")
	r.awaitState(fleet.Failsafe)
	// A robot's emergency stop is not undone by a pause.
	if answers := r.hold(); r.Flies && !strings.Contains(answers, "rejected") {
		r.t.Errorf("the hold was answered %s", answers)
	}
	r.awaitState(fleet.Failsafe)
	r.Fault("none")
	r.awaitStill()
}

func comesHome(r *rig) {
	r.do(r.trip(pad.Moved(200, 300), 100))
	r.want(r.send(r.order(intent.Return, fleet.Values{})), fleet.Accepted, "")
	r.awaitState(fleet.Returning)
	r.stop()
	r.do(r.order(intent.Return, fleet.Values{}))
	if r.wantAt(pad, 0); r.latest().State != fleet.Ground {
		r.t.Errorf("it is %s", r.latest().State)
	}
}

func TestAWatchedVehicleIsNeverWrittenTo(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{peer.JSON, peer.Dock, peer.PX4TCP} {
		t.Run(kind, func(t *testing.T) {
			r := newRig(t, kind, ", watch: true")
			for _, o := range []fleet.Order{r.trip(near, 30), r.order(intent.Hold, fleet.Values{})} {
				if err := r.fleet.Send(o); !errors.Is(err, fleet.ErrLinkDown) {
					t.Errorf("%s gave %v", o.Action, err)
				}
			}
			if r.wantAt(pad, 0); len(r.Orders()) > 0 {
				t.Errorf("it was sent %q", r.Orders())
			}
		})
	}
}
