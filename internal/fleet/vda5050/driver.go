// Package vda5050 commands ground robots that speak VDA 5050 2.x and can plan their own way. docs/vda5050.md has what it sends.
package vda5050

import (
	"crypto/rand"
	"maps"
	"strings"
	"time"

	"voiced/internal/fleet"
	"voiced/internal/fleet/drive"
)

const pollInterval = time.Second

type object = map[string]any

type driver struct {
	*drive.Base
	state    drive.Reading[state]
	position drive.Reading[position]
	// order is the last that was sent.
	order     fleet.Order
	headerIDs map[string]uint32
	polledAt  time.Time

	pauseSentAt time.Time
	pausedByUs  bool
	// pauseID is the last pause's action.
	pauseID string
}

// New starts listening to a robot.
func New(post drive.Post) fleet.Driver {
	d := &driver{Base: drive.NewBase(post), headerIDs: map[string]uint32{}}
	d.Listen(d.topic("state"), d.hearState)
	d.Listen(d.topic("visualization"), d.hearVisualization)
	d.Every(pollInterval/4, d.poll)
	return d
}

func (d *driver) topic(name string) string {
	return strings.Join([]string{d.Vehicle.Interface, "v2", d.Vehicle.Manufacturer, d.Vehicle.Serial, name}, "/")
}

// poll asks for a state when what the robot sends unasked is too seldom to command it by.
func (d *driver) poll() {
	needed := d.state.Within(stateLife) == nil || d.Busy() || d.position.Within(pollInterval) == nil
	if needed && d.state.Within(pollInterval) == nil && time.Since(d.polledAt) >= pollInterval {
		d.polledAt = time.Now()
		_ = d.instant("stateRequest", newID()) // asked again if lost
	}
}

func newID() string { return "voiced-" + strings.ToLower(rand.Text()[:16]) }

func (d *driver) publish(name string, body object) error {
	maps.Copy(body, object{
		"headerId": d.headerIDs[name], "timestamp": time.Now().UTC().Format("2006-01-02T15:04:05.000Z"),
		"version": d.Vehicle.Version, "manufacturer": d.Vehicle.Manufacturer, "serialNumber": d.Vehicle.Serial,
	})
	d.headerIDs[name]++
	return d.PublishJSON(d.topic(name), body)
}

// instant puts the list under both keys unless told otherwise: robots differ, and one that misses its key drives on.
func (d *driver) instant(action, id string) error {
	body := object{}
	for _, key := range []string{"actions", "instantActions"} {
		if d.Vehicle.InstantActionsKey == key || d.Vehicle.InstantActionsKey == "both" {
			body[key] = []object{{"actionType": action, "actionId": id, "blockingType": "NONE"}}
		}
	}
	return d.publish("instantActions", body)
}

func (d *driver) pause() error {
	d.pauseSentAt, d.pauseID = time.Now(), newID()
	return d.instant("startPause", d.pauseID)
}
