package commander

import (
	"slices"

	"voiced/internal/intent"
	"voiced/internal/plan"
)

// Situation returns a copy of what the commander knows.
func (c *Commander) Situation() (s plan.Situation) {
	c.step(func() {
		s = plan.Situation{Site: c.core.site, Vehicles: c.core.world().Vehicles, Last: map[string]plan.Report{}, Searches: slices.Clone(c.core.searches)}
		for id, u := range c.core.units {
			s.Last[id] = u.last
		}
	})
	return s
}

// Try plans and checks a command, and neither proposes nor records it.
func (c *Commander) Try(command intent.Command) (plans []plan.Plan, findings []plan.Finding) {
	c.step(func() {
		world := c.core.world()
		world.Enabled = true // what a vehicle could do does not depend on who may tell it to
		plans, findings = c.core.draw(world, []intent.Command{command})
	})
	return plans, findings
}
