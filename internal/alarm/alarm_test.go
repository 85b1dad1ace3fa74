package alarm

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"voiced/internal/fleet"
	"voiced/internal/geo"
	"voiced/internal/intent"
	"voiced/internal/plan"
	"voiced/internal/site"
	"voiced/internal/testenv"
)

type scene struct {
	*Watcher
	plan.Situation
	t    *testing.T
	now  time.Time
	told []string
}

func newScene(t *testing.T) *scene {
	s := &scene{Situation: testenv.Parked(testenv.Site(t)), t: t, now: time.Unix(1e9, 0)}
	s.Watcher = NewWatcher(func(a Alarm) {
		s.told = append(s.told, fmt.Sprint(map[bool]string{true: "-"}[a.Cleared], a.Kind, map[bool]string{true: "(known)"}[a.Known]))
	})
	return s
}

// after changes the first drone, lets time pass, and compares what was told meanwhile.
func (s *scene) after(length time.Duration, change func(*plan.Status), want string) {
	s.t.Helper()
	testenv.Alter(s.Situation, "uav-1", change)
	for end := s.now.Add(length); s.now.Before(end); s.now = s.now.Add(250 * time.Millisecond) {
		s.Observe(s.Situation, s.now)
	}
	if got := strings.Join(s.told, " "); got != want {
		s.t.Errorf("told %q, want %q", got, want)
	}
	s.told = nil
}

func charge(pct float64) func(*plan.Status)    { return func(s *plan.Status) { s.BatteryPct = &pct } }
func aged(d time.Duration) func(*plan.Status)  { return func(s *plan.Status) { s.Age = d } }
func state(now fleet.State) func(*plan.Status) { return func(s *plan.Status) { s.State = now } }
func at(p geo.Point) func(*plan.Status)        { return func(s *plan.Status) { s.Point = p } }

func TestTheBatteryAlarmCountsTheWayHomeAndIsGivenOnce(t *testing.T) {
	s := newScene(t)
	s.after(time.Minute, charge(15), "") // parked
	testenv.Hover(s.Situation, "uav-1", s.Site.Places[0].Moved(270, 3000), 60)
	s.after(time.Minute, charge(39), "") // the way home takes 18.3
	s.after(time.Minute, charge(38), "turn_home")
	s.after(time.Minute, charge(40), "")
	s.after(time.Minute, charge(37), "")
	s.after(time.Minute, charge(28), "battery_critical")
	s.after(time.Minute, charge(100), "")
	s.after(time.Minute, state(fleet.Returning), "")
	s.after(time.Minute, charge(38), "")
	s.after(time.Minute, state(fleet.Hover), "turn_home")
}

func TestAFlappingLinkIsNotAnnouncedEachTime(t *testing.T) {
	s := newScene(t)
	s.after(time.Second, aged(5*time.Second), "")
	s.after(time.Minute, aged(7*time.Second), "vehicle_silent")
	s.after(time.Second, aged(0), "-vehicle_silent")
	s.after(time.Second, aged(7*time.Second), "vehicle_silent")
	for range 20 {
		s.after(2*time.Second, aged(0), "")
		s.after(time.Second, aged(7*time.Second), "")
	}
	s.after(time.Minute, aged(0), "-vehicle_silent")
}

func TestALostBrokerIsOneAlarmAndNotOneForEachVehicle(t *testing.T) {
	s := newScene(t)
	s.Set(Link, true, s.now)
	s.after(time.Minute, func(v *plan.Status) { v.LinkUp, v.Age = false, time.Minute }, "link_down")
	s.Set(Link, false, s.now)
	s.after(5*time.Second, func(v *plan.Status) { v.LinkUp = true }, "-link_down")
	s.after(5*time.Second, aged(time.Minute), "vehicle_silent")
}

func TestTheMostUrgentComesFirst(t *testing.T) {
	s := newScene(t)
	testenv.Hover(s.Situation, "uav-1", s.Site.Places[0].Point, 130)
	testenv.Alter(s.Situation, "uav-12", state(fleet.Failsafe))
	s.after(time.Minute, state(fleet.Manual), "failsafe above_ceiling pilot_took_over")
}

func TestWhatTheCommanderHasJustSaidIsNotSaidAgain(t *testing.T) {
	s := newScene(t)
	s.Reported(plan.Report{Kind: plan.Failed, Cause: plan.Pilot, Vehicles: []string{"uav-1"}}, s.now)
	s.after(time.Minute, state(fleet.Manual), "pilot_took_over(known)")
	s.after(time.Minute, state(fleet.Hover), "-pilot_took_over")
}

func TestNearingAZone(t *testing.T) {
	s := newScene(t)
	centre := s.Site.Places[0].Moved(270, 1000)
	s.Site = s.Site.With(site.Change{Kind: intent.ChangeNoFly, Name: "甲", Point: centre, RadiusM: 100})
	testenv.Hover(s.Situation, "uav-1", centre.Moved(90, 140), 50)
	s.after(time.Minute, aged(0), "")
	s.after(time.Minute, at(centre.Moved(90, 125)), "near_no_fly")
	s.after(time.Minute, at(centre.Moved(90, 140)), "")
	s.after(time.Minute, at(centre.Moved(90, 125)), "")
	s.after(time.Minute, at(centre), "in_no_fly")
	s.after(time.Minute, at(centre.Moved(90, 110)), "")
	s.after(10*time.Minute, at(centre.Moved(90, 200)), "-in_no_fly")
	s.after(time.Second, func(v *plan.Status) { v.State, v.HeadingDeg, v.SpeedMPS = fleet.Moving, new(270.0), new(12.0) }, "near_no_fly")
}

func TestLeavingTheKeepInZone(t *testing.T) {
	s := newScene(t)
	base := s.Site.Places[0].Point
	s.Site.Zones = []site.Zone{{Name: "作业区", Kind: site.KeepIn, Area: geo.Circle(base, 500)}}
	testenv.Hover(s.Situation, "uav-1", base, 50)
	s.after(time.Minute, aged(0), "")
	s.after(time.Minute, at(base.Moved(0, 480)), "near_keep_in_edge")
	s.after(time.Minute, at(base.Moved(0, 520)), "outside_keep_in")
	s.after(time.Minute, at(base), "-outside_keep_in")
}
