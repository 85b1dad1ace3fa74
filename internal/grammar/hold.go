package grammar

import (
	"slices"

	"voiced/internal/intent"
	"voiced/internal/site"
)

// findHold looks for a hold in a sentence that is not understood as a whole.
func (m *matcher) findHold() (intent.Meaning, bool) {
	var (
		named           []string
		found, everyone bool
	)
	for at := 0; at < len(m.letters); at++ {
		var holds []match
		if m.pausedAt(at) {
			holds = m.from("hold_opening", at)
		}
		if len(holds) == 0 && !m.continuesNumeral(at) && !m.exact.endsAt("not_before_hold", at) {
			holds = m.from("hold_anywhere", at)
		}
		if len(holds) == 0 {
			continue
		}
		best := slices.MinFunc(holds, func(a, b match) int { return a.cost - b.cost })
		r := m.read(best)
		r.endClause()
		vehicles, _ := r.meaning().Holds()
		named, found, everyone = append(named, vehicles...), true, everyone || len(vehicles) == 0
		at = best.end - 1
	}
	vehicles := m.site.VehicleIDs(func(v site.Vehicle) bool { return !everyone && slices.Contains(named, v.ID) })
	return intent.Meaning{
		Route: intent.RouteCommand, By: intent.ByGrammar, Outcome: intent.OutcomeCommand,
		Commands: []intent.Command{{Action: intent.Hold, Vehicles: vehicles}},
	}, found
}

// endsAt reports whether a short rule matches the words just before a position, with no pause between.
func (m *matcher) endsAt(name string, at int) bool {
	const longest = 6
	for start := max(0, at-longest); start < at && !m.pausedAt(at); start++ {
		if slices.ContainsFunc(m.from(name, start), func(found match) bool { return found.end == at }) {
			return true
		}
	}
	return false
}
