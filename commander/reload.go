package commander

import (
	"fmt"
	"slices"

	"voiced/commander/safety"
	"voiced/internal/intent"
	"voiced/internal/plan"
	"voiced/internal/site"
)

// reload takes a new site. A vehicle whose path the new site forbids is held, unless it is already coming in.
func (c *core) reload(s *site.Site) error {
	for _, u := range c.each() {
		next, kept := s.Vehicle(u.vehicle.ID)
		busy := len(u.status().Route) > 0 || slices.ContainsFunc(u.orders, func(o *order) bool { return !o.lost() })
		switch {
		case busy && !kept:
			return fmt.Errorf("the new site lacks %s, which is carrying out a command", u.vehicle.ID)
		case busy && next.Connection != u.vehicle.Connection:
			return fmt.Errorf("the new site changes how %s is reached, while it is carrying out a command", u.vehicle.ID)
		}
	}
	if c.proposal != nil {
		c.lapseProposal(plan.Finding{Code: plan.Expired, Detail: plan.Reloaded})
	}
	c.setSite(s)
	world := c.world()
	for _, u := range c.each() {
		status := world.Vehicles[u.vehicle.ID]
		route := slices.Clone(status.Route)
		if len(route) == 0 {
			continue
		}
		route[0].Before = status.State
		findings := slices.DeleteFunc(safety.Check(world, []plan.Plan{{Vehicle: u.vehicle, Steps: route}}), func(f plan.Finding) bool {
			return !slices.Contains([]plan.Code{plan.NoFly, plan.KeepIn, plan.Ceiling, plan.Floor, plan.Range}, f.Code) || f.Detail == plan.NotKnown && f.Advisory
		})
		if len(findings) == 0 {
			continue
		}
		report := plan.Report{Kind: plan.Endangered, Vehicles: []string{u.vehicle.ID}, Findings: findings}
		refusals, _ := splitFindings(findings)
		if len(refusals) > 0 {
			report.Step.Action = intent.Hold
		}
		if c.report(report); len(refusals) > 0 {
			c.hold([]string{u.vehicle.ID}, "")
		}
	}
	return nil
}
