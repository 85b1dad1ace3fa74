package commander

import (
	"encoding/json"

	"voiced/internal/intent"
	"voiced/internal/plan"
	"voiced/store"
)

// recover makes every command that was open when voiced stopped unknown. It sends nothing, but a late reply still corrects it.
func (c *core) recover(entries []store.Entry) {
	for _, entry := range entries {
		u := c.units[entry.Vehicle]
		if u == nil { // no longer in the site, so there is only the journal to put right
			u = &unit{core: c}
			u.vehicle.ID = entry.Vehicle
		}
		o := &order{unit: u, id: entry.ID, step: journalledStep(entry), status: entry.Status, answered: entry.Status == store.Accepted}
		o.phase = released
		u.follow(o)
		o.giveUp(plan.Restart)
	}
}

func journalledStep(entry store.Entry) plan.Step {
	var details plan.Details
	_ = json.Unmarshal(entry.Details, &details) // without them, the step only has no target
	return details.Step(intent.Action(entry.Action))
}
