package phrase

import (
	"cmp"
	"math"
	"slices"

	"voiced/internal/intent"
	"voiced/internal/plan"
)

// UnderWay says how far a vehicle is from the end of its present step.
func UnderWay(s Sighting) Line {
	step, left := s.Route[0], s.Route[0].Duration()
	doing, rest := Line{"正在", stepWord(step)}, Line(nil)
	switch {
	case step.Leg != nil:
		doing = append(doing, step.Place)
		for _, leg := range s.Route[1 : slices.IndexFunc(s.Route, func(s plan.Step) bool { return s.Leg == nil || s.Leg.Last })+1] {
			left += leg.Duration()
		}
	case step.Action == intent.Goto && step.Place != "":
		doing = join("正在前往", Destination(step))
	}
	if step.Leg == nil && step.LengthM() > atPlaceM {
		rest = join("还有", about(step.LengthM()))
	}
	return sentence(join(s.Vehicle.Spoken(), doing), rest, join("还需约", span(left)))
}

// AtRest says that a vehicle has no work, and how its last ended.
func (w Wording) AtRest(s Sighting, last plan.Report) (line Line) {
	if slices.Contains([]plan.Kind{plan.Done, plan.Failed, plan.Rejected, plan.Unknown, plan.SequenceEnded, plan.NotStopped}, last.Kind) {
		last.Vehicles = []string{s.Vehicle.ID}
		line = w.Report(last)
	}
	return append(line, sentence(Line{s.Vehicle.Spoken(), "现在没有任务"}, Line{stateWords[s.State]})...)
}

// Journey estimates a way that a vehicle has not been sent.
func Journey(step plan.Step) Line {
	return sentence(join("到", Line{step.Place}, about(step.LengthM())), join("需要约", span(step.Duration())))
}

// Searched says how much of a search has been flown.
func Searched(s plan.Search, paused bool) Line {
	lanes := slices.Concat(Line{"共"}, amount(float64(len(s.Lanes)), ""), Line{"条航线"})
	if s.Finished() {
		return sentence(Line{s.Place, "已全部搜完"}, lanes)
	}
	var state Line
	if paused {
		state = Line{"搜索已中断"}
	}
	share := min(math.Round(100*s.Share()), 99)
	return sentence(join(s.Place, join("已搜", percent(share))), lanes, slices.Concat(Line{"完成"}, amount(float64(s.Done), ""), Line{"条"}), state)
}

// NotSearched says that no search has been begun, at a place or anywhere.
func NotSearched(place string) Line {
	return sentence(Line{cmp.Or(place, "现在"), "还没有开始搜索"})
}
