package commander

import (
	"encoding/json"
	"slices"
	"time"

	"voiced/commander/safety"
	"voiced/internal/fleet"
	"voiced/internal/plan"
	"voiced/internal/site"
	"voiced/store"
)

// core holds the machines: one for the proposal, and one unit for each vehicle.
// It does no I/O and reads no clock. What it wants done collects in out.
type core struct {
	site           *site.Site
	enabled        bool
	confirmTimeout time.Duration
	linkUp         func(vehicle string) bool
	newID          func() string

	now      time.Time
	units    map[string]*unit
	proposal *proposal
	// lapse is why the last proposal ended by itself, for a confirmation that comes too late.
	lapse      []plan.Finding
	heldAt     time.Time
	complained time.Time
	// searches has the latest of each place, the last worked on last.
	searches []plan.Search

	out effects
}

// effects are carried out in this order, so that a hold is on its way before the disk is touched.
type effects struct {
	sends   []*order
	writes  []write
	reports []plan.Report
	abandon []string
}

// write is a new journal entry, or a change to the command with the entry's ID.
type write struct {
	entry  store.Entry
	change *store.Change
	// gate, if set, is the order that may not be sent until this is written.
	gate *order
}

func (c *core) setSite(s *site.Site) {
	units := map[string]*unit{}
	for _, vehicle := range s.Vehicles {
		u := c.units[vehicle.ID]
		if u == nil || u.vehicle.Connection != vehicle.Connection {
			u = &unit{core: c}
		}
		u.vehicle, units[vehicle.ID] = vehicle, u
	}
	c.site, c.units = s, units
}

// each lists the units in the site's order.
func (c *core) each() []*unit {
	units := make([]*unit, len(c.site.Vehicles))
	for i, vehicle := range c.site.Vehicles {
		units[i] = c.units[vehicle.ID]
	}
	return units
}

func (c *core) world() safety.World {
	world := safety.World{Site: c.site, Enabled: c.enabled, Vehicles: map[string]plan.Status{}}
	for id, u := range c.units {
		world.Vehicles[id] = u.status()
	}
	return world
}

// recheck moves plans to where their vehicles now are, and runs the checks again.
func (c *core) recheck(world safety.World, plans []plan.Plan) (current []plan.Plan, findings []plan.Finding) {
	for _, p := range plans {
		planner := newPlanner(c.site, c.units[p.Vehicle.ID], world.Vehicles[p.Vehicle.ID])
		planner.restart(p.Steps)
		current, findings = append(current, planner.plan()), append(findings, planner.findings...)
	}
	return current, append(findings, safety.Check(world, current)...)
}

func splitFindings(findings []plan.Finding) (refusals, warnings []plan.Finding) {
	for _, finding := range findings {
		if finding.Advisory {
			warnings = append(warnings, finding)
		} else {
			refusals = append(refusals, finding)
		}
	}
	return refusals, warnings
}

func (c *core) tick() {
	for _, u := range c.each() {
		u.tick()
	}
	c.reviewProposal()
}

func (c *core) record(entry store.Entry, details any) {
	entry.Time = c.now
	if details != nil {
		entry.Details, _ = json.Marshal(details) // plain values, all finite
	}
	c.out.writes = append(c.out.writes, write{entry: entry})
}

func (c *core) recordRefusal(text string, findings []plan.Finding) {
	c.record(store.Entry{Type: store.RefusalEntry, Vehicle: findings[0].Vehicle, Reason: string(findings[0].Code), Text: text}, findings)
}

// journalled takes the result of a write.
func (c *core) journalled(w write, err error) {
	const complaintInterval = time.Minute
	switch {
	case w.gate != nil:
		w.gate.journalled(err == nil)
	case err != nil && (c.complained.IsZero() || c.now.Sub(c.complained) > complaintInterval):
		c.complained = c.now
		c.report(plan.Report{Kind: plan.Unrecorded})
	}
}

// report joins the same news of several vehicles into one.
func (c *core) report(r plan.Report) {
	for _, id := range r.Vehicles {
		if u := c.units[id]; u != nil {
			u.last = r
		}
	}
	for i, other := range c.out.reports {
		plain := r.Findings == nil && other.Findings == nil && r.Reason == "" && other.Reason == "" && r.Kind != plan.Done
		if plain && other.Kind == r.Kind && other.Cause == r.Cause && other.Step.Action == r.Step.Action && other.Step.PartOf() == r.Step.PartOf() {
			for _, vehicle := range r.Vehicles {
				if !slices.Contains(other.Vehicles, vehicle) {
					c.out.reports[i].Vehicles = append(c.out.reports[i].Vehicles, vehicle)
				}
			}
			return
		}
	}
	c.out.reports = append(c.out.reports, r)
}

func (c *core) telemetry(vehicle string, t fleet.Telemetry) {
	if u := c.units[vehicle]; u != nil {
		u.hear(t)
	}
}

func (c *core) reply(vehicle string, r fleet.Reply) {
	if u := c.units[vehicle]; u != nil {
		if i := slices.IndexFunc(u.orders, func(o *order) bool { return o.id == r.ID }); i >= 0 {
			u.orders[i].answer(r)
		}
	}
}
