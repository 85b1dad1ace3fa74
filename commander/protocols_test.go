package commander

import (
	"slices"
	"testing"

	"voiced/internal/fleet"
	"voiced/internal/grammar"
	"voiced/internal/phrase"
	"voiced/internal/site"
	"voiced/internal/testenv"
)

// edited returns the rig's site with a change to 一号机 or to the limits.
func (r *rig) edited(edit func(*site.Vehicle, *site.Limits)) *site.Site {
	s := *r.site
	s.Vehicles = slices.Clone(s.Vehicles)
	edit(&s.Vehicles[0], &s.Limits)
	return &s
}

func (r *rig) change(edit func(*site.Vehicle, *site.Limits)) {
	r.site = r.edited(edit)
	testenv.Check(r.t, r.Reload(r.site))
	r.grammar = testenv.Must(grammar.New(r.site))(r.t)
	r.wait(0)
}

func (r *rig) wantSaid(text, want string) {
	r.t.Helper()
	result, words := r.propose(text), phrase.Wording{Site: r.site}
	said := words.Refusal(result.Refusals).String()
	if result.Proposal != nil {
		said += words.ReadBack(*result.Proposal).String()
	}
	r.expect(text, []string{said}, want)
}

func TestDJIsOwnHeightsAreCheckedAndReadBack(t *testing.T) {
	withRig(t, func(r *rig) {
		r.change(func(v *site.Vehicle, _ *site.Limits) { v.Protocol = site.DJI })
		r.wantSaid("一号机起飞到十米", "一号机，起飞，高度十米，途中先升到二十米。")
		if r.confirm(); !r.last().Lifts || r.last().CruiseM != 20 || r.last().ReturnM != 100 {
			t.Errorf("sent %+v", r.last())
		}
		r.answer(r.last(), fleet.Rejected)
		r.change(func(v *site.Vehicle, _ *site.Limits) { v.ReturnHeightM = 150 })
		r.wantSaid("一号机起飞", "不能执行，一号机返航高度超过限高一百二十米。")

		r.hover("uav-1", 10)
		r.wantSaid("一号机上升二十米", "一号机，上升二十米，高度三十米。注意，一号机返航高度未知。")
		r.states["uav-1"].ReturnHeightM = new(130.0)
		r.wait(0)
		r.wantSaid("一号机上升二十米", "不能执行，一号机返航高度超过限高一百二十米。")
		r.wantSaid("一号机返航", "一号机，返航，途中先升到一百三十米。注意，一号机返航高度超过限高一百二十米。")
		r.states["uav-1"].ReturnHeightM = new(15.0)
		r.change(func(_ *site.Vehicle, limits *site.Limits) { limits.CeilingM = 15 })
		r.wantSaid("一号机向北飞五十米", "不能执行，一号机超过限高十五米。")
	})
}

func TestWhatAVehicleLacksIsRefused(t *testing.T) {
	withRig(t, func(r *rig) {
		r.change(func(v *site.Vehicle, _ *site.Limits) { v.Protocol = site.DJI })
		r.states["uav-1"].Unready = "的机场在下大雨"
		r.wait(0)
		r.wantSaid("一号机起飞", "不能执行，一号机的机场在下大雨。")
		r.states["uav-1"].Unready, r.states["uav-1"].ReturnHeightM = "", new(50.0)
		r.hover("uav-1", 50)
		for _, text := range []string{"一号机降落", "一号机右转九十度", "一号机速度五米每秒", "一号机去北门速度二点五米每秒"} {
			r.expect(text, codes(r.propose(text).Refusals), "unsupported")
		}
		r.states["uav-1"].Foreign = true
		r.wait(0)
		r.wantSaid("一号机返航", "不能执行，一号机的飞控不受支持。")
		r.wantWire("")
	})
}

func TestAWatchedVehicleIsAvoidedAndNeverCommanded(t *testing.T) {
	withRig(t, func(r *rig) {
		r.change(func(v *site.Vehicle, _ *site.Limits) { v.Watch = true })
		r.states["uav-1"].Point = r.place("北门")
		r.hover("uav-1", 30)
		r.wantSaid("一号机返航", "不能执行，一号机不归这里指挥。")
		r.expect("towards it", codes(r.propose("二号机去北门").Refusals), "conflict")
		r.expect("a group", r.request("所有无人机起飞").Commands[0].Vehicles, "uav-2, uav-3, uav-7, uav-12")
		r.expect("a hold", r.Hold(nil, "").Sent, "")
		r.expect("a hold by name", codes(r.Hold([]string{"uav-1"}, "").Refusals), "unsupported")
		r.wantWire("")
	})
}

func TestAReloadCannotTakeAwayAVehicleThatIsUnderWay(t *testing.T) {
	withRig(t, func(r *rig) {
		order := r.command("一号机去北门")
		watched := r.edited(func(v *site.Vehicle, _ *site.Limits) { v.Watch = true })
		testenv.WantError(t, r.Reload(watched), "changes how uav-1 is reached")
		r.arrive(order)
		if testenv.Check(t, r.Reload(watched)); r.Situation().Vehicles["uav-1"].Heard() {
			t.Error("what may be another vehicle kept the old telemetry")
		}
	})
}
