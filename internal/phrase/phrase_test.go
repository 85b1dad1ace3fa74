package phrase

import (
	"math/rand/v2"
	"slices"
	"testing"

	"voiced/internal/fleet"
	"voiced/internal/geo"
	"voiced/internal/grammar"
	"voiced/internal/intent"
	"voiced/internal/plan"
	"voiced/internal/testenv"
)

var base = fleet.Pose{Point: geo.Point{Lat: 30.9, Lon: 103.7}, HeightM: 50}

func away(bearing, distanceM, heightM float64) fleet.Pose {
	return fleet.Pose{Point: base.Moved(bearing, distanceM), HeightM: heightM}
}

func TestReadBackGivesEveryFact(t *testing.T) {
	w := Wording{testenv.Site(t)}
	for want, steps := range map[string][]plan.Step{
		"十二号机，起飞，飞往化工厂，距离七百八十米，高度三十米。":        {{Action: intent.Goto, Before: fleet.Ground, From: base, To: away(40, 781, 30), Place: "化工厂"}},
		"十二号机，向左两百零五米，也就是向西北，高度五十米，速度每秒两米。":   {{Action: intent.Move, From: base, To: away(320, 205, 50), Direction: "left", DistanceM: 205, SpeedMPS: new(2.0)}},
		"十二号机，飞往北纬三十点九，东经一百零三点七，高度五十米。":       {{Action: intent.Goto, From: base, To: base}},
		"十二号机，下降到二十米，然后左转九十度，然后原地降落，这里不是起飞点。": {{Action: intent.SetHeight, From: base, To: away(0, 0, 20)}, {Action: intent.Turn, Degrees: -90}, {Action: intent.Land}},
	} {
		if got := w.ReadBack(plan.Proposal{Plans: []plan.Plan{{Vehicle: w.Site.Vehicles[4], Steps: steps}}}).String(); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestRefusalGivesEveryReasonOnce(t *testing.T) {
	got := Wording{testenv.Site(t)}.Refusal([]plan.Finding{
		{Code: plan.LinkDown, Vehicle: "uav-1"}, {Code: plan.StaleTelemetry, Vehicle: "uav-1"}, {Code: plan.Battery, Vehicle: "uav-1", Detail: plan.NotKnown},
		{Code: plan.LinkDown, Vehicle: "dog-1"}, {Code: plan.Battery, Vehicle: "dog-1", Limit: 41},
	}).String()
	if want := "不能执行，通信中断，一号机没有实时数据，一号机器狗电量不足，需要百分之四十五。"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestReadBacksNeedNothingButStock(t *testing.T) {
	w, random := Wording{testenv.Site(t)}, rand.New(rand.NewPCG(1, 1))
	stock := append(w.Stock(), Comma, Period)
	for range 2000 {
		distance := float64(1 + random.IntN(5000))
		step := plan.Step{
			Action: intent.Actions()[random.IntN(16)], From: base, To: away(random.Float64()*360, distance, float64(random.IntN(121))),
			Place: w.Site.Places[random.IntN(19)].Name, Direction: "right", DistanceM: distance, Degrees: float64(5 + 5*random.IntN(72)), Seconds: 30, SpeedMPS: new(2.5),
		}
		for _, part := range w.ReadBack(plan.Proposal{Plans: []plan.Plan{{Vehicle: w.Site.Vehicles[random.IntN(6)], Steps: []plan.Step{step, step}}}}) {
			if !slices.Contains(stock, part) {
				t.Fatalf("%s is not in stock", part)
			}
		}
	}
}

// An echo can be cut anywhere, but most readily where the box pauses.
func TestNoPhraseOfTheBoxConfirms(t *testing.T) {
	w := Wording{testenv.Site(t)}
	g := testenv.Must(grammar.New(w.Site))(t)
	for _, part := range w.Stock() {
		if g.ParseHeard(part).Outcome == intent.OutcomeConfirm {
			t.Errorf("%s confirms", part)
		}
	}
}
