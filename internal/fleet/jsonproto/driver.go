package jsonproto

import (
	"log/slog"
	"sync"
	"time"

	"voiced/internal/fleet"
)

const (
	complaintInterval = 10 * time.Second
	maxComplaints     = 100 // in one interval
)

// Transport carries messages on topics.
type Transport interface {
	Publish(topic string, payload []byte) error
	Subscribe(filter string, handle func(topic string, payload []byte))
	Connected() bool
	DropIfSilent()
}

// Adapter is a fleet.Link that speaks the protocol over a transport.
type Adapter struct {
	transport Transport
	log       *slog.Logger

	mu         sync.Mutex
	complained map[string]bool
	since      time.Time
}

// New returns an adapter. It hears nothing until Listen is called.
func New(transport Transport, log *slog.Logger) *Adapter {
	return &Adapter{transport: transport, log: log, complained: map[string]bool{}}
}

// Listen passes every valid message to the listener, and logs the others.
func (a *Adapter) Listen(listener fleet.Listener) {
	subscribe(a, TelemetryTopic, decodeTelemetry, listener.Telemetry)
	subscribe(a, ReplyTopic, decodeReply, listener.Reply)
}

func subscribe[T any](a *Adapter, kind string, decode func([]byte) (T, error), deliver func(string, T)) {
	a.transport.Subscribe(Topic("+", kind), func(topic string, payload []byte) {
		if message, err := decode(payload); err != nil {
			a.complain(kind, VehicleOf(topic), err)
		} else {
			deliver(VehicleOf(topic), message)
		}
	})
}

// complain logs each fault once in an interval, because a vehicle repeats its faults many times a second.
func (a *Adapter) complain(kind, vehicle string, err error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if time.Since(a.since) > complaintInterval {
		clear(a.complained)
		a.since = time.Now()
	}
	if key := kind + vehicle + err.Error(); !a.complained[key] && len(a.complained) < maxComplaints {
		a.complained[key] = true
		a.log.Warn("ignored bad "+kind, "vehicle", vehicle, "error", err)
	}
}

// Send implements fleet.Link.
func (a *Adapter) Send(order fleet.Order) error {
	payload, err := encodeOrder(order)
	if err != nil {
		return err
	}
	return a.transport.Publish(Topic(order.Vehicle, CommandTopic), payload)
}

// Up implements fleet.Link.
func (a *Adapter) Up(string) bool { return a.transport.Connected() }

// Abandon implements fleet.Link.
func (a *Adapter) Abandon(string) { a.transport.DropIfSilent() }
