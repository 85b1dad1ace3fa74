package link

import (
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"net"
	"net/url"
	"slices"
	"time"

	paho "github.com/eclipse/paho.mqtt.golang"

	"voiced/internal/fleet"
)

const (
	subscribeError = 0x80
	// filtersAtOnce is what hosted brokers allow in one request.
	filtersAtOnce = 8
)

// New returns a connection to an MQTT or STOMP broker, which Run will open.
func New(broker Broker, log *slog.Logger) *Conn {
	if broker.STOMP {
		return newConn(log.With("broker", broker.URL.Host), stompClient{broker}.open)
	}
	return newMQTT(broker, 1, log)
}

// NewDistantMQTT is for a broker at the far end of a slow link, where nothing is urgent.
func NewDistantMQTT(broker Broker, log *slog.Logger) *Conn { return newMQTT(broker, 10, log) }

func newMQTT(broker Broker, patience time.Duration, log *slog.Logger) *Conn {
	if broker.ClientID == "" {
		// Two clients with one id disconnect each other.
		broker.ClientID = "voiced-" + rand.Text()[:12]
	}
	return newConn(log.With("broker", broker.URL.Host), mqttClient{broker, patience}.open)
}

// mqttClient sends commands at QoS 0 in a clean session. Every connection has a new paho client,
// because paho's own reconnection would resend what it had kept.
type mqttClient struct {
	Broker
	// patience multiplies every time limit.
	patience time.Duration
}

func (m mqttClient) open(ctx context.Context, c *Conn, s *session) error {
	socket, err := m.dial(ctx, m.patience*connectTimeout)
	if err != nil {
		return err
	}
	client := paho.NewClient(m.options(socket).
		SetConnectionLostHandler(func(_ paho.Client, err error) { s.end(err) }).
		SetDefaultPublishHandler(func(_ paho.Client, message paho.Message) {
			if !message.Retained() { // it would look fresh, and is not
				c.receive(message.Topic(), message.Payload())
			}
		}))
	s.cut, s.leave = func() { _ = rawSocket(socket).Close() }, func() { client.Disconnect(100) }
	s.write = func(ctx context.Context, topic string, payload []byte, acknowledged bool) error {
		if !client.IsConnectionOpen() {
			return fleet.ErrLinkDown
		}
		var qos byte
		if acknowledged {
			qos = 1
		}
		return await(ctx, client.Publish(topic, qos, false, payload), m.patience*writeTimeout)
	}
	s.follow = func(added, removed []string) error {
		if len(removed) > 0 {
			client.Unsubscribe(removed...) // whatever still arrives has no handler
		}
		return m.subscribe(ctx, client, added, c.log)
	}
	return await(ctx, client.Connect(), m.patience*connectTimeout)
}

func (m mqttClient) options(socket net.Conn) *paho.ClientOptions {
	return paho.NewClientOptions().
		AddBroker("tcp://" + m.URL.Host).
		SetCustomOpenConnectionFn(func(*url.URL, paho.ClientOptions) (net.Conn, error) { return socket, nil }).
		SetProtocolVersion(4).
		SetClientID(m.ClientID).SetUsername(m.Username).SetPassword(m.Password).
		SetAutoReconnect(false).SetConnectRetry(false).SetCleanSession(true).
		SetKeepAlive(m.patience * keepAlive).SetPingTimeout(m.patience * keepAlive).
		SetWriteTimeout(m.patience * writeTimeout).SetConnectTimeout(m.patience * connectTimeout)
}

// subscribe only logs a refusal, so that one vehicle's permissions cannot cut off the others.
func (m mqttClient) subscribe(ctx context.Context, client paho.Client, filters []string, log *slog.Logger) error {
	var tokens []paho.Token
	for some := range slices.Chunk(filters, filtersAtOnce) {
		request := map[string]byte{}
		for _, filter := range some {
			request[filter] = 0
		}
		tokens = append(tokens, client.SubscribeMultiple(request, nil))
	}
	for _, token := range tokens {
		if err := await(ctx, token, m.patience*connectTimeout); err != nil {
			return err
		}
		if subscription, ok := token.(*paho.SubscribeToken); ok {
			for filter, result := range subscription.Result() {
				if result == subscribeError {
					log.Error("the broker refused a subscription", "topic", filter)
				}
			}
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
