// Package dji commands aircraft through the DJI Cloud API, by a dock or an RC Plus 2. It joins a broker
// on which another platform has already licensed and bound the gateway. docs/dji.md has what it sends.
package dji

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/google/uuid"

	"voiced/internal/fleet"
	"voiced/internal/fleet/drive"
	"voiced/internal/site"
)

// callLife is how long a reply or a flight's end is listened for.
const callLife = 2 * time.Hour

type object = map[string]any

type driver struct {
	*drive.Base
	aircraft aircraft
	gateway  gateway
	drc      drc
	// calls are known by their transaction, and flights by their own id.
	calls map[string]*call
	// flight is the last take-off or fly-to that voiced sent.
	flight *call
	// heldTakeoff is one that a hold came too early to stop.
	heldTakeoff *call
	// calledInAt is when voiced last asked for a return or a landing.
	calledInAt time.Time
	// recording is what voiced last made the camera do.
	recording drive.Reading[bool]
}

// call is a message that awaits a result, or a flight that awaits its end.
type call struct {
	method string
	sentAt time.Time
	result *int
	// status is a flight's last.
	status string
}

func (c *call) answered() bool { return c.result != nil }

func (c *call) succeeded() bool { return c.answered() && *c.result == 0 }

// message is the envelope of everything that a device sends.
type message struct {
	TID, BID, Method string
	NeedReply        int `json:"need_reply"`
	Data             json.RawMessage
}

// New starts listening to a gateway and its aircraft. The password is the one that the gateway uses for DRC.
func New(post drive.Post, drcPassword string) fleet.Driver {
	d := &driver{Base: drive.NewBase(post), calls: map[string]*call{}, drc: drc{password: drcPassword, calls: map[string]*call{}}}
	for topic, handle := range map[string]func(message) error{
		topicOf(post.Vehicle.AircraftSN, "osd"): d.hearAircraft, topicOf(post.Vehicle.AircraftSN, "state"): d.hearAircraft,
		d.topic("osd"): d.hearGateway, d.topic("state"): d.hearGateway, d.topic("events"): d.hearEvent,
		d.topic("services_reply"): d.hearReply, d.topic("property/set_reply"): d.hearReply, d.topic("drc/up"): d.hearDRC,
	} {
		d.Listen(topic, func(_ string, payload []byte) error {
			var m message
			if err := drive.DecodeJSON(payload, &m); err != nil {
				return err
			}
			if m.Data == nil {
				return errors.New("data is missing")
			}
			return handle(m)
		})
	}
	d.Every(time.Second, d.keepDRC)
	return d
}

func topicOf(serial, name string) string { return "thing/product/" + serial + "/" + name }

func (d *driver) topic(name string) string { return topicOf(d.Vehicle.GatewaySN, name) }

func (d *driver) isDock() bool { return d.Vehicle.Gateway == site.Dock }

func (d *driver) track(method string) (id string, c *call) {
	maps.DeleteFunc(d.calls, func(_ string, old *call) bool {
		return time.Since(old.sentAt) > callLife || old != d.flight && time.Since(old.sentAt) > 5*time.Minute
	})
	id, c = uuid.NewString(), &call{method: method, sentAt: time.Now()}
	d.calls[id] = c
	return id, c
}

// service sends a method once. DJI's own demo retries under a new transaction, which a gateway would carry out twice.
func (d *driver) service(method string, data object) (*call, error) {
	return d.transact("services", method, object{"method": method, "data": data})
}

func (d *driver) property(name string, value any) (*call, error) {
	return d.transact("property/set", name, object{"data": object{name: value}})
}

func (d *driver) transact(topic, name string, body object) (*call, error) {
	id, c := d.track(name)
	body["tid"], body["bid"], body["timestamp"] = id, uuid.NewString(), time.Now().UnixMilli()
	return c, d.PublishJSON(d.topic(topic), body)
}

type outcome struct {
	Result *int
	Output struct{ Status string }
}

func (d *driver) hearReply(m message) error {
	c := d.calls[m.TID]
	if c == nil { // the other platform's
		return nil
	}
	var fields map[string]json.RawMessage
	if err := drive.DecodeJSON(m.Data, &fields); err != nil {
		return err
	}
	if own, isProperty := fields[c.method]; isProperty {
		m.Data = own
	}
	return c.take(m.Data)
}

func (c *call) take(data []byte) error {
	var o outcome
	if err := drive.DecodeJSON(data, &o); err != nil {
		return err
	}
	if c.result = o.Result; o.Result == nil {
		return errors.New("the reply has no result")
	}
	if *o.Result == 0 && slices.Contains([]string{"rejected", "failed", "timeout"}, o.Output.Status) {
		c.result = new(notNow)
	}
	return nil
}

// ask sends something for an errand, and waits for it to succeed, or for other proof that it did.
func ask(e *drive.Errand, send func() (*call, error), proven func() bool) error {
	var c *call
	if err := e.Write(func() (err error) { c, err = send(); return err }); err != nil {
		return err
	}
	if err := e.Expect(func() bool { return c.answered() || proven != nil && proven() }); err != nil || !c.answered() {
		return err
	}
	return refusal(*c.result)
}

func (d *driver) askService(e *drive.Errand, method string, data object, proven func() bool) error {
	return ask(e, func() (*call, error) { return d.service(method, data) }, proven)
}
