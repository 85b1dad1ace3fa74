package mavlink

import (
	"log/slog"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"
	"github.com/bluenviron/gomavlib/v3/pkg/message"

	"voiced/internal/fleet"
	"voiced/internal/fleet/drive"
	"voiced/internal/site"
	"voiced/internal/testenv"
)

func listen(t testing.TB) (*driver, *testenv.Wire) {
	w, v := &testenv.Wire{T: t}, site.Vehicle{}
	v.SystemID, v.OwnSystemID, v.Watch = 7, 245, true
	return testenv.Must(New(drive.Post{Vehicle: v, Transport: w, Listener: w, Log: slog.New(slog.DiscardHandler)}))(t).(*driver), w
}

func framesOf(t testing.TB, system byte, messages ...message.Message) (data []byte) {
	e := testenv.Must(newEncoder(system))(t)
	e.ComponentID = 1
	for _, m := range messages {
		data = append(data, testenv.Must(e.encode(m))(t)...)
	}
	return data
}

func flying(t testing.TB, system byte, m mode, status common.MAV_STATE, lat int32) []byte {
	return framesOf(t, system,
		&common.MessageHeartbeat{
			Type: common.MAV_TYPE_QUADROTOR, Autopilot: common.MAV_AUTOPILOT_ARDUPILOTMEGA, BaseMode: common.MAV_MODE_FLAG_SAFETY_ARMED, CustomMode: m, SystemStatus: status,
		},
		&common.MessageSysStatus{BatteryRemaining: -1},
		&common.MessageGlobalPositionInt{Lat: lat, Lon: 1037000000, Alt: 650_000, RelativeAlt: 50_000, Hdg: 65535})
}

func TestFramesAreFoundHoweverTheBytesAreCut(t *testing.T) {
	random, active := rand.New(rand.NewPCG(1, 1)), common.MAV_STATE_ACTIVE
	data := slices.Concat([]byte("AT\r\n\xfe\x02\x00\x07\x01\x00"), flying(t, 8, copterGuided, active, 1), flying(t, 7, copterGuided, active, 309000000))
	for range 50 {
		d, w := listen(t)
		for part := range slices.Chunk(data, 1+random.IntN(len(data))) {
			w.Handlers["#"]("a", part)
		}
		if got := w.Last(); len(w.Heard) != 1 || got.Lat != 30.9 || got.HeightM != 50 || got.HeadingDeg != nil || got.BatteryPct != nil || d.aboveSea(20) != 620 {
			t.Fatalf("got %+v", w.Heard)
		}
	}
}

func TestAFailsafeThatFliesOnCanStillBeHeld(t *testing.T) {
	for m, want := range map[mode]fleet.State{copterGuided: fleet.Hover, copterRTL: fleet.Failsafe, copterLand: fleet.Failsafe, 5: fleet.Manual, 999: fleet.Manual} {
		_, w := listen(t)
		if w.Handlers["#"]("a", flying(t, 7, m, common.MAV_STATE_CRITICAL, 309000000)); w.Last().State != want {
			t.Errorf("mode %d is %s, want %s", m, w.Last().State, want)
		}
	}
}

func TestASecondVehicleWithTheSameIDIsIgnored(t *testing.T) {
	d, w := listen(t)
	w.Handlers["#"]("first", flying(t, 7, copterGuided, 0, 309000000))
	if w.Handlers["#"]("second", flying(t, 7, copterGuided, 0, 310000000)); d.peer != "first" || len(w.Heard) != 1 {
		t.Errorf("commands would go to the %s, at %+v", d.peer, w.Last())
	}
}

func TestNothingCanStopTheMotors(t *testing.T) {
	d, w := listen(t)
	w.Handlers["#"]("a", flying(t, 7, copterGuided, 0, 309000000))
	testenv.Check(t, d.write(arm(), 0))
	for _, c := range []command{
		long(common.MAV_CMD_COMPONENT_ARM_DISARM, 0, 21196), long(common.MAV_CMD_COMPONENT_ARM_DISARM, 0), long(common.MAV_CMD_COMPONENT_ARM_DISARM, 1, 21196),
		long(common.MAV_CMD_DO_FLIGHTTERMINATION, 1), long(common.MAV_CMD_PREFLIGHT_REBOOT_SHUTDOWN, 1), long(common.MAV_CMD_NAV_LOITER_UNLIM),
	} {
		testenv.WantError(t, d.write(c, 0), "never sent")
	}
}

func TestAHoldDoesNotTakeAnEarlierCommandsAcknowledgement(t *testing.T) {
	d, w := listen(t)
	w.Handlers["#"]("a", flying(t, 7, copterGuided, 0, 309000000))
	earlier, hold := &exchange{command: d.autopilot.setMode(copterGuided)}, &exchange{command: d.autopilot.hold()}
	testenv.Check(t, d.send(earlier))
	earlier.sentAt = time.Now().Add(time.Minute) // however slowly the test runs
	testenv.Check(t, d.send(hold))
	for i, target := range []uint8{245, 255, 245} { // the second is for another ground station
		if hold.result != nil {
			t.Fatalf("it was answered after %d acknowledgements", i)
		}
		w.Handlers["#"]("a", framesOf(t, 7, &common.MessageCommandAck{Command: common.MAV_CMD_DO_SET_MODE, TargetSystem: target}))
	}
	if hold.result == nil {
		t.Error("it was never answered")
	}
}

func FuzzBytes(f *testing.F) {
	f.Add(flying(f, 7, copterGuided, 0, 309000000), uint8(9))
	f.Fuzz(func(t *testing.T, data []byte, size uint8) {
		d, w := listen(t)
		for part := range slices.Chunk(data, 1+int(size)) {
			w.Handlers["#"]("a", part)
		}
		if len(d.splitter.unfinished["a"]) > longestFrame {
			t.Error("more than a frame is kept")
		}
	})
}

// FuzzMessages gets past the checksum, which random bytes do not.
func FuzzMessages(f *testing.F) {
	for i := range spoken().Dialect.Messages {
		f.Add(uint8(i), []byte("\x01\x02\x03\x04\x05\x06\x07\x08\x09\x0a\x0b\x0c"))
	}
	f.Fuzz(func(t *testing.T, which uint8, payload []byte) {
		known := spoken().Dialect.Messages
		id := known[int(which)%len(known)].GetID()
		m, err := spoken().GetMessage(id).Read(&message.MessageRaw{ID: id, Payload: slices.Clone(payload)}, true)
		if err != nil {
			return
		}
		_, w := listen(t)
		w.Handlers["#"]("a", slices.Concat(flying(t, 7, copterGuided, 0, 1), framesOf(t, 7, m, &common.MessageGlobalPositionInt{Lat: 1e8, Lon: 1e8})))
	})
}
