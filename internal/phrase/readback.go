package phrase

import (
	"math"
	"slices"

	"voiced/internal/fleet"
	"voiced/internal/intent"
	"voiced/internal/numeral"
	"voiced/internal/plan"
)

// ReadBack gives every fact of a proposal: the resolved command, never the transcript.
func (w Wording) ReadBack(p plan.Proposal) (line Line) {
	for _, each := range p.Plans {
		clauses := []Line{{w.vehicle(each.Vehicle.ID)}}
		for i, step := range each.Steps {
			said := stepClauses(step, each.Vehicle.Flies())
			if i > 0 {
				said[0] = join("然后", said[0])
			}
			clauses = append(clauses, said...)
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
			clauses = []Line{join("前往", destination(s)), distance}
		case s.Before == fleet.Ground:
			clauses = []Line{{"起飞"}, join("飞往", destination(s)), distance, height}
		default:
			clauses = []Line{join("飞往", destination(s)), distance, height}
		}
	case intent.Move:
		clauses = []Line{join(directionWord(s.Direction), metres(s.DistanceM))}
		if _, relative, _ := s.Direction.Bearing(); relative && s.LengthM() > 0 {
			clauses = append(clauses, Line{"也就是", directionWord(compassPoint(s.From.Bearing(s.To.Point)))})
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
		clauses = []Line{{actionWord(s.Action)}}
	}
	if s.SpeedMPS != nil {
		clauses = append(clauses, join("速度每秒", metres(*s.SpeedMPS)))
	}
	return clauses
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

func destination(s plan.Step) Line {
	if s.Place != "" {
		return Line{s.Place}
	}
	degrees := func(value float64, positive, negative string) Line {
		if value < 0 {
			positive = negative
		}
		return join(positive, numeral.Amount(math.Round(math.Abs(value)*1e5)/1e5, ""))
	}
	return slices.Concat(degrees(s.To.Lat, "北纬", "南纬"), Line{Comma}, degrees(s.To.Lon, "东经", "西经"))
}

var directionWords = map[intent.Direction]string{
	"north": "向北", "northeast": "向东北", "east": "向东", "southeast": "向东南",
	"south": "向南", "southwest": "向西南", "west": "向西", "northwest": "向西北",
	"forward": "向前", "back": "向后", "left": "向左", "right": "向右", intent.Up: "上升", intent.Down: "下降",
}

func directionWord(d intent.Direction) string { return directionWords[d] }

func compassPoint(bearing float64) intent.Direction {
	for direction := range directionWords {
		if own, relative, horizontal := direction.Bearing(); horizontal && !relative && own == math.Mod(math.Round(bearing/45)*45, 360) {
			return direction
		}
	}
	return ""
}

func actionWord(a intent.Action) string {
	return map[intent.Action]string{
		intent.Takeoff: "起飞", intent.Goto: "移动", intent.Move: "移动", intent.SetHeight: "调整高度", intent.SetSpeed: "调整速度",
		intent.Turn: "转向", intent.Orbit: "环绕", intent.Search: "搜索", intent.Wait: "等待", intent.Hold: "停住",
		intent.Resume: "继续", intent.Return: "返航", intent.Land: "降落",
		intent.Photo: "拍照", intent.RecordStart: "开始录像", intent.RecordStop: "结束录像",
	}[a]
}
