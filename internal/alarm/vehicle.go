package alarm

import (
	"slices"
	"time"

	"voiced/internal/fleet"
	"voiced/internal/geo"
	"voiced/internal/plan"
	"voiced/internal/site"
)

const (
	// silentAfter is a little longer than the commander waits, so that its fuller report comes first.
	silentAfter = 6 * time.Second
	// An alarm that stands needs this much more charge, or twice the distance, to end.
	chargeSlackPct   = 5
	nearM            = 30
	lookAheadSeconds = 10
	heightSlackM     = 3
)

// subject is one vehicle under watch.
type subject struct {
	plan.Status
	vehicle   site.Vehicle
	site      *site.Site
	linkedFor time.Duration
	stands    func(Alarm) bool
}

func (s subject) alarm(kind Kind, zone string) Alarm {
	return Alarm{Kind: kind, Vehicle: s.vehicle.ID, Zone: zone, Parked: s.parked()}
}

// parked counts a ground robot only at home, since elsewhere it still has to get back.
func (s subject) parked() bool {
	return s.State == fleet.Ground && (s.vehicle.Flies() || s.Home == nil || s.Distance(*s.Home) <= fleet.ArrivedM)
}

func (s subject) troubles() (alarms []Alarm) {
	if !s.Heard() {
		return nil
	}
	// Another box speaks for a watched vehicle, but its failsafe concerns everyone in the air.
	if s.vehicle.Watch && s.State == fleet.Failsafe {
		return []Alarm{s.alarm(Failsafe, "")}
	} else if s.vehicle.Watch {
		return nil
	}
	// While the broker is away every vehicle is silent, and that has an alarm of its own.
	if silent := s.alarm(Silent, ""); min(s.Age, s.linkedFor) > silentAfter || s.stands(silent) && !s.Fresh() {
		alarms = append(alarms, silent)
	}
	if kind, overridden := map[fleet.State]Kind{fleet.Failsafe: Failsafe, fleet.Manual: Pilot}[s.State]; overridden {
		alarms = append(alarms, s.alarm(kind, ""))
	}
	if s.parked() {
		return alarms
	}
	over := s.HeightM - s.site.Limits.CeilingM
	if high := s.alarm(TooHigh, ""); s.vehicle.Flies() && (over > heightSlackM || over > 0 && s.stands(high)) {
		alarms = append(alarms, high)
	}
	return slices.Concat(alarms, s.battery(), s.noFly(), s.keepIn())
}

func (s subject) battery() []Alarm {
	if s.BatteryPct == nil {
		return nil
	}
	spare, reserve := *s.BatteryPct, s.site.Limits.ReservePct
	if s.Home != nil {
		spare -= plan.Charge(s.vehicle, plan.WayHome(s.vehicle, s.Pose, *s.Home))
	}
	below := func(kind Kind, levelPct float64, mayBegin bool) (Alarm, bool) {
		a := s.alarm(kind, "")
		a.BatteryPct = *s.BatteryPct
		return a, mayBegin && spare <= levelPct || s.stands(a) && spare <= levelPct+chargeSlackPct
	}
	if a, holds := below(BatteryCritical, reserve/2, s.State != fleet.Landing); holds {
		return []Alarm{a}
	}
	comingIn := s.State == fleet.Returning || s.State == fleet.Landing || s.State == fleet.Failsafe || len(s.Route) > 0 && s.Route[0].Action.IsRecovery()
	if a, holds := below(TurnHome, reserve, !comingIn); holds {
		return []Alarm{a}
	}
	return nil
}

// nears reports whether the vehicle is close to a boundary, or is about to cross it on no path that voiced has checked.
func (s subject) nears(zone site.Zone, a Alarm) bool {
	if s.stands(a) {
		if zone.Near(s.Point, 2*nearM) {
			return true
		}
	} else if zone.Near(s.Point, nearM) {
		return true
	}
	if len(s.Route) > 0 || s.HeadingDeg == nil || s.SpeedMPS == nil || s.State.Still() {
		return false
	}
	return zone.Crossings(geo.Segment{From: s.Point, To: s.Moved(*s.HeadingDeg, *s.SpeedMPS*lookAheadSeconds)}) > 0
}

func (s subject) noFly() (alarms []Alarm) {
	for _, zone := range s.site.Zones {
		switch near := s.alarm(NearZone, zone.Name); {
		case zone.Kind != site.NoFly || !s.vehicle.Flies():
		case zone.Contains(s.Point):
			alarms = append(alarms, s.alarm(InZone, zone.Name))
		case !s.nears(zone, near):
		case s.stands(s.alarm(InZone, zone.Name)): // on its way out, it is not warned of coming near
			alarms = append(alarms, s.alarm(InZone, zone.Name))
		default:
			alarms = append(alarms, near)
		}
	}
	return alarms
}

func (s subject) keepIn() (alarms []Alarm) {
	for _, zone := range s.site.Zones {
		switch edge := s.alarm(NearEdge, ""); {
		case zone.Kind != site.KeepIn:
		case !zone.Contains(s.Point):
			if alarms == nil {
				alarms = []Alarm{s.alarm(Outside, "")}
			}
		case s.vehicle.Flies() && s.nears(zone, edge):
			alarms = []Alarm{edge}
		default:
			return nil
		}
	}
	return alarms
}
