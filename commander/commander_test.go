package commander

import (
	"errors"
	"math"
	"slices"
	"testing"
	"time"

	"voiced/internal/fleet"
	"voiced/internal/geo"
	"voiced/internal/site"
	"voiced/internal/testenv"
)

func TestAConfirmedCommandIsJournalledSentOnceAndFollowed(t *testing.T) {
	withRig(t, func(r *rig) {
		r.propose("派一号无人机去化工厂")
		r.wait(20 * time.Second)
		r.wantWire("")
		r.confirm()
		if again := r.confirm(); again.Objection != NothingWaiting {
			t.Errorf("a second confirmation gave %+v", again)
		}
		o := r.last()
		if (geo.Point{Lat: *o.Lat, Lon: *o.Lon}) != r.place("化工厂") || *o.HeightM != 30 || o.ExpiresAt.Sub(o.IssuedAt) != 3*time.Second {
			t.Errorf("sent %+v", o)
		}
		r.wantJournal("goto sent")
		r.arrive(o)
		r.wait(time.Hour)
		r.wantWire("uav-1 goto")
		r.wantReports("accepted, done")
		r.wantJournal("goto done")
	})
}

func TestMovesGoOutAbsoluteAndExpireByTheVehiclesClock(t *testing.T) {
	withRig(t, func(r *rig) {
		clock := time.Date(1999, 1, 1, 0, 0, 0, 0, time.UTC)
		r.states["uav-1"].Clock = clock
		r.hover("uav-1", 50)
		o := r.command("一号机向右飞一百米") // it faces east
		if off := home.Moved(180, 100).Distance(geo.Point{Lat: *o.Lat, Lon: *o.Lon}); o.Action != "goto" || off > 0.01 || *o.HeightM != 50 {
			t.Errorf("sent %+v, %v m off", o, off)
		}
		if life := o.ExpiresAt.Sub(clock).Seconds(); math.Abs(life-3) > 0.01 {
			t.Errorf("it expires in %v s", life)
		}
	})
}

func TestAConfirmationBindsOnlyToWhatWasHeardBeforeItBegan(t *testing.T) {
	withRig(t, func(r *rig) {
		r.propose("二号机起飞")
		early := time.Now()
		id := r.Propose(r.request("一号机起飞")).Proposal.ID
		r.ReadBackBegins(id)
		r.ReadBackEnds(id)
		objections := []Objection{r.confirm().Objection}
		r.Delivered(id)
		for _, k := range []Confirmation{{Began: early}, {Began: time.Now(), Named: []string{"uav-2"}}, {Began: time.Now(), NeedsName: true}} {
			objections = append(objections, r.Confirm(k).Objection)
		}
		if !slices.Equal(objections, []Objection{NotYetHeard, NotYetHeard, WrongVehicle, NameNeeded}) {
			t.Errorf("objections %v", objections)
		}
		r.wantWire("")
		r.Confirm(Confirmation{Began: time.Now(), NeedsName: true, Named: []string{"uav-1"}})
		r.wantWire("uav-1 takeoff")
	})
}

func TestWhatEndsAProposal(t *testing.T) {
	for name, c := range map[string]struct {
		happen           func(r *rig)
		refusals, report string
	}{
		"time":        {func(r *rig) { r.wait(30 * time.Second) }, "expired", "lapsed expired"},
		"cancel":      {func(r *rig) { r.Cancel("cancelled") }, "", ""},
		"a refusal":   {func(r *rig) { r.propose("二号机去变电站") }, "", ""},
		"a reload":    {func(r *rig) { testenv.Check(r.t, r.Reload(r.site)) }, "expired", "lapsed expired"},
		"the battery": {func(r *rig) { r.states["uav-1"].BatteryPct = new(20.0); r.wait(time.Second) }, "battery", "lapsed battery"},
		"the battery, just now": {func(r *rig) {
			r.states["uav-1"].BatteryPct = new(20.0)
			r.Telemetry("uav-1", *r.states["uav-1"])
		}, "battery", ""},
		"drift": {func(r *rig) { r.states["uav-1"].Point = home.Moved(0, 8); r.wait(time.Second) }, "state", "lapsed state"},
		"a brief cut": {func(r *rig) {
			r.locked(func() { r.down = true })
			r.LinkChanged()
			r.locked(func() { r.down = false })
		}, "link_down", "lapsed link_down"},
	} {
		t.Run(name, func(t *testing.T) {
			withRig(t, func(r *rig) {
				r.hover("uav-1", 50)
				r.propose("一号机向北飞五百米")
				c.happen(r)
				r.expect("refusals", codes(r.confirm().Refusals), c.refusals)
				r.wantReports(c.report)
				r.wantWire("")
			})
		})
	}
}

func TestTheTimeToConfirmRunsFromTheEndOfTheReadBack(t *testing.T) {
	withRig(t, func(r *rig) {
		id := r.Propose(r.request("一号机起飞")).Proposal.ID
		r.wait(20 * time.Second)
		r.Delivered(id)
		r.ReadBackEnds(id)
		r.wait(29 * time.Second)
		r.confirm()
		r.wantWire("uav-1 takeoff")
	})
}

func TestCommandsBeforeTheReadBackExtendIt(t *testing.T) {
	withRig(t, func(r *rig) {
		first := r.Propose(r.request("一号机起飞")).Proposal.ID
		if r.command("二号机起飞"); r.ReadBackBegins(first) {
			t.Error("the first read-back is still wanted")
		}
		r.wantWire("uav-1 takeoff, uav-2 takeoff")
	})
}

func TestOneRefusedPartRefusesAllButReturnsAndLandings(t *testing.T) {
	withRig(t, func(r *rig) {
		r.hover("uav-3", 50)
		r.command("一号机起飞，二号机去变电站，三号机返航，机器狗降落")
		r.wantWire("uav-3 return")
	})
}

func TestCameraNeedsNoConfirmationAndDisturbsNothing(t *testing.T) {
	withRig(t, func(r *rig) {
		o := r.command("一号机去北门然后返航")
		r.propose("一号机拍照")
		r.answer(r.last(), fleet.Accepted, fleet.Done)
		r.arrive(o)
		r.wantWire("uav-1 goto, uav-1 photo, uav-1 return")
	})
}

func TestOutcomes(t *testing.T) {
	state := func(r *rig, s fleet.State) { r.states["uav-1"].State = s; r.wait(0) }
	for name, c := range map[string]struct {
		happen           func(r *rig, o fleet.Order)
		reports, journal string
	}{
		"rejected": {func(r *rig, o fleet.Order) { r.answer(o, fleet.Rejected) }, "rejected, sequence_ended", "goto rejected"},
		"failed":   {func(r *rig, o fleet.Order) { r.answer(o, fleet.Accepted, fleet.Failed) }, "accepted, failed, sequence_ended", "goto failed"},
		"no reply": {func(*rig, fleet.Order) {}, "unknown no_reply, sequence_ended", "goto unknown"},
		"another's reply": {func(r *rig, o fleet.Order) { o.Vehicle = "uav-2"; r.answer(o, fleet.Accepted) },
			"unknown no_reply, sequence_ended", "goto unknown"},
		"a late reply": {func(r *rig, o fleet.Order) { r.wait(time.Minute); r.arrive(o) },
			"unknown no_reply, sequence_ended, accepted, done", "goto done"},
		"no end": {func(r *rig, o fleet.Order) { r.answer(o, fleet.Accepted, fleet.Accepted) }, "accepted, unknown overdue, sequence_ended", "goto unknown"},
		"done, but not there": {func(r *rig, o fleet.Order) { r.answer(o, fleet.Accepted, fleet.Done) },
			"accepted, unknown telemetry_disagrees, sequence_ended", "goto unknown"},
		"silence": {func(r *rig, o fleet.Order) { r.answer(o, fleet.Accepted); delete(r.states, "uav-1") },
			"accepted, sequence_ended link_lost, unknown link_lost", "goto unknown"},
		"failsafe": {func(r *rig, o fleet.Order) { r.answer(o, fleet.Accepted); state(r, fleet.Failsafe); r.arrive(o) },
			"accepted, failed failsafe, sequence_ended", "goto failed"},
		"a pilot": {func(r *rig, o fleet.Order) { r.answer(o, fleet.Accepted); state(r, fleet.Manual); r.arrive(o) },
			"accepted, failed pilot_took_over, sequence_ended", "goto failed"},
		"a check on the next step": {func(r *rig, o fleet.Order) { r.states["uav-1"].BatteryPct = new(21.0); r.arrive(o) },
			"accepted, done, sequence_ended battery", "goto done"},
		"a restart": {func(r *rig, o fleet.Order) { r.answer(o, fleet.Accepted); r.Close(); r.start(true) }, "accepted, unknown restart", "goto unknown"},
		"a reply after a restart": {func(r *rig, o fleet.Order) { r.Close(); r.start(true); r.arrive(o) },
			"unknown restart, accepted, done", "goto done"},
	} {
		t.Run(name, func(t *testing.T) {
			withRig(t, func(r *rig) {
				c.happen(r, r.command("一号机去北门然后去学校"))
				r.wait(10 * time.Minute)
				r.wantReports(c.reports)
				r.wantJournal(c.journal)
				r.wantWire("uav-1 goto")
			})
		})
	}
}

func TestASequenceWaitsForBothReplyAndTelemetry(t *testing.T) {
	withRig(t, func(r *rig) {
		r.answer(r.command("一号机起飞然后向北飞一百米然后降落"), fleet.Accepted, fleet.Done)
		r.wait(time.Second)
		r.wantWire("uav-1 takeoff")
		r.hover("uav-1", 30)
		r.wantWire("uav-1 takeoff, uav-1 goto")
		r.arrive(r.last())
		r.wantJournal("takeoff done, goto done, land sent")
	})
}

func TestANewerCommandEndsASequence(t *testing.T) {
	withRig(t, func(r *rig) {
		r.hover("uav-1", 50)
		old := r.command("一号机去北门然后去学校")
		r.answer(old, fleet.Accepted)
		newer := r.command("一号机去西门")
		r.answer(old, fleet.Failed)
		r.arrive(newer)
		r.wantReports("accepted, sequence_ended superseded, accepted, done")
		r.wantJournal("goto cancelled, goto done")
	})
}

func TestAnUnnamedHoldGoesToAllThatMayBeMoving(t *testing.T) {
	withRig(t, func(r *rig) {
		r.states["uav-2"].State, r.states["uav-3"].State = fleet.Manual, fleet.Failsafe
		r.states["uav-7"].State = fleet.Moving
		delete(r.states, "uav-12")
		r.wait(4 * time.Second)
		r.command("一号机起飞") // its telemetry still says ground
		r.Hold(nil, "停")
		r.wait(0)
		r.wantWire("uav-1 takeoff, uav-1 hold, uav-12 hold, uav-7 hold")
	})
}

func TestAHoldRepeatsUnderOneIDUntilAnsweredEvenWhenDisabled(t *testing.T) {
	withRig(t, func(r *rig) {
		r.Close()
		r.start(false)
		r.hover("uav-1", 50)
		r.states["uav-2"].State = fleet.Moving
		r.Hold([]string{"uav-1"}, "停")
		r.wait(time.Second)
		r.answer(r.last(), fleet.Accepted)
		r.Hold([]string{"uav-2"}, "停")
		r.wait(time.Minute)
		count := map[string]int{}
		for _, o := range r.wire {
			if count[o.Vehicle]++; !o.ExpiresAt.IsZero() {
				t.Error("a hold expires")
			}
		}
		if count["uav-1"] != 3 || count["uav-2"] != 13 {
			t.Errorf("sent %v times", count)
		}
		r.wantWire("uav-1 hold, uav-2 hold")
		r.wantReports("done, not_stopped no_reply")
		r.wantJournal("hold done, hold unknown")
	})
}

func TestAVehicleThatAnswersButFliesOnHasNotStopped(t *testing.T) {
	withRig(t, func(r *rig) {
		r.states["uav-1"].State = fleet.Moving
		r.wait(0)
		r.Hold(nil, "停")
		r.wait(0)
		r.answer(r.last(), fleet.Accepted, fleet.Done)
		r.wait(6 * time.Second)
		r.wantReports("not_stopped telemetry_disagrees")
	})
}

func TestAHoldPassesAStalledDiskAndVoidsWhatCameBefore(t *testing.T) {
	withRig(t, func(r *rig) {
		r.hover("uav-1", 50)
		r.propose("一号机去北门")
		begun, hang, confirmed := r.request("二号机起飞"), make(chan struct{}), make(chan Result)
		r.locked(func() { r.diskHang = hang })
		go func() { confirmed <- r.Confirm(Confirmation{Began: time.Now()}) }()
		r.wait(time.Millisecond)
		r.Hold(nil, "停")
		r.wait(0)
		r.wantWire("uav-1 hold")
		r.expect("the confirmation", codes((<-confirmed).Refusals), "expired")
		r.expect("the earlier command", codes(r.Propose(begun).Refusals), "expired")
		close(hang)
		r.wait(time.Second)
		r.wantWire("uav-1 hold")
		r.wantJournal("goto cancelled, hold sent")
	})
}

func TestResumeProposesTheInterruptedWork(t *testing.T) {
	withRig(t, func(r *rig) {
		r.hover("uav-1", 50)
		first := r.command("一号机向北飞两百米然后返航")
		r.answer(first, fleet.Accepted)
		r.states["uav-1"].Point = home.Moved(0, 80)
		r.Hold(nil, "停")
		r.wait(0)
		r.answer(r.last(), fleet.Accepted)
		r.wantJournal("goto cancelled, hold done")
		again := r.command("一号机继续")
		if *again.Lat != *first.Lat || again.ID == first.ID {
			t.Errorf("resumed %+v after %+v", again, first)
		}
		r.arrive(again)
		r.wantWire("uav-1 goto, uav-1 hold, uav-1 goto, uav-1 return")
	})
}

func TestWithoutAJournalOnlyReturnAndLandGoOut(t *testing.T) {
	for name, spoil := range map[string]func(r *rig){
		"full":    func(r *rig) { r.diskErr = errors.New("no space left") },
		"stalled": func(r *rig) { r.diskHang = make(chan struct{}) },
	} {
		t.Run(name, func(t *testing.T) {
			withRig(t, func(r *rig) {
				r.hover("uav-1", 50)
				r.locked(func() { spoil(r) })
				r.propose("一号机去北门")
				r.expect("refusals", codes(r.confirm().Refusals), "journal")
				r.propose("一号机返航")
				r.expect("warnings", codes(r.confirm().Warnings), "journal")
				if r.diskHang != nil {
					close(r.diskHang)
				}
				r.wait(time.Second)
				r.wantWire("uav-1 return")
			})
		})
	}
}

func TestAReloadRechecksFlightsUnderWay(t *testing.T) {
	withRig(t, func(r *rig) {
		r.hover("uav-1", 50)
		r.answer(r.command("一号机去A区"), fleet.Accepted)
		without, closed := *r.site, *r.site
		without.Vehicles = r.site.Vehicles[1:]
		testenv.WantError(t, r.Reload(&without), "uav-1")
		testenv.Check(t, r.Reload(r.site))
		r.wantReports("accepted")
		closed.Zones = slices.Clone(closed.Zones)
		closed.Zones[1].Kind = site.NoFly
		testenv.Check(t, r.Reload(&closed))
		r.wait(0)
		r.wantReports("endangered no_fly")
		r.wantWire("uav-1 goto, uav-1 hold")
	})
}
