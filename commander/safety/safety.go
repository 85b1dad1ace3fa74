// Package safety checks plans. Each check has a file, does no I/O, and fails when it lacks a value that it needs.
// It serves package commander and is not meant for other programs.
package safety

import (
	"slices"

	"voiced/internal/fleet"
	"voiced/internal/geo"
	"voiced/internal/plan"
	"voiced/internal/site"
)

// World is everything that the checks see.
type World struct {
	Site     *site.Site
	Enabled  bool
	Vehicles map[string]plan.Status
}

// subject is one step under examination.
type subject struct {
	plan.Step
	world   World
	limits  site.Limits
	vehicle site.Vehicle
	status  plan.Status
	// steps are those of the vehicle's plan, up to and including this one.
	steps []plan.Step
	batch []plan.Plan
}

// Check runs every check on every step, and returns all that it finds.
func Check(world World, batch []plan.Plan) (findings []plan.Finding) {
	checks := []func(subject) []plan.Finding{
		enabled, ability, link, telemetryAge, state, ready, noFly, keepIn, ceiling, floor, withinRange, speed, battery, conflict,
	}
	for _, p := range batch {
		for i, step := range p.Steps {
			s := subject{step, world, world.Site.Limits, p.Vehicle, world.Vehicles[p.Vehicle.ID], p.Steps[:i+1], batch}
			for _, check := range checks {
				for _, finding := range check(s) {
					finding.Vehicle = p.Vehicle.ID
					finding.Advisory = finding.Advisory || step.Action.IsRecovery() && !preventsRecovery(finding.Code)
					findings = merge(findings, finding)
				}
			}
		}
	}
	return findings
}

// preventsRecovery lists the only reasons to keep a vehicle from returning or landing.
func preventsRecovery(code plan.Code) bool {
	return code == plan.LinkDown || code == plan.Unsupported || code == plan.Disabled
}

// merge keeps one finding where several steps have the same fault.
func merge(findings []plan.Finding, f plan.Finding) []plan.Finding {
	i := slices.IndexFunc(findings, func(other plan.Finding) bool {
		return other.Code == f.Code && other.Vehicle == f.Vehicle && other.Subject == f.Subject && other.Detail == f.Detail
	})
	if i < 0 {
		return append(findings, f)
	}
	findings[i].Limit, findings[i].Advisory = max(findings[i].Limit, f.Limit), findings[i].Advisory && f.Advisory
	return findings
}

func when(failed bool, finding plan.Finding) []plan.Finding {
	if failed {
		return []plan.Finding{finding}
	}
	return nil
}

// path is the step's ground track, which is only its target when the start is not known.
func (s subject) path() geo.Segment {
	if !s.From.Valid() {
		return geo.Segment{From: s.To.Point, To: s.To.Point}
	}
	return geo.Segment{From: s.From.Point, To: s.To.Point}
}

// underWay reports whether the vehicle can already be in breach of a limit. A parked drone cannot.
func (s subject) underWay() bool {
	return s.From.Valid() && (s.Before != fleet.Ground || !s.vehicle.Flies())
}

func (s subject) descendsInPlace() bool {
	return s.underWay() && s.LengthM() < 1 && s.To.HeightM < s.From.HeightM
}
