package jsonproto

import (
	"strings"
	"testing"
	"time"

	"voiced/internal/fleet"
	"voiced/internal/testenv"
)

const good = `{"time":"2026-01-02T11:04:05+08:00","lat":30.9,"lon":103.7,"height_m":50,"battery_pct":80,"state":"hover","home":{"lat":30.8,"lon":103.6},"extra":1}`

func TestTelemetry(t *testing.T) {
	got := testenv.Must(decodeTelemetry([]byte(good)))(t)
	if got.Lat != 30.9 || got.Home.Lon != 103.6 || *got.BatteryPct != 80 || got.HeadingDeg != nil || got.Clock.UTC().Hour() != 3 {
		t.Errorf("got %+v", got)
	}
	got = testenv.Must(decodeTelemetry([]byte(strings.NewReplacer("80", "255", "30.8", "0", "103.6", "0").Replace(good))))(t)
	if got.BatteryPct != nil || got.Home != nil {
		t.Errorf("marks for unknown were believed: %+v", got)
	}
	for _, c := range [][3]string{
		{good, "", "not a JSON object"}, {good, "[]", "not a JSON object"}, {good, "null", "missing"}, {`30.9`, `"30.9"`, "lat cannot be a JSON string"},
		{`30.9,"lon":103.7`, `0,"lon":0`, "not a position"}, {`30.9`, `91`, "not a position"}, {`:50`, `:1e999`, "height_m"}, {`:50`, `:null`, "missing"},
		{"hover", "flying", `state "flying"`}, {"T11", " 11", "RFC 3339"}, {"extra", strings.Repeat("x", 300000), "larger than"},
	} {
		_, err := decodeTelemetry([]byte(strings.Replace(good, c[0], c[1], 1)))
		testenv.WantError(t, err, c[2])
	}
}

func TestReply(t *testing.T) {
	if r := testenv.Must(decodeReply([]byte(`{"id":"a","status":"failed","reason":"\u001b\n` + strings.Repeat("风", 300) + `"}`)))(t); r.Reason != strings.Repeat("风", 200) {
		t.Errorf("reason %q", r.Reason)
	}
	for payload, want := range map[string]string{`{"status":"done"}`: "id is missing", `{"id":"a","status":"ok"}`: `status "ok"`} {
		_, err := decodeReply([]byte(payload))
		testenv.WantError(t, err, want)
	}
}

func TestOrdersOnTheWire(t *testing.T) {
	at := time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC)
	for want, order := range map[string]fleet.Order{
		`{"id":"a","action":"hold","issued_at":"2026-01-02T03:04:05.000Z"}`: {ID: "a", Action: "hold", IssuedAt: at},
		`{"id":"b","action":"goto","issued_at":"2026-01-02T03:04:05.000Z","expires_at":"2026-01-02T03:04:08.000Z","lat":30.9,"lon":0,"height_m":50}`: {
			ID: "b", Action: "goto", IssuedAt: at, ExpiresAt: at.Add(3 * time.Second), Values: fleet.Values{Lat: new(30.9), Lon: new(0.0), HeightM: new(50.0)},
		},
	} {
		if got := string(testenv.Must(encodeOrder(order))(t)); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func FuzzTelemetry(f *testing.F) {
	f.Add([]byte(good))
	f.Fuzz(func(t *testing.T, payload []byte) {
		if got, err := decodeTelemetry(payload); err == nil && (!got.Valid() || got.State == "") {
			t.Errorf("accepted %+v", got)
		}
	})
}

func FuzzReply(f *testing.F) {
	f.Add([]byte(`{"id":"a","status":"failed","reason":"风太大"}`))
	f.Fuzz(func(t *testing.T, payload []byte) {
		if got, err := decodeReply(payload); err == nil && (got.ID == "" || got.Status == fleet.Unanswered || strings.ContainsAny(got.Reason, "\n\x1b")) {
			t.Errorf("accepted %+v", got)
		}
	})
}
