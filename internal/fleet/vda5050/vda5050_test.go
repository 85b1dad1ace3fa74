package vda5050

import (
	"log/slog"
	"math"
	"strings"
	"testing"

	"voiced/internal/fleet"
	"voiced/internal/fleet/drive"
	"voiced/internal/site"
	"voiced/internal/testenv"
)

const idle = `{"driving":false,"paused":false,"operatingMode":"AUTOMATIC","nodeStates":[],"errors":[],"safetyState":{"eStop":"NONE"},` +
	`"batteryState":{"batteryCharge":80},"agvPosition":{"x":100,"y":0,"theta":1.5707963,"mapId":"yard","positionInitialized":true}}`

var yard = site.RobotMap{ID: "yard", Lat: 30.9, Lon: 103.7, RotationDeg: 90}

func listen(t testing.TB) (*testenv.Wire, func(topic, payload string)) {
	w, v := &testenv.Wire{T: t}, site.Vehicle{}
	v.Interface, v.Manufacturer, v.Serial, v.Map = "uagv", "m", "s", yard
	t.Cleanup(New(drive.Post{Vehicle: v, Transport: w, Listener: w, Log: slog.New(slog.DiscardHandler)}).Close)
	return w, func(topic, payload string) { w.Handlers["uagv/v2/m/s/"+topic](topic, []byte(payload)) }
}

func TestTheMapIsTiedToTheGround(t *testing.T) {
	w, hear := listen(t)
	// The x axis points north, and so the y axis west.
	if hear("state", idle); w.Last().Distance(yard.Origin().Moved(0, 100)) > 0.01 || math.Abs(*w.Last().HeadingDeg-270) > 0.01 {
		t.Errorf("got %+v", w.Last())
	}
	if x, y := toMap(yard, yard.Origin().Moved(270, 2000)); math.Abs(x) > 0.01 || math.Abs(y-2000) > 0.01 {
		t.Errorf("2 km west is %v, %v", x, y)
	}
}

func TestStates(t *testing.T) {
	for _, c := range [][3]string{
		{`"nodeStates":[]`, `"nodeStates":[{}]`, "moving"}, {"AUTOMATIC", "TEACHIN", "manual"}, {`"paused":false`, `"paused":true`, "manual"},
		{"NONE", "REMOTE", "failsafe"}, {`"errors":[]`, `"errors":[{"errorLevel":"FATAL"}]`, "failsafe"}, {`"errors":[]`, `"errors":[{"errorLevel":"WARNING"}]`, "ground"},
		{"yard", "hall", ""}, {"true", "false", ""}, {`"x":100,`, "", ""}, {`"x":100`, `"x":1e6`, ""}, {`"driving":false,`, "", ""},
	} {
		w, hear := listen(t)
		if hear("state", strings.Replace(idle, c[0], c[1], 1)); w.Last().State != fleet.State(c[2]) {
			t.Errorf("%s for %s gave %q", c[1], c[0], w.Last().State)
		}
	}
}

func FuzzMessages(f *testing.F) {
	f.Add(idle, `{"agvPosition":{"x":1,"y":2,"mapId":"yard","positionInitialized":true},"velocity":{"vx":1}}`)
	f.Fuzz(func(t *testing.T, state, visualization string) {
		_, hear := listen(t)
		hear("state", state)
		hear("visualization", visualization)
	})
}
