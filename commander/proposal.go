package commander

import (
	"slices"
	"strings"
	"time"

	"voiced/commander/safety"
	"voiced/internal/intent"
	"voiced/internal/plan"
	"voiced/store"
)

// longestReadBack bounds the life of a proposal whose read-back never ends.
const longestReadBack = time.Minute

// proposal is the one that waits.
type proposal struct {
	plan.Proposal
	text        string
	readBegun   bool
	deliveredAt time.Time
	lapsesAt    time.Time
}

func (c *core) propose(r Request) (result Result) {
	if r.Began.Before(c.heldAt) {
		return Result{Refusals: []plan.Finding{{Code: plan.Expired, Detail: plan.Held}}}
	}
	if old := c.proposal; old != nil && old.Change == nil && !old.readBegun && !r.Amends {
		r.Commands, r.Text = slices.Concat(old.Commands, r.Commands), old.text+"；"+r.Text
		c.endProposal("extended")
	}
	result.Replaced = c.cancel("replaced")

	plans, findings := c.draw(c.world(), r.Commands)
	refusals, _ := splitFindings(findings)
	if result.Refusals = refusals; len(refusals) > 0 {
		c.recordRefusal(r.Text, refusals)
		result.Refused, plans = plans, survivors(plans, refusals)
		_, findings = c.recheck(c.world(), plans)
	}
	if len(plans) == 0 {
		return result
	}
	if !slices.ContainsFunc(plans, func(p plan.Plan) bool { return !p.Only(intent.Action.IsCamera) }) {
		result.launched = c.launch(plans, origin{text: r.Text})
		return result
	}
	_, warnings := splitFindings(findings)
	result.Proposal = c.await(plan.Proposal{Plans: plans, Warnings: warnings, Commands: commandsFor(plans, r.Commands)}, r.Text)
	return result
}

// await makes p the proposal that waits, and returns a copy.
func (c *core) await(p plan.Proposal, text string) *plan.Proposal {
	p.ID, p.Remaining = c.newID(), c.confirmTimeout
	c.proposal = &proposal{Proposal: p, text: text, lapsesAt: c.now.Add(longestReadBack + c.confirmTimeout)}
	return &p
}

// draw makes one plan for each vehicle, and checks them together.
func (c *core) draw(world safety.World, commands []intent.Command) (plans []plan.Plan, findings []plan.Finding) {
	var planners []*planner
	for _, command := range commands {
		for _, id := range command.Vehicles {
			u := c.units[id]
			if u == nil || command.Missing() != "" || command.Action == intent.Hold {
				findings = append(findings, plan.Finding{Code: plan.Unsupported, Vehicle: id, Subject: string(command.Action)})
				continue
			}
			i := slices.IndexFunc(planners, func(p *planner) bool { return p.vehicle.ID == id })
			if i < 0 {
				i, planners = len(planners), append(planners, newPlanner(c.site, u, world.Vehicles[id]))
			}
			c.extend(planners[i], command)
		}
	}
	for _, p := range planners {
		if p.commands > maxCommands {
			p.object(plan.Unsupported, plan.TooManySteps)
		}
		if findings = append(findings, p.findings...); len(p.steps) > 0 {
			plans = append(plans, p.plan())
		}
	}
	return plans, append(findings, safety.Check(world, plans)...)
}

func (c *core) extend(p *planner, command intent.Command) {
	id := p.vehicle.ID
	interrupted, own := c.units[id].interrupted, c.unfinishedSearch(func(s plan.Search) bool { return s.Vehicle == id })
	begun := c.unfinishedSearch(func(s plan.Search) bool {
		return s.Place == command.Place && command.Continues && command.RadiusM == nil
	})
	switch p.commands++; {
	case command.Action == intent.Resume && len(interrupted) == 0 && own != nil:
		p.sweep(*own)
	case command.Action == intent.Resume:
		p.resume(interrupted)
	case command.Action != intent.Search && command.Action != intent.Orbit, !p.vehicle.Can(command.Action):
		p.add(command)
	case len(command.Vehicles) > 1:
		p.object(plan.Unsupported, plan.OneVehicle)
	case command.Action == intent.Orbit:
		p.orbit(command)
	case begun != nil:
		begun.HeightM = valueOr(command.HeightM, begun.HeightM)
		p.sweep(*begun)
	default:
		p.search(command, c.newID())
	}
}

// survivors applies the rule that one refused part refuses the whole, while returns and landings stand or fall alone.
func survivors(plans []plan.Plan, refusals []plan.Finding) []plan.Plan {
	recovering := func(vehicle string) bool {
		return slices.ContainsFunc(plans, func(p plan.Plan) bool { return p.Vehicle.ID == vehicle && p.Only(intent.Action.IsRecovery) })
	}
	return slices.DeleteFunc(slices.Clone(plans), func(p plan.Plan) bool {
		return slices.ContainsFunc(refusals, func(f plan.Finding) bool {
			return f.Vehicle == p.Vehicle.ID || !recovering(f.Vehicle) && !recovering(p.Vehicle.ID)
		})
	})
}

// commandsFor leaves out of commands the vehicles that have no plan.
func commandsFor(plans []plan.Plan, commands []intent.Command) (kept []intent.Command) {
	for _, command := range commands {
		command.Vehicles = slices.DeleteFunc(slices.Clone(command.Vehicles), func(id string) bool { return !hasPlan(plans, id) })
		if len(command.Vehicles) > 0 {
			kept = append(kept, command)
		}
	}
	return kept
}

func hasPlan(plans []plan.Plan, vehicle string) bool {
	return slices.ContainsFunc(plans, func(p plan.Plan) bool { return p.Vehicle.ID == vehicle })
}

func (c *core) waiting(id string) *proposal {
	if c.proposal != nil && c.proposal.ID == id {
		return c.proposal
	}
	return nil
}

func (c *core) confirm(k Confirmation) Result {
	c.expireProposal()
	p := c.proposal
	switch {
	case p == nil:
		return Result{Objection: NothingWaiting, Refusals: c.lapse}
	case k.Shown != p.ID && (k.Shown != "" || p.deliveredAt.IsZero() || k.Began.Before(p.deliveredAt)):
		return Result{Objection: NotYetHeard, Proposal: new(p.Proposal)}
	case slices.ContainsFunc(k.Named, func(id string) bool { return !hasPlan(p.Plans, id) }):
		return Result{Objection: WrongVehicle, Proposal: new(p.Proposal)}
	case k.NeedsName && len(k.Named) == 0:
		return Result{Objection: NameNeeded, Proposal: new(p.Proposal)}
	}
	if p.Change != nil {
		c.proposal = nil
		return Result{Confirmed: p.ID, Change: &plan.Confirmed{Change: *p.Change, Proposal: p.ID, Text: p.text, By: k.By}}
	}
	plans, findings := c.recheck(c.world(), p.Plans)
	refusals, _ := splitFindings(findings)
	if c.proposal = nil; len(refusals) > 0 {
		c.recordRefusal(p.text, refusals)
	}
	return Result{Confirmed: p.ID, Refusals: refusals, Refused: plans, launched: c.launch(survivors(plans, refusals), origin{p.ID, p.text, k.By})}
}

// launch starts each plan, and returns its first order.
func (c *core) launch(plans []plan.Plan, from origin) (first []*order) {
	for _, p := range plans {
		o := c.units[p.Vehicle.ID].begin(p, from)
		o.awaited = true
		first = append(first, o)
	}
	return first
}

// cancel ends the waiting proposal, and reports whether there was one.
func (c *core) cancel(reason string) bool {
	waited := c.proposal != nil
	if c.lapse = nil; waited {
		c.endProposal(reason)
	}
	return waited
}

func (c *core) endProposal(reason string) {
	c.record(store.Entry{Type: store.ProposalEntry, Proposal: c.proposal.ID, Reason: reason, Text: c.proposal.text}, nil)
	c.proposal = nil
}

func (c *core) lapseProposal(findings ...plan.Finding) {
	var codes []string
	for _, finding := range findings {
		codes = append(codes, string(finding.Code))
	}
	c.endProposal("lapsed: " + strings.Join(codes, ", "))
	c.lapse = findings
	c.report(plan.Report{Kind: plan.Lapsed, Findings: findings})
}

func (c *core) expireProposal() {
	if c.proposal != nil && !c.now.Before(c.proposal.lapsesAt) {
		expired := plan.Finding{Code: plan.Expired}
		if plans := c.proposal.Plans; len(plans) > 0 {
			expired.Vehicle = plans[0].Vehicle.ID
		}
		c.lapseProposal(expired)
	}
}

// reviewProposal lapses the proposal when its time is up, or a check stops holding.
func (c *core) reviewProposal() {
	if c.expireProposal(); c.proposal == nil {
		return
	}
	_, findings := c.recheck(c.world(), c.proposal.Plans)
	if refusals, _ := splitFindings(findings); len(refusals) > 0 {
		c.lapseProposal(refusals...)
	}
}
