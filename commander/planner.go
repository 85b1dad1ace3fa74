package commander

import (
	"cmp"
	"math"
	"slices"

	"voiced/internal/fleet"
	"voiced/internal/geo"
	"voiced/internal/intent"
	"voiced/internal/plan"
	"voiced/internal/site"
)

const (
	maxCommands = 10
	// A hovering drone wanders less than this.
	driftM, driftHeightM = 5, 3
	// An order is done, and a landing is at home, within this.
	arrivedM, arrivedHeightM = fleet.ArrivedM, fleet.ArrivedHeightM
)

// planner follows one vehicle through its commands, to give each step its start and target.
type planner struct {
	site    *site.Site
	vehicle site.Vehicle
	home    *geo.Point

	pose      fleet.Pose
	state     fleet.State
	heading   *float64
	cruiseMPS float64
	returnM   float64

	commands int
	steps    []plan.Step
	findings []plan.Finding
}

func newPlanner(s *site.Site, u *unit, status plan.Status) *planner {
	p := &planner{
		site: s, vehicle: u.vehicle, home: status.Home,
		pose: status.Pose, state: startingState(status), heading: status.HeadingDeg, cruiseMPS: cmp.Or(u.cruiseMPS, u.vehicle.SpeedMPS),
		returnM: valueOr(status.ReturnHeightM, 0),
	}
	p.pose.HeightM = math.Round(p.pose.HeightM)
	if p.state == fleet.Ground || !u.vehicle.Flies() {
		p.pose.HeightM = 0
	}
	return p
}

// startingState counts a vehicle as moving from the moment it is told to, before its telemetry shows it.
func startingState(status plan.Status) fleet.State {
	if status.State == fleet.Hover && slices.ContainsFunc(status.Route, plan.Step.Travels) {
		return fleet.Moving
	}
	return status.State
}

func (p *planner) object(code plan.Code, detail plan.Detail) {
	p.findings = append(p.findings, plan.Finding{Code: code, Vehicle: p.vehicle.ID, Detail: detail})
}

func valueOr(spoken *float64, otherwise float64) float64 { return *cmp.Or(spoken, &otherwise) }

func (p *planner) add(c intent.Command) {
	step := plan.Step{
		Action: c.Action, To: p.pose, Place: c.Place, Direction: c.Direction, SpeedMPS: c.SpeedMPS,
		DistanceM: valueOr(c.DistanceM, 0), Degrees: valueOr(c.Degrees, 0), Seconds: valueOr(c.Seconds, 0),
	}
	limits := p.site.Limits
	switch c.Action {
	case intent.Takeoff:
		step.To.HeightM = valueOr(c.HeightM, min(max(limits.DefaultHeightM, limits.FloorM), limits.CeilingM))
	case intent.SetHeight:
		step.To.HeightM = valueOr(c.HeightM, 0)
	case intent.Goto:
		place, named := p.site.Place(c.Place)
		if step.To.Point = place.Point; !named {
			step.To.Point = geo.Point{Lat: valueOr(c.Lat, 0), Lon: valueOr(c.Lon, 0)}
		}
		if bearing, _, offset := c.Direction.Bearing(); offset {
			step.To.Point = step.To.Moved(bearing, step.DistanceM)
		}
		step.To.HeightM = valueOr(c.HeightM, p.usualHeight(place))
	case intent.Move:
		step.To = p.moved(c.Direction, step.DistanceM)
	case intent.Turn:
		if p.heading != nil {
			p.heading = new(math.Mod(*p.heading+step.Degrees+720, 360))
			step.HeadingDeg = p.heading
		}
	case intent.SetSpeed:
		p.cruiseMPS = min(valueOr(c.SpeedMPS, 0), p.vehicle.SpeedMPS)
	default:
	}
	p.take(step)
}

// usualHeight lifts a drone that is near the ground, and leaves one alone whose height was chosen.
func (p *planner) usualHeight(to site.Place) float64 {
	const nearGroundM = 10
	height, limits := p.pose.HeightM, p.site.Limits
	switch {
	case !p.vehicle.Flies():
		return height
	case height < nearGroundM:
		height = max(height, limits.DefaultHeightM)
	}
	return min(max(height, limits.FloorM, to.MinHeightM), limits.CeilingM)
}

func (p *planner) moved(direction intent.Direction, distanceM float64) fleet.Pose {
	to := p.pose
	bearing, relative, horizontal := direction.Bearing()
	switch {
	case direction == intent.Up:
		to.HeightM += distanceM
	case direction == intent.Down:
		to.HeightM -= distanceM
	case !to.Valid():
	case relative && p.heading == nil:
		p.object(plan.State, plan.NoHeading)
	case relative:
		to.Point = to.Moved(bearing+*p.heading, distanceM)
	case horizontal:
		to.Point = to.Moved(bearing, distanceM)
	}
	return to
}

// take appends a step whose target is already fixed, starting from wherever the vehicle will be.
func (p *planner) take(step plan.Step) {
	step.From, step.Before = p.pose, p.state
	step.CruiseMPS = min(valueOr(step.SpeedMPS, p.cruiseMPS), p.vehicle.SpeedMPS)
	if step.Action.IsRecovery() || !step.Travels() {
		step.To = p.pose
	}
	if step.Action == intent.Return && p.home != nil {
		step.To.Point = *p.home
	}
	if step.Action.IsRecovery() && p.vehicle.Flies() {
		step.To.HeightM = 0
		step.AtHome = p.home != nil && step.To.Valid() && p.home.Distance(step.To.Point) <= arrivedM
	}
	p.fixHeights(&step)
	if step.Action == intent.Goto && step.LengthM() > arrivedM {
		p.heading = new(step.From.Bearing(step.To.Point))
	}
	if step.Travels() {
		p.pose, p.state = step.To, fleet.Hover
		if step.Action.IsRecovery() || !p.vehicle.Flies() {
			p.state = fleet.Ground
		}
	}
	p.steps = append(p.steps, step)
}

// fixHeights notes the heights that the vehicle chooses for itself.
func (p *planner) fixHeights(step *plan.Step) {
	switch {
	case !step.Travels() || step.Action == intent.Land:
	case step.Action == intent.Return:
		step.LeastCruiseM = p.returnM
	default:
		if step.LeastCruiseM = p.vehicle.LeastCruiseM(); p.state == fleet.Ground {
			p.returnM = cmp.Or(p.vehicle.TakeoffReturnM(p.site.Limits), p.returnM)
		}
	}
	step.ReturnM = p.returnM
}

// resume plans interrupted work afresh, towards the targets that it had.
func (p *planner) resume(interrupted []plan.Step) {
	if len(interrupted) == 0 {
		p.object(plan.State, plan.NoWork)
	}
	for i, step := range interrupted {
		switch {
		case i > 0:
		case step.IsLane():
			p.rejoin(step)
		case step.Action == intent.Move:
			step.Action, step.Direction, step.DistanceM = intent.Goto, "", 0
		case step.Action == intent.Takeoff && p.state != fleet.Ground:
			step.Action = intent.SetHeight
		case step.Action == intent.Turn && step.HeadingDeg != nil && p.heading != nil:
			step.Degrees = math.Round(math.Remainder(*step.HeadingDeg-*p.heading, 360))
		}
		p.take(step)
	}
}

// restart moves steps that were read back to where the vehicle now is. It objects if that changes what they mean.
func (p *planner) restart(steps []plan.Step) {
	for _, step := range steps {
		fromHere := step.Action == intent.Move || step.Action == intent.SetHeight || step.Action == intent.Takeoff
		moved := step.From.Distance(p.pose.Point) > driftM || math.Abs(step.From.HeightM-p.pose.HeightM) > driftHeightM
		takeoffChanged := step.Action == intent.Goto && p.vehicle.Flies() && (step.Before == fleet.Ground) != (p.state == fleet.Ground)
		if fromHere && moved || takeoffChanged {
			p.object(plan.State, plan.Drifted)
		}
		p.take(step)
	}
}

func (p *planner) plan() plan.Plan { return plan.Plan{Vehicle: p.vehicle, Steps: p.steps} }

// wireForm gives a step as the vehicle gets it.
func wireForm(vehicle site.Vehicle, step plan.Step) (intent.Action, fleet.Values) {
	values := fleet.Values{SpeedMPS: step.SpeedMPS}
	switch step.Action {
	case intent.Goto, intent.Move, intent.SetHeight:
		round := func(degrees float64) *float64 { return new(math.Round(degrees*1e8) / 1e8) }
		values.Lat, values.Lon = round(step.To.Lat), round(step.To.Lon)
		if vehicle.Flies() {
			values.HeightM = &step.To.HeightM
		}
		return intent.Goto, values
	case intent.Takeoff:
		values.HeightM = &step.To.HeightM
	case intent.Turn:
		values.Degrees, values.HeadingDeg = &step.Degrees, step.HeadingDeg
	case intent.Wait:
		values.Seconds = &step.Seconds
	default:
	}
	return step.Action, values
}
