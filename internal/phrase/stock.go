package phrase

import (
	"maps"
	"slices"
	"time"

	"voiced/internal/alarm"
	"voiced/internal/fleet"
	"voiced/internal/geo"
	"voiced/internal/intent"
	"voiced/internal/ledger"
	"voiced/internal/plan"
	"voiced/internal/site"
)

// maxStockedNames keeps a large gazetteer from taking hours to synthesise. The rest are made when first said.
const maxStockedNames = 300

// Stock lists the parts worth synthesising ahead of need, the most needed first.
// It words one of everything, so that it cannot fall behind the wording.
func (w Wording) Stock() (parts []string) {
	ids := w.Site.VehicleIDs(func(site.Vehicle) bool { return true })
	lines := []Line{
		w.vehicles(ids[:min(len(ids), maxStockedNames)]), AskToConfirm(), w.stockReadBack(intent.Goto), w.stockReadBack(intent.Return),
		w.Sent(ids[:1]), w.Holding(ids[:1], nil, nil), w.stockReports(intent.Hold), w.stockReports(intent.Goto), stockNumbers(10, 120, 10, "米"),
	}
	for _, place := range w.stockPlaces() {
		lines = append(lines, Line{place.Name})
	}
	lines = append(lines, stockNumbers(100, 9900, 100, "米"), stockNumbers(110, 9910, 100, "米"), fixedReplies())
	for _, action := range intent.Actions() {
		lines = append(lines, w.stockReadBack(action), w.stockReports(action))
	}
	for _, zone := range w.Site.Zones[:min(len(w.Site.Zones), maxStockedNames)] {
		lines = append(lines, Line{zone.Name})
	}
	lines = append(lines, w.stockFindings(), slices.Sorted(maps.Values(directionWords)), slices.Sorted(maps.Values(causeWords)),
		w.ConfirmByName(plan.Proposal{Plans: []plan.Plan{{Vehicle: w.Site.Vehicles[0]}}}),
		stockNumbers(0, 119, 1, "米"), stockNumbers(0, 100, 5, ""), stockNumbers(0.1, 9.9, 1.1, ""), stockNumbers(0, 10, 1, ""),
		Line{"二", "二米"}, stockNumbers(5, 360, 5, "度"), stockNumbers(5, 120, 5, "秒"), w.stockPatterns(), w.stockChanges(), w.stockAlarms(), w.stockAnswers())
	seen := map[string]bool{Comma: true, Period: true, Beat: true, "": true}
	for _, part := range slices.Concat(lines...) {
		if !seen[part] {
			seen[part], parts = true, append(parts, part)
		}
	}
	return parts
}

func stockNumbers(from, to, step float64, unit string) (line Line) {
	for value := from; value <= to; value += step {
		line = append(line, amount(value, unit)...)
	}
	return line
}

func stockSteps(action intent.Action) []plan.Step {
	here := fleet.Pose{Point: geo.Point{Lat: 30, Lon: 100}, HeightM: 30}
	to := func(heightM float64) fleet.Pose { return fleet.Pose{Point: here.Moved(0, 100), HeightM: heightM} }
	step := plan.Step{Action: action, From: here, To: to(30), Before: fleet.Ground, Direction: "forward", DistanceM: 10, Degrees: 90, Seconds: 10, SpeedMPS: new(10.0)}
	higher, lower := step, step
	higher.To, higher.Degrees, higher.AtHome, higher.Place = to(50), -90, true, Comma
	lower.To, lower.LeastCruiseM = to(10), 40
	return []plan.Step{higher, step, lower}
}

func (w Wording) stockReadBack(action intent.Action) Line {
	plans := []plan.Plan{{Vehicle: w.Site.Vehicles[0], Steps: stockSteps(action)}, {Vehicle: w.Site.Vehicles[0], Steps: stockSteps(action)}}
	plans[0].Vehicle.Kind, plans[1].Vehicle.Kind = site.Drone, site.Dog
	return w.ReadBack(plan.Proposal{Plans: plans})
}

func (w Wording) stockReports(action intent.Action) (line Line) {
	for _, kind := range []plan.Kind{
		plan.Accepted, plan.Done, plan.NotStopped, plan.Rejected, plan.Failed, plan.Unknown, plan.SequenceEnded, plan.Lapsed, plan.Endangered, plan.Unrecorded,
	} {
		for _, step := range stockSteps(action) {
			line = append(line, w.Report(plan.Report{Kind: kind, Step: step, Findings: []plan.Finding{{Code: plan.Expired}}})...)
		}
	}
	return line
}

func (w Wording) stockFindings() Line {
	findings := []plan.Finding{{Code: plan.NoFly, Detail: plan.OnPath}, {Code: plan.Ceiling, Detail: plan.ReturnHeight}, {Code: plan.Battery, Limit: 200}}
	for _, code := range []plan.Code{plan.NoFly, plan.KeepIn, plan.Ceiling, plan.Floor, plan.Range, plan.Speed, plan.Battery, plan.Conflict, plan.Unsupported} {
		findings = append(findings, plan.Finding{Code: code})
	}
	return append(w.Refusal(findings), slices.Sorted(maps.Values(fixedFindings))...)
}

// stockPlaces puts the newest first, since one that has just been marked is about to be used.
func (w Wording) stockPlaces() []site.Place {
	filed := len(w.Site.AsFiled().Places)
	places := slices.Concat(w.Site.Places[filed:], w.Site.Destinations())
	return places[:min(len(places), maxStockedNames)]
}

func (w Wording) stockPatterns() (line Line) {
	step, search := stockSteps(intent.Goto)[1], plan.Search{Lanes: make([]geo.Segment, 1)}
	for _, leg := range []plan.Leg{{Of: intent.Orbit, RadiusM: 10}, {Of: intent.Search, Search: &search, Lane: 1}, {Of: intent.Search, Search: &search}} {
		step.Leg, leg.Last = &leg, true
		line = slices.Concat(line, slices.Concat(patternClauses([]plan.Step{step})...), doneWords(step))
	}
	for bearing := 0.0; bearing < 360; bearing += 45 {
		line = append(line, compassWord(bearing), compassWord(bearing)+"侧")
	}
	return slices.Concat(line, span(time.Minute), stockNumbers(1, 30, 1, ""))
}

func (w Wording) stockChanges() (line Line) {
	for _, c := range []site.Change{
		{Kind: intent.ChangeCeiling}, {Kind: intent.ChangeCeiling, Remove: true}, {Kind: intent.ChangeNoFly}, {Kind: intent.ChangeNoFly, Remove: true},
	} {
		line = append(line, w.change(c)...)
	}
	return slices.Concat(line, Line{"限高放宽到", "现在限高", "已设立", "已解除", "已记下地点", "是", "现在的位置", "不能改", "搜索已中断"})
}

func (w Wording) stockAlarms() (line Line) {
	for _, kind := range alarm.Kinds() {
		line = slices.Concat(line, w.Alarm(alarm.Alarm{Kind: kind}), w.Alarm(alarm.Alarm{Kind: kind, Cleared: true}))
	}
	for value := range 101 {
		line = append(line, percent(float64(value))...)
	}
	return line
}

// stockAnswers has the commonest. The others are made when first said, since no command waits on them.
func (w Wording) stockAnswers() Line {
	s := Sighting{w.Site.Vehicles[0], plan.Status{Telemetry: fleet.Telemetry{Pose: stockSteps("")[0].From, State: fleet.Hover, BatteryPct: new(50.0)}}}
	return slices.Concat(
		Line{"在", "上空", Home}, Battery(s, new(time.Hour)), Condition(s), outdated(0), slices.Sorted(maps.Values(stateWords)),
		w.Receipt(ledger.Receipt{Added: ledger.Book{{Positions: []ledger.Position{{Vehicle: s.Vehicle.ID, Point: s.Point}}}}}))
}
