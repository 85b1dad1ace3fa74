package mavlink

import (
	"slices"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"
)

// mode is a heartbeat's custom_mode.
type mode = uint32

// ArduCopter's modes.
const (
	copterAuto, copterGuided, copterRTL, copterCircle, copterLand mode = 3, 4, 6, 7, 9
	copterBrake, copterAvoid, copterSmartRTL, copterFollow        mode = 17, 19, 21, 23
	copterAutoRTL                                                 mode = 27
)

// PX4's modes have the main mode in the third byte, and the sub-mode in the fourth.
const (
	px4Auto, px4Offboard                    mode = 4 << 16, 6 << 16
	px4Ready, px4Takeoff, px4Hold, px4Route      = px4Auto | 1<<24, px4Auto | 2<<24, px4Auto | 3<<24, px4Auto | 4<<24
	px4Return, px4Land, px4Follow                = px4Auto | 5<<24, px4Auto | 6<<24, px4Auto | 8<<24
	px4PrecisionLand                             = px4Auto | 9<<24
)

// autopilot says what each mode is for. Any mode that it does not list is flown by hand.
type autopilot struct {
	isPX4 bool
	// obeying are the modes in which it flies where voiced says, and automatic the others that need no pilot.
	obeying, automatic []mode
	// The first of each is the one that voiced asks for.
	returning, landing []mode
	// evading are failsafes of their own.
	evading []mode
}

// autopilotOf returns nil for anything else. A plane's or a rover's modes have the same numbers and other meanings,
// and other autopilots read heights in other datums.
func autopilotOf(beat *common.MessageHeartbeat) *autopilot {
	if !slices.Contains([]common.MAV_TYPE{
		common.MAV_TYPE_QUADROTOR, common.MAV_TYPE_COAXIAL, common.MAV_TYPE_HELICOPTER, common.MAV_TYPE_HEXAROTOR,
		common.MAV_TYPE_OCTOROTOR, common.MAV_TYPE_TRICOPTER, common.MAV_TYPE_DODECAROTOR, common.MAV_TYPE_DECAROTOR,
	}, beat.Type) {
		return nil
	}
	switch beat.Autopilot {
	case common.MAV_AUTOPILOT_ARDUPILOTMEGA:
		return &autopilot{
			obeying: []mode{copterGuided}, automatic: []mode{copterBrake, copterAuto, copterCircle, copterFollow},
			returning: []mode{copterRTL, copterSmartRTL, copterAutoRTL}, landing: []mode{copterLand}, evading: []mode{copterAvoid},
		}
	case common.MAV_AUTOPILOT_PX4:
		return &autopilot{
			isPX4: true, obeying: []mode{px4Hold, px4Takeoff}, automatic: []mode{px4Ready, px4Route, px4Follow, px4Offboard},
			returning: []mode{px4Return}, landing: []mode{px4Land, px4PrecisionLand},
		}
	default:
		return nil
	}
}

func (a *autopilot) comingIn() []mode { return slices.Concat(a.returning, a.landing) }

func (a *autopilot) setMode(m mode) command {
	const custom = float32(common.MAV_MODE_FLAG_CUSTOM_MODE_ENABLED)
	if a.isPX4 {
		return long(common.MAV_CMD_DO_SET_MODE, custom, float32(m>>16&0xff), float32(m>>24))
	}
	return long(common.MAV_CMD_DO_SET_MODE, custom, float32(m))
}

// hold is never ArduCopter's LOITER, which follows the pilot's throttle into the ground.
// Nor is it PX4's hold mode, which is the very mode in which PX4 flies to a point.
func (a *autopilot) hold() command {
	if a.isPX4 {
		return long(common.MAV_CMD_DO_REPOSITION, -1, changeMode, 0, unset(), unset(), unset(), unset())
	}
	return a.setMode(copterBrake)
}
