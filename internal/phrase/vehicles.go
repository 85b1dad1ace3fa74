package phrase

import (
	"math"
	"slices"
	"time"

	"voiced/internal/fleet"
	"voiced/internal/plan"
	"voiced/internal/site"
)

// Sighting is a vehicle and what is known of it.
type Sighting struct {
	Vehicle site.Vehicle
	plan.Status
}

// Landmark is the vehicle's name and last position.
func (s Sighting) Landmark() Landmark { return Landmark{s.Vehicle.Spoken(), s.Point} }

func (s Sighting) aloft() bool { return s.Vehicle.Flies() && s.State != fleet.Ground }

func outdated(age time.Duration) Line {
	return slices.Concat(Line{"这是"}, span(age), Line{"前的旧数据"})
}

// Caveat says that what was last heard of a vehicle is old, if it is.
func (s Sighting) Caveat() Line {
	if s.Fresh() {
		return nil
	}
	return sentence(Line{s.Vehicle.Spoken(), "没有实时数据"}, outdated(s.Age))
}

// Unheard names vehicles that have never reported.
func (w Wording) Unheard(ids []string) Line {
	if len(ids) == 0 {
		return nil
	}
	return sentence(append(w.someVehicles(ids), "还没有任何数据"))
}

func (s Sighting) height() Line {
	switch {
	case s.aloft():
		return join("高度", metres(math.Round(s.HeightM)))
	case s.Vehicle.Flies():
		return Line{"在地面"}
	}
	return nil
}

// Position says where a vehicle is.
func (w Wording) Position(s Sighting) Line {
	return sentence(slices.Concat(Line{s.Vehicle.Spoken(), "在"}, w.Locate(s.Point, s.Home).words(s.aloft())), s.height())
}

// Height says how high a vehicle is.
func Height(s Sighting) Line {
	if !s.aloft() {
		return sentence(Line{s.Vehicle.Spoken(), "在地面"})
	}
	return sentence(join(s.Vehicle.Spoken(), s.height()))
}

func (s Sighting) charge() Line {
	if s.BatteryPct == nil {
		return Line{"电量未知"}
	}
	return join("电量", percent(*s.BatteryPct))
}

// Battery gives a vehicle's charge and, unless it is nil, how long it can work before it must turn home.
func Battery(s Sighting, spare *time.Duration) Line {
	var left Line
	switch {
	case spare == nil:
	case *spare < time.Minute && s.aloft():
		left = Line{"该返航了"}
	case *spare < time.Minute:
		left = Line{"不够再执行任务"}
	default:
		left = join("还能工作约", span(*spare))
	}
	return sentence(join(s.Vehicle.Spoken(), s.charge()), left)
}

// Extreme opens the answer to 谁最低 or 谁最高.
func Extreme(s Sighting, least bool) Line {
	return Line{map[bool]string{true: "最低的是", false: "最高的是"}[least], s.Vehicle.Spoken(), Period}
}

var stateWords = map[fleet.State]string{
	fleet.Ground: "在地面待命", fleet.Hover: "正在悬停", fleet.Moving: "正在移动", fleet.Returning: "正在返航",
	fleet.Landing: "正在降落", fleet.Manual: "正由飞手操控", fleet.Failsafe: "处于失控保护",
}

// Condition says what a vehicle is doing.
func Condition(s Sighting) Line {
	var height, speed Line
	if s.aloft() {
		height = s.height()
	}
	if s.SpeedMPS != nil && *s.SpeedMPS >= 0.5 {
		speed = join("速度每秒", metres(math.Round(*s.SpeedMPS)))
	}
	if !s.Fresh() {
		return sentence(Line{s.Vehicle.Spoken(), "失去联系"}, Line{"最后一次"}, Line{stateWords[s.State]}, height, s.charge())
	}
	return sentence(Line{s.Vehicle.Spoken(), "在线"}, Line{stateWords[s.State]}, height, speed, s.charge())
}

// Roll groups vehicles by what they are doing.
func (w Wording) Roll(all []Sighting) (line Line) {
	groups := map[string][]string{}
	for _, s := range all {
		words := map[bool]string{true: stateWords[s.State], false: "失去联系"}[s.Fresh()]
		groups[words] = append(groups[words], s.Vehicle.ID)
	}
	line = w.rollGroup(groups, "失去联系")
	for _, state := range []fleet.State{fleet.Failsafe, fleet.Manual, fleet.Returning, fleet.Landing, fleet.Moving, fleet.Hover, fleet.Ground} {
		line = append(line, w.rollGroup(groups, stateWords[state])...)
	}
	return line
}

func (w Wording) rollGroup(groups map[string][]string, words string) Line {
	if len(groups[words]) == 0 {
		return nil
	}
	return sentence(append(w.someVehicles(groups[words]), words))
}

// Idle lists the vehicles that could be given work.
func (w Wording) Idle(ids []string) Line {
	if len(ids) == 0 {
		return sentence(Line{"现在没有空闲的设备"})
	}
	return sentence(join("空闲的有", w.someVehicles(ids)))
}

// Reach says whether a vehicle could make a step and get home.
func (w Wording) Reach(id string, step plan.Step, refusals []plan.Finding) Line {
	if len(refusals) > 0 {
		return w.reasons("去不了", refusals)
	}
	return sentence(Line{w.vehicle(id), "能到", step.Place, "并返回"}, join("单程", about(step.LengthM())), join("约", span(step.Duration())))
}

// Return says whether a vehicle's charge would get it home.
func Return(s Sighting, neededPct float64) Line {
	verdict := map[bool]string{true: "回得来", false: "电量不够返航"}[*s.BatteryPct >= neededPct]
	return sentence(Line{s.Vehicle.Spoken(), verdict}, s.charge(), join("返航需要", percent(math.Ceil(neededPct))))
}
