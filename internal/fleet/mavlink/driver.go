// Package mavlink commands ArduCopter and PX4 multirotors. docs/mavlink.md has what it sends.
package mavlink

import (
	"errors"
	"time"

	"github.com/bluenviron/gomavlib/v3/pkg/dialects/common"
	"github.com/bluenviron/gomavlib/v3/pkg/frame"
	"github.com/bluenviron/gomavlib/v3/pkg/message"
	"github.com/bluenviron/gomavlib/v3/pkg/streamwriter"

	"voiced/internal/fleet"
	"voiced/internal/fleet/drive"
	"voiced/internal/site"
)

const (
	// heartbeatLife allows two to be lost.
	heartbeatLife = 3500 * time.Millisecond
	askAgainAfter = 5 * time.Second
)

type driver struct {
	*drive.Base
	splitter splitter
	encoder  *encoder

	// peer is where the vehicle's frames come from, and pilot and camera are its components.
	peer          string
	pilot, camera byte
	// autopilot is nil for one that voiced does not know.
	autopilot *autopilot
	reports
	exchanges map[common.MAV_CMD]*exchange
	askedAt   time.Time

	// speedMPS is the speed last set. sentSpeed is true once the autopilot's own may no longer hold.
	speedMPS  *float64
	sentSpeed bool
	photos    int
}

// New starts listening for a vehicle's system id.
func New(post drive.Post) (fleet.Driver, error) {
	encoder, err := newEncoder(byte(post.Vehicle.OwnSystemID))
	if err != nil {
		return nil, err
	}
	d := &driver{Base: drive.NewBase(post), splitter: splitter{system: byte(post.Vehicle.SystemID)}, encoder: encoder, exchanges: map[common.MAV_CMD]*exchange{}}
	if post.Vehicle.Endpoint == site.OverMQTT {
		d.Listen(post.Vehicle.UpTopic, d.receive)
	} else {
		d.Listen("#", d.receive)
	}
	d.Every(time.Second, d.announce)
	return d, nil
}

func (d *driver) receive(peer string, data []byte) (err error) {
	for _, f := range d.splitter.frames(peer, data) {
		// Autopilots leave the factory with the same id, and a second must not be taken for the first.
		if peer != d.peer && d.heartbeat.Within(heartbeatLife) != nil {
			return errors.New("this system id is already being heard from another address")
		}
		if beat, isHeartbeat := f.GetMessage().(*common.MessageHeartbeat); isHeartbeat {
			err = errors.Join(err, d.hearHeartbeat(peer, f, beat))
		} else if !d.heartbeat.At.IsZero() && peer == d.peer {
			d.hear(f.GetComponentID(), f.GetMessage())
		}
	}
	return err
}

func (d *driver) hearHeartbeat(peer string, f frame.Frame, beat *common.MessageHeartbeat) error {
	if beat.Type == common.MAV_TYPE_CAMERA {
		d.camera = f.GetComponentID()
	}
	// Gimbals, radios and companion computers share the system id, and some claim a generic autopilot.
	isFirst := f.GetComponentID() == byte(common.MAV_COMP_ID_AUTOPILOT1)
	if beat.Autopilot == common.MAV_AUTOPILOT_INVALID || !isFirst && autopilotOf(beat) == nil {
		return nil
	}
	if _, old := f.(*frame.V1Frame); old {
		d.encoder.Version = streamwriter.V1
	} else {
		d.encoder.Version = streamwriter.V2
	}
	d.peer, d.pilot, d.autopilot = peer, f.GetComponentID(), autopilotOf(beat)
	if d.noteMode(beat); d.autopilot == nil {
		return errors.New("it is " + beat.Autopilot.String() + " on " + beat.Type.String() + ", not an ArduPilot or PX4 multirotor, so it is only watched")
	}
	d.askForStreams()
	return nil
}

// askForStreams asks for whatever is not arriving. ArduPilot sends nothing unasked.
func (d *driver) askForStreams() {
	if d.Vehicle.Watch || time.Since(d.askedAt) < askAgainAfter {
		return
	}
	for _, stream := range []struct {
		message.Message
		last     time.Time
		interval time.Duration
	}{
		{&common.MessageGlobalPositionInt{}, d.position.At, 250 * time.Millisecond}, {&common.MessageSysStatus{}, d.battery.At, time.Second},
		{&common.MessageGpsRawInt{}, d.fix.At, time.Second}, {&common.MessageExtendedSysState{}, d.landed.At, time.Second},
		{&common.MessageHomePosition{}, d.home.At, 2 * time.Second},
	} {
		if time.Since(stream.last) > askAgainAfter {
			d.askedAt = time.Now()
			_ = d.write(long(common.MAV_CMD_SET_MESSAGE_INTERVAL, float32(stream.GetID()), float32(stream.interval.Microseconds())), 0) // asked again if lost
		}
	}
}

// announce sends no heartbeat unless told to, because one can hide the loss of the pilot's ground station.
func (d *driver) announce() {
	endpoint, _ := site.ParseEndpoint(d.Vehicle.Endpoint)
	switch {
	case d.Vehicle.Heartbeat:
		_ = d.publish(&common.MessageHeartbeat{
			Type: common.MAV_TYPE_GCS, Autopilot: common.MAV_AUTOPILOT_INVALID, SystemStatus: common.MAV_STATE_ACTIVE, MavlinkVersion: 3,
		})
	case endpoint.Scheme == site.UDPOut: // the far end sends only to those that it hears from
		_ = d.publish(&common.MessagePing{TimeUsec: uint64(time.Now().UnixMicro())})
	}
}

func (d *driver) publish(m message.Message) error {
	payload, err := d.encoder.encode(m)
	if err != nil {
		return err
	}
	if d.Vehicle.Endpoint == site.OverMQTT {
		return d.Transport.Publish(d.Vehicle.DownTopic, payload)
	}
	return d.Transport.Publish(d.peer, payload)
}
