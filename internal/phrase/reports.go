package phrase

import (
	"cmp"
	"slices"

	"voiced/internal/intent"
	"voiced/internal/plan"
)

var causeWords = map[plan.Cause]string{
	plan.NoReply: "没有应答", plan.Overdue: "超时未完成", plan.LinkLost: "失去联系", plan.Mismatch: "位置或状态与应答不符",
	plan.Failsafe: "进入失控保护", plan.Pilot: "已由飞手接管", plan.Restart: "系统重启过",
}

// CauseWords words a cause for the written report. A vehicle's own reason stays as it is.
func CauseWords(cause plan.Cause) string {
	if cause == plan.Superseded {
		return "被后来的指令取代"
	}
	return cmp.Or(causeWords[cause], string(cause))
}

// Report words news from the commander.
func (w Wording) Report(r plan.Report) Line {
	say := func(parts ...string) Line { return w.about(r.Vehicles, parts...) }
	why := Split(r.Reason)
	if text, ok := causeWords[r.Cause]; ok {
		why = Line{text}
	}
	why = withoutEnd(why[:min(len(why), 3)])
	switch r.Kind {
	case plan.Accepted:
		return sentence(say("已接受"))
	case plan.Done:
		return sentence(say(doneWords(r.Step)...))
	case plan.Rejected:
		return sentence(say("拒绝", stepWord(r.Step)), why)
	case plan.Failed:
		return sentence(say("未能完成", stepWord(r.Step)), why)
	case plan.Unknown:
		return sentence(say(stepWord(r.Step), "结果不明"), why)
	case plan.NotStopped:
		return sentence(Line{"注意"}, say("可能没有停住"), why)
	case plan.SequenceEnded:
		ended := say("后续步骤已取消")
		if r.Step.PartOf() == intent.Search {
			ended = say("搜索已中断")
		}
		return slices.Concat(sentence(ended, why), w.reasons("原因是", r.Findings))
	case plan.Lapsed:
		return w.Lapsed(r.Findings)
	case plan.Endangered:
		if r.Step.Action == intent.Hold {
			return append(w.Warnings(r.Findings), sentence(say("已被叫住"))...)
		}
		return w.Warnings(r.Findings)
	default:
		return w.Warnings([]plan.Finding{{Code: plan.Journal}})
	}
}

// Lapsed says why the proposal ended by itself.
func (w Wording) Lapsed(findings []plan.Finding) Line { return w.reasons("指令已作废", findings) }

func doneWords(s plan.Step) Line {
	if s.Leg != nil && !s.Leg.Last {
		return Line{"已到位"}
	}
	switch cmp.Or(s.PartOf(), s.Action) {
	case intent.Search:
		return Line{"已搜完", s.Place}
	case intent.Orbit:
		return Line{"已绕完一圈"}
	case intent.Goto, intent.Move:
		if s.Place != "" {
			return join("已到达", Destination(s))
		}
		return Line{"已到位"}
	case intent.Takeoff, intent.SetHeight:
		return join("已到达", Line{"高度"}, metres(s.To.HeightM))
	case intent.Return:
		return Line{"已回到起飞点"}
	case intent.Wait:
		return Line{"等待结束"}
	default:
		return Line{"已" + ActionWord(s.Action)}
	}
}

// Sent says that commands have gone out.
func (w Wording) Sent(vehicles []string) Line {
	if len(vehicles) == 0 {
		return nil
	}
	return sentence(join("已发给", w.vehicles(vehicles)))
}

// Holding says which vehicles have been told to hold, or cannot be reached.
func (w Wording) Holding(vehicles []string, cutOff, refusals []plan.Finding) (line Line) {
	var reached, unreached []string
	for _, id := range vehicles {
		if slices.ContainsFunc(cutOff, func(f plan.Finding) bool { return f.Vehicle == id }) {
			unreached = append(unreached, id)
		} else {
			reached = append(reached, id)
		}
	}
	switch {
	case len(vehicles)+len(refusals) == 0:
		return Split(nothingToHold)
	case len(reached) > 0 && len(unreached) > 0:
		line = sentence(Line{"注意"}, w.about(unreached, "通信中断"), Line{"叫不住"}, Line{"正在重试"})
	case len(unreached) > 0:
		line = Split(holdUnsent)
	}
	if len(reached) > 0 {
		line = append(line, sentence(join("正在叫住", w.vehicles(reached)))...)
	}
	return append(line, w.Refusal(refusals)...)
}

// ConfirmByName explains how to confirm through the open microphone.
func (w Wording) ConfirmByName(p plan.Proposal) Line {
	if len(p.Plans) == 0 {
		return sentence(Line{"请按住通话键"}, Line{"再说一遍"})
	}
	return sentence(Line{"请按住通话键"}, Line{"或者带上编号再说一遍"}, w.about([]string{p.Plans[0].Vehicle.ID}, "还在等待"))
}
