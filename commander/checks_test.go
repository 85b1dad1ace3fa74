package commander

import (
	"testing"
	"time"

	"github.com/paulmach/orb"

	"voiced/internal/fleet"
	"voiced/internal/geo"
	"voiced/internal/site"
	"voiced/internal/testenv"
)

func TestChecks(t *testing.T) {
	type setUp func(r *rig, one *fleet.Telemetry)
	parked := func(*rig, *fleet.Telemetry) {}
	flying := func(state fleet.State, heightM float64, place string) setUp {
		return func(r *rig, one *fleet.Telemetry) {
			one.State, one.HeightM, one.Point = state, heightM, r.place(place)
		}
	}
	hovering := flying(fleet.Hover, 50, "指挥部")
	both := func(a, b setUp) setUp { return func(r *rig, one *fleet.Telemetry) { a(r, one); b(r, one) } }
	battery := func(pct float64) setUp { return func(_ *rig, one *fleet.Telemetry) { one.BatteryPct = &pct } }
	other := func(state fleet.State, heightM, metresEast float64) setUp {
		return func(r *rig, _ *fleet.Telemetry) {
			r.states["uav-2"].Pose, r.states["uav-2"].State = fleet.Pose{Point: home.Moved(90, metresEast), HeightM: heightM}, state
		}
	}
	silence := func(id string) setUp {
		return func(r *rig, _ *fleet.Telemetry) {
			r.wait(0)
			delete(r.states, id)
			r.wait(4 * time.Second)
		}
	}
	fenced := func(r *rig, _ *fleet.Telemetry) {
		fence := orb.Ring{{103.695, 30.895}, {103.705, 30.895}, {103.705, 30.905}, {103.695, 30.905}, {103.695, 30.895}}
		r.site.Zones = append(r.site.Zones, site.Zone{Name: "作业区", Kind: site.KeepIn, Area: geo.NewArea(orb.MultiPolygon{{fence}})})
	}
	for _, c := range []struct {
		name             string
		setUp            setUp
		text             string
		refusals, warned string
	}{
		{"an ordinary flight", parked, "一号机去化工厂", "", ""},
		{"target in a no-fly zone", parked, "一号机去变电站", "no_fly", ""},
		{"path through it", parked, "一号机去采石场", "no_fly", ""},
		{"a later step into it", hovering, "一号机去东门然后向东飞八百米", "no_fly", ""},
		{"leaving it", flying(fleet.Hover, 50, "变电站"), "一号机去东门", "", ""},
		{"climbing in it", flying(fleet.Hover, 50, "变电站"), "一号机上升十米", "no_fly", ""},
		{"taking off in it", flying(fleet.Ground, 0, "变电站"), "一号机去东门", "no_fly", ""},
		{"a dog may enter it", parked, "机器狗去变电站", "", ""},
		{"returning across it", flying(fleet.Hover, 50, "采石场"), "一号机返航", "", "no_fly"},
		{"inside the fence", fenced, "一号机去东门", "", ""},
		{"leaving the fence", fenced, "一号机去水库", "keep_in", ""},
		{"coming back inside", both(fenced, flying(fleet.Hover, 50, "水库")), "一号机去西门", "", ""},
		{"going further out", both(fenced, flying(fleet.Hover, 50, "水库")), "一号机向西飞十米", "keep_in", ""},
		{"at the ceiling", hovering, "一号机高度一百二", "", ""},
		{"above it", hovering, "一号机上升七十一米", "ceiling", ""},
		{"descending towards it", flying(fleet.Hover, 150, "指挥部"), "一号机下降十米", "", ""},
		{"into the ground", hovering, "一号机下降五十米", "floor", ""},
		{"under a place's minimum", func(r *rig, _ *fleet.Telemetry) {
			r.site.Places[1].MinHeightM = 80
			testenv.Check(r.t, r.Reload(r.site.With()))
		}, "一号机去化工厂高度五十", "floor", ""},
		{"every reason at once", parked, "一号机去李家沟高度两百速度五十", "ceiling, range, speed, battery", ""},
		{"round the Earth", hovering, "一号机向东飞三万四千四百零九公里", "range, battery", ""},
		{"off the Earth", hovering, "一号机飞到北纬200东经103", "range", ""},
		{"nearer, though out of range", flying(fleet.Hover, 50, "李家沟"), "一号机向东南飞一百米", "", ""},
		{"home unknown", func(_ *rig, one *fleet.Telemetry) { one.Home = nil }, "一号机去东门", "range, battery", ""},
		{"enough to get there but not back", battery(27), "一号机去化工厂", "battery", ""},
		{"too slow for the battery", battery(60), "一号机去化工厂速度每秒一米", "battery", ""},
		{"battery unknown", func(_ *rig, one *fleet.Telemetry) { one.BatteryPct = nil }, "一号机起飞", "battery", ""},
		{"low, and on the way home", both(battery(15), flying(fleet.Hover, 50, "东门")), "一号机向西飞一百米", "", "battery"},
		{"low, and returning", both(battery(1), flying(fleet.Hover, 50, "东门")), "一号机返航", "", "battery"},
		{"another on the path", both(hovering, other(fleet.Hover, 55, 200)), "一号机去东门", "conflict", ""},
		{"another well above it", both(hovering, other(fleet.Hover, 70, 200)), "一号机去东门", "", ""},
		{"another parked under it", both(hovering, other(fleet.Ground, 0, 200)), "一号机去东门", "", ""},
		{"a silent one, at any height", both(both(hovering, other(fleet.Hover, 100, 200)), silence("uav-2")), "一号机去东门", "conflict", ""},
		{"climbing through another", other(fleet.Hover, 25, 0), "一号机起飞到八十米", "conflict", ""},
		{"moving apart", both(hovering, other(fleet.Hover, 50, 5)), "一号机向西飞五十米", "", ""},
		{"moving through", both(hovering, other(fleet.Hover, 50, 5)), "一号机向东飞五十米", "conflict", ""},
		{"landing on another", both(hovering, other(fleet.Ground, 0, 1)), "一号机降落", "", "conflict"},
		{"across another's path", func(r *rig, _ *fleet.Telemetry) { r.command("二号机去化工厂") }, "一号机去东门", "conflict", ""},
		{"across the path of one that never went", both(func(r *rig, _ *fleet.Telemetry) { r.command("二号机去化工厂"); r.wait(time.Minute) }, silence("uav-2")),
			"一号机去东门", "", ""},
		{"two to one place", parked, "一号机和二号机去东门", "conflict", ""},
		{"two to different places", parked, "一号机去北门二号机去东门", "", ""},
		{"moving on the ground", parked, "一号机向北飞十米", "state", ""},
		{"moving while moving", flying(fleet.Moving, 50, "东门"), "一号机上升十米", "state", ""},
		{"taking off twice", hovering, "一号机起飞", "state", ""},
		{"flown by hand", flying(fleet.Manual, 50, "东门"), "一号机去北门", "state", ""},
		{"landing from failsafe", flying(fleet.Failsafe, 50, "东门"), "一号机降落", "", "state"},
		{"heading unknown", both(hovering, func(_ *rig, one *fleet.Telemetry) { one.HeadingDeg = nil }), "一号机前进十米", "state", ""},
		{"nothing to resume", hovering, "一号机继续", "state", ""},
		{"a dog taking off", parked, "机器狗起飞", "unsupported", ""},
		{"a dog landing", parked, "机器狗降落", "unsupported", ""},
		{"a dog climbing", parked, "机器狗上升两米", "unsupported", ""},
		{"old telemetry", silence("uav-1"), "一号机起飞", "stale_telemetry", ""},
		{"old telemetry, returning", both(hovering, silence("uav-1")), "一号机返航", "", "stale_telemetry"},
		{"a frozen clock", func(r *rig, one *fleet.Telemetry) { one.Clock = time.Now(); r.wait(4 * time.Second) }, "一号机起飞", "stale_telemetry", ""},
		{"no link", both(hovering, func(r *rig, _ *fleet.Telemetry) { r.locked(func() { r.down = true }) }), "一号机返航", "link_down", ""},
		{"disabled", both(hovering, func(r *rig, _ *fleet.Telemetry) { r.Close(); r.start(false) }), "一号机降落", "disabled", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			withRig(t, func(r *rig) {
				c.setUp(r, r.states["uav-1"])
				r.wait(0)
				result := r.propose(c.text)
				if r.expect("refusals", codes(result.Refusals), c.refusals); (result.Proposal == nil) != (c.refusals != "") {
					r.t.Errorf("proposal %+v", result.Proposal)
				} else if result.Proposal != nil {
					r.expect("warnings", codes(result.Proposal.Warnings), c.warned)
				}
			})
		})
	}
}
