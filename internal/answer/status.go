package answer

import (
	"cmp"
	"slices"
	"time"

	"voiced/internal/alarm"
	"voiced/internal/fleet"
	"voiced/internal/intent"
	"voiced/internal/phrase"
	"voiced/internal/plan"
)

const (
	// usefulCharge is what a vehicle needs, beyond its way home and the reserve, to count as available.
	usefulChargePct = 5
	recentAlarm     = 30 * time.Minute
)

// ranked answers for the one vehicle that has the least or most of something, if that was asked, and else for each.
func (q question) ranked(value func(phrase.Sighting) *float64, words func(phrase.Sighting) phrase.Line) phrase.Line {
	heard, unheard := q.subjects()
	known := slices.DeleteFunc(heard, func(s phrase.Sighting) bool { return value(s) == nil })
	least := q.Has(intent.Least)
	if !least && !q.Has(intent.Most) || len(known) < 2 {
		return q.each(words)
	}
	order := func(a, b phrase.Sighting) int { return cmp.Compare(*value(a), *value(b)) }
	best := slices.MaxFunc(known, order)
	if least {
		best = slices.MinFunc(known, order)
	}
	return slices.Concat(phrase.Extreme(best, least), words(best), best.Caveat(), q.words.Unheard(unheard))
}

func (q question) height() phrase.Line {
	return q.ranked(func(s phrase.Sighting) *float64 {
		if !s.Vehicle.Flies() || s.State == fleet.Ground && q.Has(intent.Least) {
			return nil
		}
		return &s.HeightM
	}, phrase.Height)
}

// chargeToGetHome is false if the battery or home is not known.
func chargeToGetHome(s phrase.Sighting) (float64, bool) {
	if s.BatteryPct == nil || s.Home == nil {
		return 0, false
	}
	return plan.Charge(s.Vehicle, plan.WayHome(s.Vehicle, s.Pose, *s.Home)), true
}

func (q question) spareCharge(s phrase.Sighting) (float64, bool) {
	needed, known := chargeToGetHome(s)
	if !known {
		return 0, false
	}
	return *s.BatteryPct - needed - q.Site.Limits.ReservePct, true
}

func (q question) battery() phrase.Line {
	return q.ranked(func(s phrase.Sighting) *float64 { return s.BatteryPct }, func(s phrase.Sighting) phrase.Line {
		spare, known := q.spareCharge(s)
		if !known || len(q.named()) != 1 {
			return phrase.Battery(s, nil)
		}
		return phrase.Battery(s, new(time.Duration(spare/100*s.Vehicle.EnduranceMin*float64(time.Minute))))
	})
}

// try plans a flight that is not going to be made. Other traffic will have moved on, so it does not count.
func (q question) try(s phrase.Sighting) (step plan.Step, refusals []plan.Finding) {
	plans, findings := q.Fleet.Try(intent.Command{Action: intent.Goto, Vehicles: []string{s.Vehicle.ID}, Place: q.Places[0]})
	if len(plans) > 0 {
		step = plans[0].Steps[0]
	}
	return step, slices.DeleteFunc(findings, func(f plan.Finding) bool { return f.Code == plan.Conflict })
}

func (q question) canReach() phrase.Line {
	return q.each(func(s phrase.Sighting) phrase.Line {
		if len(q.places()) > 0 {
			step, refusals := q.try(s)
			return q.words.Reach(s.Vehicle.ID, step, refusals)
		}
		if needed, known := chargeToGetHome(s); known {
			return phrase.Return(s, needed)
		}
		return append(phrase.Battery(s, nil), phrase.Split(phrase.CannotEstimate)...)
	})
}

func (q question) status() phrase.Line {
	heard, unheard := q.subjects()
	if len(heard) <= 2 {
		return q.each(phrase.Condition)
	}
	return append(q.words.Roll(heard), q.words.Unheard(unheard)...)
}

func (q question) available() phrase.Line {
	heard, _ := q.subjects()
	var idle []string
	for _, s := range heard {
		if spare, known := q.spareCharge(s); known && !s.Vehicle.Watch && !s.Foreign && s.Unready == "" && spare >= usefulChargePct && s.Fresh() && s.LinkUp && s.State.Still() && len(s.Route) == 0 {
			idle = append(idle, s.Vehicle.ID)
		}
	}
	return q.words.Idle(idle)
}

func (q question) alerts() phrase.Line {
	concerns := func(a alarm.Alarm) bool { return len(q.named()) == 0 || slices.Contains(q.named(), a.Vehicle) }
	active := slices.DeleteFunc(q.Alarms.Active(), func(a alarm.Alarm) bool { return !concerns(a) && a.Kind != alarm.Link })
	line := q.words.Alarms(active)
	if latest, at := q.Alarms.Latest(); len(active) == 0 && q.now.Sub(at) < recentAlarm && concerns(latest) {
		line = append(line, q.words.PastAlarm(latest, q.now.Sub(at))...)
	}
	if _, unheard := q.subjects(); len(q.named()) > 0 {
		line = append(line, q.words.Unheard(unheard)...)
	}
	return line
}
