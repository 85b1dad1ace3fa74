// Package link keeps connections to brokers.
package link

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/url"
	"sync/atomic"
	"time"

	paho "github.com/eclipse/paho.mqtt.golang"

	"voiced/internal/fleet"
)

const (
	connectTimeout = 3 * time.Second
	writeTimeout   = time.Second
	keepAlive      = 2 * time.Second
	silentAfter    = 2 * time.Second
	firstRetry     = 100 * time.Millisecond
	slowestRetry   = 2 * time.Second
	subscribeError = 0x80
)

// MQTT is a connection that never delivers a message late. Commands are QoS 0, the session is clean,
// and every reconnection uses a new client, because paho's own would resend what it had kept.
type MQTT struct {
	// OnChange, if set before Run, is told when the connection opens and closes.
	OnChange func(connected bool)

	broker Broker
	// patience multiplies every time limit.
	patience  time.Duration
	log       *slog.Logger
	handlers  map[string]func(topic string, payload []byte)
	current   atomic.Pointer[session]
	lastHeard atomic.Pointer[time.Time]
}

type session struct {
	client paho.Client
	socket net.Conn
	lost   chan error
}

// NewMQTT returns a connection that Run will open.
func NewMQTT(broker Broker, log *slog.Logger) *MQTT {
	if broker.ClientID == "" {
		// Two clients with one id disconnect each other.
		broker.ClientID = "voiced-" + rand.Text()[:12]
	}
	return &MQTT{broker: broker, patience: 1, log: log, handlers: map[string]func(string, []byte){}}
}

// NewDistantMQTT is for a broker at the far end of a slow link, where nothing is urgent.
func NewDistantMQTT(broker Broker, log *slog.Logger) *MQTT {
	m := NewMQTT(broker, log)
	m.patience = 10
	return m
}

// Subscribe must be called before Run. Retained messages are dropped, because they look fresh and are not.
func (m *MQTT) Subscribe(filter string, handle func(topic string, payload []byte)) {
	m.handlers[filter] = handle
}

// Run connects, and reconnects, until ctx ends.
func (m *MQTT) Run(ctx context.Context) {
	retry, lastProblem := firstRetry, ""
	for ctx.Err() == nil {
		began := time.Now()
		connected, err := m.serve(ctx)
		if ctx.Err() != nil {
			return
		}
		if connected || err.Error() != lastProblem {
			m.log.Warn("no connection to the broker; retrying", "broker", m.broker.URL.Host, "error", err)
		}
		if lastProblem = err.Error(); connected && time.Since(began) > slowestRetry {
			retry = firstRetry
		}
		select {
		case <-ctx.Done():
		case <-time.After(retry):
			retry = min(2*retry, slowestRetry)
		}
	}
}

// serve lasts as long as one connection.
func (m *MQTT) serve(ctx context.Context) (connected bool, err error) {
	socket, err := m.broker.dial(ctx, m.patience*connectTimeout)
	if err != nil {
		return false, err
	}
	defer func() { _ = socket.Close() }()
	s := &session{socket: socket, lost: make(chan error, 1)}
	s.client = paho.NewClient(m.options(s))
	defer s.client.Disconnect(100)
	if err := m.open(ctx, s.client); err != nil {
		return false, err
	}
	m.log.Info("connected to the broker", "broker", m.broker.URL.Host)
	m.lastHeard.Store(new(time.Now()))
	m.set(s)
	select {
	case err = <-s.lost:
		m.set(nil)
	case <-ctx.Done():
		m.current.Store(nil)
	}
	return true, err
}

func (m *MQTT) set(s *session) {
	if m.current.Store(s); m.OnChange != nil {
		m.OnChange(s != nil)
	}
}

func (m *MQTT) options(s *session) *paho.ClientOptions {
	return paho.NewClientOptions().
		AddBroker("tcp://" + m.broker.URL.Host).
		SetCustomOpenConnectionFn(func(*url.URL, paho.ClientOptions) (net.Conn, error) { return s.socket, nil }).
		SetProtocolVersion(4).
		SetClientID(m.broker.ClientID).SetUsername(m.broker.Username).SetPassword(m.broker.Password).
		SetAutoReconnect(false).SetConnectRetry(false).SetCleanSession(true).
		SetKeepAlive(m.patience * keepAlive).SetPingTimeout(m.patience * keepAlive).
		SetWriteTimeout(m.patience * writeTimeout).SetConnectTimeout(m.patience * connectTimeout).
		SetConnectionLostHandler(func(_ paho.Client, err error) { s.end(err) })
}

func (m *MQTT) open(ctx context.Context, client paho.Client) error {
	if err := await(ctx, client.Connect(), m.patience*connectTimeout); err != nil {
		return err
	}
	for filter, handle := range m.handlers {
		token := client.Subscribe(filter, 0, func(_ paho.Client, message paho.Message) {
			if m.lastHeard.Store(new(time.Now())); !message.Retained() {
				handle(message.Topic(), message.Payload())
			}
		})
		if err := await(ctx, token, connectTimeout); err != nil {
			return err
		}
		if subscription, ok := token.(*paho.SubscribeToken); ok && subscription.Result()[filter] == subscribeError {
			return fmt.Errorf("the broker refused the subscription to %s", filter)
		}
	}
	return nil
}

func await(ctx context.Context, token paho.Token, limit time.Duration) error {
	select {
	case <-token.Done():
		return token.Error()
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(limit):
		return fmt.Errorf("the broker did not answer within %v", limit)
	}
}

// Connected reports whether the connection is open and subscribed.
func (m *MQTT) Connected() bool {
	s := m.current.Load()
	return s != nil && s.client.IsConnectionOpen()
}

// Publish writes a message now or fails. After any error but fleet.ErrLinkDown, the message may have left.
func (m *MQTT) Publish(topic string, payload []byte) error {
	return m.publish(context.Background(), topic, 0, payload)
}

// Deliver returns once the broker has acknowledged a message. It is never for a command.
func (m *MQTT) Deliver(ctx context.Context, topic string, payload []byte) error {
	return m.publish(ctx, topic, 1, payload)
}

func (m *MQTT) publish(ctx context.Context, topic string, qos byte, payload []byte) error {
	s := m.current.Load()
	if s == nil || !s.client.IsConnectionOpen() {
		return fleet.ErrLinkDown
	}
	err := await(ctx, s.client.Publish(topic, qos, false, payload), m.patience*writeTimeout)
	if err != nil {
		s.end(err) // a timeout does not withdraw the message
	}
	return err
}

// DropIfSilent ends a connection on which nothing has arrived lately, along with whatever it has not yet delivered.
func (m *MQTT) DropIfSilent() {
	if s := m.current.Load(); s != nil && time.Since(*m.lastHeard.Load()) > silentAfter {
		s.end(errors.New("the connection stalled"))
	}
}

func (s *session) end(cause error) {
	_ = rawSocket(s.socket).Close()
	select {
	case s.lost <- cause:
	default:
	}
}
