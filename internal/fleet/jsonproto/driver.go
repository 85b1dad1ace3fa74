package jsonproto

import (
	"voiced/internal/fleet"
	"voiced/internal/fleet/drive"
)

// driver has no errands: each order is one message, and the vehicle does the rest.
type driver struct{ *drive.Base }

// New starts listening to a vehicle.
func New(post drive.Post) fleet.Driver {
	d := driver{drive.NewBase(post)}
	relay(d, TelemetryTopic, decodeTelemetry, post.Listener.Telemetry)
	relay(d, ReplyTopic, decodeReply, post.Listener.Reply)
	return d
}

func relay[T any](d driver, kind string, decode func([]byte) (T, error), deliver func(string, T)) {
	d.Listen(Topic(d.Vehicle.ID, kind), func(_ string, payload []byte) error {
		message, err := decode(payload)
		if err == nil {
			deliver(d.Vehicle.ID, message)
		}
		return err
	})
}

func (d driver) Send(order fleet.Order) error {
	payload, err := encodeOrder(order)
	if err != nil {
		return err
	}
	return d.Transport.Publish(Topic(d.Vehicle.ID, CommandTopic), payload)
}
