package mavlink

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"

	"voiced/internal/fleet/drive"
	"voiced/internal/geo"
)

const (
	changeMode          = 1 // DO_REPOSITION's flag
	resendAfter         = 700 * time.Millisecond
	mostResends         = 2
	reasonFollowsWithin = 300 * time.Millisecond
)

// command is a COMMAND_LONG, or with a position a COMMAND_INT.
type command struct {
	id     common.MAV_CMD
	params [7]float32
	at     *geo.Point
}

func long(id common.MAV_CMD, params ...float32) command {
	c := command{id: id}
	copy(c.params[:], params)
	return c
}

func unset() float32 { return float32(math.NaN()) }

func arm() command { return long(common.MAV_CMD_COMPONENT_ARM_DISARM, 1) }

func (c command) isCamera() bool {
	return slices.Contains([]common.MAV_CMD{common.MAV_CMD_IMAGE_START_CAPTURE, common.MAV_CMD_VIDEO_START_CAPTURE, common.MAV_CMD_VIDEO_STOP_CAPTURE}, c.id)
}

// repeatable commands are absolute, and are not refused for having been done.
func (c command) repeatable() bool {
	return slices.Contains([]common.MAV_CMD{common.MAV_CMD_DO_SET_MODE, common.MAV_CMD_DO_REPOSITION, common.MAV_CMD_DO_CHANGE_SPEED}, c.id)
}

// allowed is the whole of what can leave the box. No disarm is in it, forced or not, nor any other way to stop the motors.
func (c command) allowed() bool {
	return c == arm() || c.repeatable() || c.isCamera() || c.id == common.MAV_CMD_NAV_TAKEOFF || c.id == common.MAV_CMD_SET_MESSAGE_INTERVAL
}

func (d *driver) componentFor(c command) byte {
	if c.isCamera() {
		return cmp.Or(d.camera, d.pilot)
	}
	return d.pilot
}

// write is the one place that makes a command's frame.
func (d *driver) write(c command, resends uint8) error {
	system, component, p := byte(d.Vehicle.SystemID), d.componentFor(c), c.params
	switch {
	case !c.allowed() || d.autopilot == nil:
		return fmt.Errorf("%v is never sent", c.id)
	case c.at != nil:
		return d.publish(&common.MessageCommandInt{
			TargetSystem: system, TargetComponent: component, Command: c.id, Frame: common.MAV_FRAME_GLOBAL,
			Param1: p[0], Param2: p[1], Param3: p[2], Param4: p[3],
			X: int32(math.Round(c.at.Lat * degreesE7)), Y: int32(math.Round(c.at.Lon * degreesE7)), Z: p[6],
		})
	}
	return d.publish(&common.MessageCommandLong{
		TargetSystem: system, TargetComponent: component, Command: c.id, Confirmation: resends,
		Param1: p[0], Param2: p[1], Param3: p[2], Param4: p[3], Param5: p[4], Param6: p[5], Param7: p[6],
	})
}

// exchange is a command and its acknowledgement, which names only the command's number.
type exchange struct {
	command
	sends  uint8
	sentAt time.Time
	// owed counts the acknowledgements that may still come, and strays those of an earlier command with the same number.
	owed, strays int
	result       *common.MAV_RESULT
}

func (d *driver) send(x *exchange) error {
	if earlier := d.exchanges[x.id]; earlier != nil && earlier != x && time.Since(earlier.sentAt) < statusLife/2 {
		x.strays = min(earlier.owed+earlier.strays, mostResends)
	}
	d.exchanges[x.id], x.sentAt = x, time.Now()
	x.sends, x.owed = x.sends+1, x.owed+1
	return d.write(x.command, x.sends-1)
}

func (d *driver) hearAck(component byte, ack *common.MessageCommandAck) {
	switch x := d.exchanges[ack.Command]; {
	case x == nil, component != d.componentFor(x.command), ack.TargetSystem != 0 && int(ack.TargetSystem) != d.Vehicle.OwnSystemID:
	case x.strays > 0:
		x.strays--
	default:
		x.owed, x.result = max(x.owed-1, 0), cmp.Or(x.result, &ack.Result)
	}
}

func (x *exchange) refused() bool {
	return x.result != nil && *x.result != common.MAV_RESULT_ACCEPTED && *x.result != common.MAV_RESULT_IN_PROGRESS
}

// ask sends a command, and waits for its acknowledgement or for other proof that it was taken.
func (d *driver) ask(e *drive.Errand, c command, proven func() bool) error {
	x, began := &exchange{command: c}, time.Now()
	send := func() error { return d.send(x) }
	if err := e.Write(send); err != nil {
		return err
	}
	err := e.Expect(func() bool {
		answered := x.result != nil || proven()
		if !answered && c.repeatable() && x.sends <= mostResends && time.Since(x.sentAt) > resendAfter && time.Since(began) < 3*resendAfter {
			_ = e.Write(send) // the first may yet be answered
		}
		return answered
	})
	if err != nil || !x.refused() {
		return err
	}
	if err := e.AwaitFor(reasonFollowsWithin, func() bool { return d.warning.At.After(began) }); err != nil {
		return err
	}
	return d.refusal(x, began)
}

func (d *driver) refusal(x *exchange, since time.Time) drive.Refusal {
	reason := cmp.Or(map[common.MAV_RESULT]string{
		common.MAV_RESULT_TEMPORARILY_REJECTED: "飞控暂时不能执行", common.MAV_RESULT_DENIED: "飞控不允许", common.MAV_RESULT_UNSUPPORTED: "飞控不支持",
	}[*x.result], "飞控执行失败")
	if x.id == common.MAV_CMD_COMPONENT_ARM_DISARM {
		reason = "无法解锁"
	}
	if d.warning.At.Before(since) {
		return drive.Refusal(reason)
	}
	d.Log.Warn("the autopilot refused a command", "command", x.id, "said", d.warning.Value)
	for _, known := range [][2]string{
		{"gps", "卫星定位不良"}, {"position", "定位不良"}, {"batt", "电池有问题"}, {"compass", "罗盘有问题"}, {"magnet", "罗盘有问题"},
		{"ekf", "姿态估计异常"}, {"ahrs", "姿态估计异常"}, {"gyro", "陀螺仪有问题"}, {"accel", "加速度计有问题"}, {"baro", "气压计有问题"},
		{"safety", "安全开关没有打开"}, {"fence", "超出电子围栏"}, {"throttle", "油门位置不对"}, {"radio", "遥控器有问题"}, {" rc", "遥控器有问题"},
	} {
		if strings.Contains(" "+strings.ToLower(d.warning.Value), known[0]) {
			return drive.Refusal(reason + "，" + known[1])
		}
	}
	return drive.Refusal(reason)
}
