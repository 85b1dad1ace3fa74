package mixed

import (
	"slices"
	"strings"
	"testing"
	"time"

	"voiced/internal/fleet"
	"voiced/internal/intent"
	"voiced/internal/site"
	"voiced/internal/testenv"
	"voiced/internal/testenv/peer"
)

func (r *rig) takeOff(heightM float64) fleet.Order {
	return r.order(intent.Takeoff, fleet.Values{HeightM: &heightM})
}

func TestMAVLinkOverItsOtherLinks(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{peer.CopterSerial, peer.PX4MQTT, peer.PX4UDPOut} {
		t.Run(kind, func(t *testing.T) {
			r := newRig(t, kind, "")
			r.do(r.takeOff(10))
			o := r.trip(far, 10)
			o.SpeedMPS = new(4.5)
			r.send(o)
			r.await("the speed", func(t fleet.Telemetry) bool { return *t.SpeedMPS > 4.4 && *t.SpeedMPS < 4.6 })
			r.stop()
			at := r.latest().Point
			r.do(r.order(intent.Land, fleet.Values{}))
			r.wantAt(at, 0)
		})
	}
}

func TestArduCopterThatWillNotArm(t *testing.T) {
	r := newRig(t, peer.CopterUDP, "")
	r.Fault("nofix")
	r.await("the lost fix", func(t fleet.Telemetry) bool { return t.Unready != "" })
	r.Fault("reject")
	o := r.send(r.takeOff(10))
	testenv.Eventually(t, "the reason", func() bool { return strings.Contains(r.answers(o), "无法解锁，罗盘有问题") })

	r.Fault("deaf400")
	o = r.send(r.takeOff(10))
	r.want(o, fleet.Unanswered, "")
	if r.Fault("none"); r.count("400 ") != 2 || r.count("22 ") != 0 {
		t.Errorf("arming was repeated, or the take-off went on: %q", r.Orders())
	}
}

func TestALegIsNotSentOnceContactHasBeenLost(t *testing.T) {
	r := newRig(t, peer.CopterUDP, "")
	o := r.setOff(100)
	r.Cut(true)
	time.Sleep(4 * time.Second)
	r.Cut(false)
	r.want(o, fleet.Failed, "中途失去联系")
	r.wantAt(pad, 100)
}

func TestAReturnThatVoicedDidNotAskForIsSomeoneElses(t *testing.T) {
	r := newRig(t, peer.CopterUDP, "")
	r.setOff(10)
	r.await("some way", func(t fleet.Telemetry) bool { return t.Distance(pad) > 100 })
	r.Fault("rtl")
	r.awaitState(fleet.Manual)
}

func TestUnknownAutopilotsAreSentNothing(t *testing.T) {
	t.Parallel()
	for _, identity := range []string{"plane", "generic"} {
		t.Run(identity, func(t *testing.T) {
			r := newRig(t, peer.CopterUDP, "")
			r.Fault(identity)
			r.await("the autopilot", func(t fleet.Telemetry) bool { return t.Foreign })
			for _, o := range []fleet.Order{r.takeOff(10), r.order(intent.Return, fleet.Values{}), r.order(intent.Hold, fleet.Values{})} {
				r.want(r.send(o), fleet.Rejected, "飞控不受支持")
			}
			if r.awaitStill(); len(r.Orders()) > 0 {
				t.Errorf("it was sent %q", r.Orders())
			}
		})
	}
}

func TestADockWithoutDRCHoldsByItsState(t *testing.T) {
	r := newRig(t, peer.Dock, "")
	r.vehicle.DRC.Address = ""
	r.fleet.Serve([]site.Vehicle{r.vehicle})
	r.Fault("rain")
	r.await("the rain", func(t fleet.Telemetry) bool { return strings.Contains(t.Unready, "大雨") })
	r.Fault("none")

	r.want(r.send(r.trip(far, 30)), fleet.Accepted, "")
	if answers := r.hold(); !strings.Contains(answers, "rejected 起飞已在准备") {
		t.Errorf("a hold that cannot stop the preparation was answered %s", answers)
	}
	r.awaitState(fleet.Hover)
	r.want(r.send(r.order(intent.Land, fleet.Values{})), fleet.Rejected, "不支持")
	r.stop() // with nothing to stop

	r.Fault("wayline")
	r.awaitState(fleet.Moving)
	r.stop()
	r.want(r.send(r.order(intent.Return, fleet.Values{})), fleet.Accepted, "")
	r.stop()
	if r.count("flighttask_pause") == 0 || r.count("return_home_cancel") == 0 || r.count("drone_emergency_stop") > 0 {
		t.Errorf("it was sent %q", r.Orders())
	}
}

func TestAnRCAsksItsPilotAndKeepsNoOrder(t *testing.T) {
	r := newRig(t, peer.RC, "")
	r.Fault("unauthorised")
	r.want(r.send(r.takeOff(10)), fleet.Rejected, "还没有控制权")
	testenv.Eventually(t, "the pop-up", func() bool { return r.count("cloud_control_auth_request") == 1 })
	r.Fault("none")
	r.wantQuiet()

	r.Fault("reject")
	r.want(r.send(r.takeOff(10)), fleet.Rejected, "卫星信号弱")
	r.Fault("none")
	r.do(r.trip(near, 10))
	r.wantAt(near, 10)
	r.setOff(10)
	r.do(r.trip(near, 25)) // while it is still flying
	r.do(r.order(intent.Land, fleet.Values{}))
	r.wantAt(near, 0)
}

func TestARobotNeverResumesAnOldOrder(t *testing.T) {
	r := newRig(t, peer.AGV, "")
	r.setOff(0)
	r.do(r.trip(near, 0)) // while it is still driving
	// The map's x axis points 30° north of east, which is the bearing of near.
	if orders := r.Orders(); !slices.Equal(orders[1:3], []string{"startPause", "cancelOrder"}) || !strings.Contains(orders[len(orders)-1], `"x":80,"y":0`) {
		t.Errorf("it was sent %q", orders)
	}
	r.setOff(0)
	r.Fault("failsafe")
	r.awaitState(fleet.Failsafe)
	r.Fault("none")
	r.wantQuiet()
}
