package commander

import (
	"math"
	"slices"
	"testing"
	"time"

	"voiced/internal/fleet"
	"voiced/internal/geo"
	"voiced/internal/intent"
	"voiced/internal/plan"
	"voiced/internal/site"
	"voiced/internal/testenv"
)

func target(o fleet.Order) geo.Point { return geo.Point{Lat: *o.Lat, Lon: *o.Lon} }

func (r *rig) flyLegs(count int) {
	for range count {
		r.arrive(r.last())
	}
}

func (r *rig) wantSearched(want int) {
	r.t.Helper()
	if searches := r.Situation().Searches; len(searches) != 1 || searches[0].Done != want {
		r.t.Errorf("searches %+v, want %d lanes done", searches, want)
	}
}

func TestASearchFliesEveryLaneUnderOneConfirmation(t *testing.T) {
	withRig(t, func(r *rig) {
		r.command("一号机搜索A区，高度八十")
		r.flyLegs(14)
		area, _ := r.site.Area("A区")
		for _, o := range r.wire {
			if o.Action != intent.Goto || *o.HeightM != 80 || !area.Near(target(o), 0.1) {
				t.Errorf("sent %+v", o)
			}
		}
		if r.wantSearched(7); len(r.wire) != 14 || !r.Situation().Searches[0].Finished() {
			t.Errorf("%d legs were sent", len(r.wire))
		}
		r.wantReports("accepted, done")
		r.expect("resume", codes(r.propose("一号机继续").Refusals), "state")
	})
}

func TestPatternsThatCannotBeFlownAreRefused(t *testing.T) {
	withRig(t, func(r *rig) {
		for text, want := range map[string]string{
			"一号机搜索变电站": "no_fly", "一号机绕二号桥飞，半径五百米": "no_fly", "一号机搜索A区，高度一百五": "ceiling", "机器狗搜索A区": "unsupported",
			"一二三号机搜索A区": "unsupported", "一号机搜索学校周围三公里，高度十米": "unsupported", "一号机绕水库飞，半径三米": "unsupported",
		} {
			result := r.propose(text)
			if r.expect(text, codes(result.Refusals), want); result.Proposal != nil {
				t.Errorf("%s was proposed", text)
			}
		}
	})
}

func TestASearchGoesOnAfterAHold(t *testing.T) {
	withRig(t, func(r *rig) {
		r.command("一号机搜索A区，高度八十")
		r.flyLegs(3)
		lane := r.last()
		r.Hold(nil, "停")
		r.wait(0)
		r.answer(r.last(), fleet.Accepted)
		r.wait(time.Second)
		r.wantSearched(1)
		if resumed := r.command("一号机继续"); target(resumed) != target(lane) {
			t.Errorf("it went to %v, and not on to %v", target(resumed), target(lane))
		}
		r.flyLegs(11)
		r.wantSearched(7)
	})
}

func TestALaneThatWasLeftIsFlownAgain(t *testing.T) {
	withRig(t, func(r *rig) {
		start := r.command("一号机搜索A区，高度八十")
		r.flyLegs(1)
		r.Hold(nil, "停")
		r.wait(0)
		r.states["uav-1"].Point = home
		r.answer(r.last(), fleet.Accepted)
		r.wait(time.Second)
		if resumed := r.command("一号机继续"); target(resumed) != target(start) {
			t.Errorf("it went to %v, and not back to %v", target(resumed), target(start))
		}
	})
}

func TestASearchOutlastsABatteryAndARestart(t *testing.T) {
	withRig(t, func(r *rig) {
		drone := r.states["uav-1"]
		*drone.BatteryPct = 36
		r.expect("warnings", codes(r.propose("一号机搜索A区，高度八十").Proposal.Warnings), "battery")
		r.confirm()
		r.flyLegs(3)
		*drone.BatteryPct = 26
		r.flyLegs(1)
		r.wantReports("accepted, sequence_ended battery")
		r.wantSearched(2)
		r.expect("resume", codes(r.propose("一号机继续").Refusals), "battery")

		back := r.command("一号机返航")
		drone.Pose, drone.State, *drone.BatteryPct = fleet.Pose{Point: home}, fleet.Ground, 100
		r.wait(0)
		r.answer(back, fleet.Done)
		r.Close()
		r.start(true)
		r.wantSearched(2)
		if resumed := r.command("一号机继续"); target(resumed).Distance(r.Situation().Searches[0].Lanes[2].From) > 0.1 || *resumed.HeightM != 80 {
			t.Errorf("it went on with %+v", resumed)
		}
		r.flyLegs(10)
		r.wantSearched(7)
	})
}

func TestAnotherDroneCanTakeOverASearch(t *testing.T) {
	withRig(t, func(r *rig) {
		r.command("一号机搜索A区，高度八十")
		r.flyLegs(4)
		r.states["uav-1"].State = fleet.Manual
		r.states["uav-1"].Pose = fleet.Pose{Point: home, HeightM: 5}
		r.wait(0)
		if steps := r.propose("二号机继续搜索A区").Proposal.Plans[0].Steps; len(steps) != 10 {
			t.Errorf("%d legs", len(steps))
		}
		r.command("二号机搜索A区，高度八十")
		r.wantSearched(0)
	})
}

func TestANewZoneHoldsASearchThatWouldEnterIt(t *testing.T) {
	withRig(t, func(r *rig) {
		r.command("一号机搜索A区，高度八十")
		r.flyLegs(1)
		farEnd := r.Situation().Searches[0].Lanes[6].To
		testenv.Check(t, r.Reload(r.site.With(site.Change{Kind: intent.ChangeNoFly, Name: "新区", Point: farEnd, RadiusM: 20})))
		r.wait(0)
		r.wantWire("uav-1 goto, uav-1 goto, uav-1 hold")
		r.expect("resume", codes(r.propose("一号机继续").Refusals), "no_fly")
	})
}

func TestAnOrbitGoesOnceRound(t *testing.T) {
	withRig(t, func(r *rig) {
		first := r.command("一号机绕水库飞一圈，半径八十米")
		r.flyLegs(13)
		if slices.ContainsFunc(r.wire, func(o fleet.Order) bool { return math.Abs(r.place("水库").Distance(target(o))-80) > 0.1 }) ||
			len(r.wire) != 13 || target(first).Distance(target(r.last())) > 0.1 {
			t.Errorf("sent %+v", r.wire)
		}
		r.wantReports("accepted, done")
	})
}

func TestAnOffsetIsMeasuredFromThePlace(t *testing.T) {
	withRig(t, func(r *rig) {
		if o := r.command("一号机去化工厂北侧三百米，高度五十"); target(o).Distance(r.place("化工厂").Moved(0, 300)) > 0.1 || *o.HeightM != 50 {
			t.Errorf("sent %+v", o)
		}
	})
}

func TestTryingACommandLeavesNoTrace(t *testing.T) {
	withRig(t, func(r *rig) {
		waiting := r.propose("二号机起飞").Proposal
		_, findings := r.Try(r.request("一号机去变电站").Commands[0])
		if r.wait(0); len(findings) != 1 || findings[0].Code != plan.NoFly || r.Waiting().ID != waiting.ID || len(testenv.Must(r.journal.After(0, 9))(t)) != 0 {
			t.Errorf("found %v", findings)
		}
	})
}
