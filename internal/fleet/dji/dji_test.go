package dji

import (
	"log/slog"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"voiced/internal/fleet"
	"voiced/internal/fleet/drive"
	"voiced/internal/site"
	"voiced/internal/testenv"
)

const (
	dockOSD = `{"latitude":30.9,"longitude":103.7,"height":571.3,"mode_code":0,"drone_in_dock":1}`
	inAir   = `{"latitude":30.91,"longitude":103.7,"height":621.3,"elevation":50,"mode_code":3,"horizontal_speed":0,"attitude_head":-90}`
)

func listen(t testing.TB, gateway string) (*driver, *testenv.Wire, func(topic, data string)) {
	w, v := &testenv.Wire{T: t}, site.Vehicle{}
	v.Gateway, v.GatewaySN, v.AircraftSN, v.Watch = gateway, "G", "A", true
	d := New(drive.Post{Vehicle: v, Transport: w, Listener: w, Log: slog.New(slog.DiscardHandler)}, "").(*driver)
	return d, w, func(topic, data string) { w.Handlers["thing/product/"+topic](topic, []byte(`{"data":`+data+`}`)) }
}

func TestPartsOfTelemetryAreMergedAndAgeSeparately(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d, w, hear := listen(t, site.Dock)
		hear("G/osd", `{"drone_charge_state":{"capacity_percent":88}}`)
		hear("A/osd", `{"latitude":0,"longitude":0,"height":3,"elevation":0,"mode_code":0}`)
		if len(w.Heard) > 0 {
			t.Errorf("with no position it reported %+v", w.Heard)
		}
		hear("G/osd", dockOSD)
		if got := w.Last(); got.State != fleet.Ground || *got.BatteryPct != 88 || got.Lat != 30.9 || testenv.Must(d.onEllipsoid(50))(t) != 621.3 {
			t.Errorf("the dock gave %+v", got)
		}
		time.Sleep(20 * time.Second)
		if hear("G/osd", dockOSD); w.Last().BatteryPct != nil {
			t.Error("an old charge was believed")
		}
		hear("G/osd", `{"drone_in_dock":0}`)
		hear("A/osd", `{"battery":{"capacity_percent":32767}}`)
		hear("A/osd", inAir)
		if got := w.Last(); got.State != fleet.Hover || got.HeightM != 50 || *got.HeadingDeg != 270 || got.BatteryPct != nil || got.Home.Lat != 30.9 {
			t.Errorf("the aircraft gave %+v", got)
		}
		time.Sleep(6 * time.Second)
		_, err := d.onEllipsoid(50)
		testenv.WantError(t, err, "高程未知")
	})
}

func TestWhoIsFlying(t *testing.T) {
	for _, c := range []struct {
		state, was, now string
		want            fleet.State
	}{
		{`{}`, `"mode_code":3`, `"mode_code":17`, fleet.Hover},
		{`{}`, `"horizontal_speed":0`, `"horizontal_speed":8`, fleet.Manual},
		{`{}`, `"mode_code":3,"horizontal_speed":0`, `"mode_code":99,"horizontal_speed":8`, fleet.Moving},
		{`{"control_source":"B"}`, "", "", fleet.Manual},
		{`{"mode_code_reason":1}`, `"mode_code":3`, `"mode_code":9`, fleet.Failsafe},
		{`{"mode_code_reason":4}`, `"mode_code":3`, `"mode_code":9`, fleet.Manual},
		{`{"mode_code_reason":7}`, `"mode_code":3`, `"mode_code":9`, fleet.Returning},
		{`{"mode_code_reason":7}`, `"mode_code":3`, `"mode_code":10`, fleet.Landing},
		{`{}`, `"mode_code":3`, `"mode_code":11`, fleet.Failsafe},
		{`{}`, `"mode_code":3`, `"mode_code":14`, ""},
	} {
		_, w, hear := listen(t, site.Dock)
		hear("A/state", c.state)
		if hear("A/osd", strings.Replace(inAir, c.was, c.now, 1)); w.Last().State != c.want {
			t.Errorf("%s and %s gave %q, want %q", c.state, c.now, w.Last().State, c.want)
		}
	}
}

func TestErrorCodesInPlainWords(t *testing.T) {
	testenv.WantError(t, refusal(316009), "电量太低")
	testenv.WantError(t, refusal(314004), "错误码三一四零零四")
	codes := slices.Sorted(slices.Values(slices.Concat(slices.Collect(maps.Values(meanings))...)))
	if count := len(codes); len(slices.Compact(codes)) != count || refusal(0) != nil {
		t.Error("a code has two meanings, or success has one")
	}
}

func FuzzMessages(f *testing.F) {
	for topic := range 8 {
		for _, data := range []string{dockOSD, inAir, `{"result":0,"fly_to_id":"t","status":"wayline_ok"}`} {
			f.Add(topic%2 == 0, uint8(topic), []byte(`{"tid":"t","method":"fly_to_point_progress","need_reply":1,"data":`+data+`}`))
		}
	}
	f.Fuzz(func(t *testing.T, dock bool, topic uint8, payload []byte) {
		d, w, hear := listen(t, map[bool]string{true: site.Dock, false: site.RCPlus2}[dock])
		d.calls["t"], d.drc.calls["fly_to_point_progress"] = &call{}, &call{}
		topics := slices.Sorted(maps.Keys(w.Handlers))
		w.Handlers[topics[int(topic)%len(topics)]]("", payload)
		hear("G/osd", dockOSD)
		hear("A/osd", inAir)
		if c := d.calls["t"]; c.answered() {
			_ = refusal(*c.result)
		}
	})
}
