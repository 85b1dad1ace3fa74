package phrase

import (
	"cmp"
	"math"
	"slices"
	"time"

	"voiced/internal/fleet"
	"voiced/internal/geo"
	"voiced/internal/intent"
	"voiced/internal/numeral"
	"voiced/internal/plan"
)

// ReadBack gives every fact of a proposal: the resolved command, never the transcript.
func (w Wording) ReadBack(p plan.Proposal) (line Line) {
	if p.Change != nil {
		return w.change(*p.Change)
	}
	for _, each := range p.Plans {
		clauses := []Line{{w.vehicle(each.Vehicle.ID)}}
		for rest := each.Steps; len(rest) > 0; {
			said, count := stepClauses(rest[0], each.Vehicle.Flies()), 1
			if rest[0].Leg != nil {
				count = slices.IndexFunc(rest, func(s plan.Step) bool { return s.Leg.Last }) + 1
				said = patternClauses(rest[:count])
			}
			if len(clauses) > 1 {
				said[0] = join("然后", said[0])
			}
			clauses, rest = append(clauses, said...), rest[count:]
		}
		line = append(line, sentence(clauses...)...)
	}
	return append(line, w.Warnings(p.Warnings)...)
}

// AskToConfirm ends a read-back. It is a question, so that no echo of it can confirm.
func AskToConfirm() Line { return Line{"确认吗？"} }

func stepClauses(s plan.Step, flies bool) (clauses []Line) {
	height, distance := join("高度", metres(s.To.HeightM)), Line(nil)
	if s.LengthM() >= 1 {
		distance = join("距离", roughMetres(s.LengthM()))
	}
	switch s.Action {
	case intent.Takeoff:
		clauses = []Line{{"起飞"}, height}
	case intent.Goto:
		switch {
		case !flies:
			clauses = []Line{join("前往", Destination(s)), distance}
		case s.Before == fleet.Ground:
			clauses = []Line{{"起飞"}, join("飞往", Destination(s)), distance, height}
		default:
			clauses = []Line{join("飞往", Destination(s)), distance, height}
		}
	case intent.Move:
		clauses = []Line{join(directionWord(s.Direction), metres(s.DistanceM))}
		if _, relative, _ := s.Direction.Bearing(); relative && s.LengthM() > 0 {
			clauses = append(clauses, Line{"也就是", "向" + compassWord(s.From.Bearing(s.To.Point))})
		}
		if flies {
			clauses = append(clauses, height)
		}
	case intent.SetHeight:
		clauses = []Line{join(heightChange(s), metres(s.To.HeightM))}
	case intent.Return:
		clauses = []Line{{"返航"}, distance}
	case intent.Land:
		if clauses = []Line{{"原地降落"}, {"这里不是起飞点"}}; s.AtHome {
			clauses = []Line{{"在起飞点降落"}}
		}
	case intent.Turn:
		if clauses = []Line{join("右转", amount(s.Degrees, "度"))}; s.Degrees < 0 {
			clauses = []Line{join("左转", amount(-s.Degrees, "度"))}
		}
	case intent.Wait:
		clauses = []Line{join("等待", amount(s.Seconds, "秒"))}
	case intent.SetSpeed: // the speed follows
	default:
		clauses = []Line{{ActionWord(s.Action)}}
	}
	if s.ClimbsOver() {
		clauses = append(clauses, join("途中先升到", metres(s.CruiseM())))
	}
	if s.SpeedMPS != nil {
		clauses = append(clauses, join("速度每秒", metres(*s.SpeedMPS)))
	}
	return clauses
}

// patternClauses words all the legs of one search or orbit.
func patternClauses(legs []plan.Step) (clauses []Line) {
	first, lengthM, length := legs[0], 0.0, time.Duration(0)
	lanes := 0
	for _, leg := range legs {
		if lengthM, length = lengthM+leg.LengthM(), length+leg.Duration(); leg.IsLane() {
			lanes++
		}
	}
	if first.Before == fleet.Ground {
		clauses = []Line{{"起飞"}}
	}
	switch {
	case first.Leg.Of == intent.Orbit:
		clauses = append(clauses, Line{"环绕", cmp.Or(first.Place, "当前位置"), "一圈"})
	case lanes < len(first.Leg.Search.Lanes):
		clauses = append(clauses, Line{"继续搜索", first.Place})
	default:
		clauses = append(clauses, Line{"搜索", first.Place})
	}
	if first.Leg.RadiusM > 0 {
		clauses = append(clauses, join("半径", metres(first.Leg.RadiusM)))
	}
	if clauses = append(clauses, join("高度", metres(first.To.HeightM))); lanes > 0 {
		clauses = append(clauses, append(amount(float64(lanes), ""), "条航线"))
	}
	if first.LeastCruiseM > first.To.HeightM {
		clauses = append(clauses, join("途中先升到", metres(first.LeastCruiseM)))
	}
	return append(clauses, join("全程", roughMetres(lengthM)), join("约", span(length)))
}

func heightChange(s plan.Step) string {
	switch {
	case s.To.HeightM > s.From.HeightM:
		return "上升到"
	case s.To.HeightM < s.From.HeightM:
		return "下降到"
	}
	return "保持高度"
}

// Destination says where a goto ends.
func Destination(s plan.Step) Line {
	if s.Place == "" {
		return coordinates(s.To.Point)
	}
	if bearing, _, offset := s.Direction.Bearing(); offset && s.Action == intent.Goto {
		return slices.Concat(Line{s.Place, compassWord(bearing) + "侧"}, metres(s.DistanceM))
	}
	return Line{s.Place}
}

func coordinates(p geo.Point) Line {
	degrees := func(value float64, positive, negative string) Line {
		if value < 0 {
			positive = negative
		}
		return join(positive, numeral.Amount(math.Round(math.Abs(value)*1e5)/1e5, ""))
	}
	return slices.Concat(degrees(p.Lat, "北纬", "南纬"), Line{Comma}, degrees(p.Lon, "东经", "西经"))
}

var directionWords = map[intent.Direction]string{
	"north": "向北", "northeast": "向东北", "east": "向东", "southeast": "向东南",
	"south": "向南", "southwest": "向西南", "west": "向西", "northwest": "向西北",
	"forward": "向前", "back": "向后", "left": "向左", "right": "向右", intent.Up: "上升", intent.Down: "下降",
}

func directionWord(d intent.Direction) string { return directionWords[d] }

func compassWord(bearing float64) string {
	return [...]string{"北", "东北", "东", "东南", "南", "西南", "西", "西北"}[int(math.Round(bearing/45))%8]
}

// stepWord names what a step is for.
func stepWord(s plan.Step) string { return ActionWord(cmp.Or(s.PartOf(), s.Action)) }

// ActionWord names an action.
func ActionWord(a intent.Action) string {
	return map[intent.Action]string{
		intent.Takeoff: "起飞", intent.Goto: "移动", intent.Move: "移动", intent.SetHeight: "调整高度", intent.SetSpeed: "调整速度",
		intent.Turn: "转向", intent.Orbit: "环绕", intent.Search: "搜索", intent.Wait: "等待", intent.Hold: "停住",
		intent.Resume: "继续", intent.Return: "返航", intent.Land: "降落",
		intent.Photo: "拍照", intent.RecordStart: "开始录像", intent.RecordStop: "结束录像",
	}[a]
}
