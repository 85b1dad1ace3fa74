// Package link keeps connections to brokers, sockets and serial ports. None of them delivers a message late.
package link

import (
	"context"
	"errors"
	"log/slog"
	"sync/atomic"
	"time"

	"voiced/internal/fleet"
)

const (
	connectTimeout = 3 * time.Second
	writeTimeout   = time.Second
	keepAlive      = 2 * time.Second
	silentAfter    = 3 * time.Second
	firstRetry     = 100 * time.Millisecond
	slowestRetry   = 2 * time.Second
)

// Conn is a fleet.Transport that reconnects by itself. Each connection starts afresh, with nothing kept from the last.
type Conn struct {
	// OnChange, if set before Run, is told when the connection opens and closes.
	OnChange func(connected bool)

	log  *slog.Logger
	open func(context.Context, *Conn, *session) error
	subscriptions
	current   atomic.Pointer[session]
	lastHeard atomic.Pointer[time.Time]
}

// session is one connection. Conn.open fills in what its kind of connection does.
type session struct {
	lost chan error
	// cut ends the connection at once, and discards what has not left.
	cut func()
	// leave, which may be nil, says goodbye when voiced stops.
	leave func()
	write func(ctx context.Context, topic string, payload []byte, acknowledged bool) error
	// follow, which may be nil, brings the far end's subscriptions up to date.
	follow func(added, removed []string) error
}

func newConn(log *slog.Logger, open func(context.Context, *Conn, *session) error) *Conn {
	return &Conn{log: log, open: open, subscriptions: subscriptions{changed: make(chan struct{}, 1)}}
}

// Run connects, and reconnects, until ctx ends.
func (c *Conn) Run(ctx context.Context) {
	retry, lastProblem := firstRetry, ""
	for ctx.Err() == nil {
		began := time.Now()
		connected, err := c.serve(ctx)
		if ctx.Err() != nil {
			return
		}
		if connected || err.Error() != lastProblem {
			c.log.Warn("no connection; retrying", "error", err)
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
func (c *Conn) serve(ctx context.Context) (connected bool, err error) {
	s, followed := &session{lost: make(chan error, 1), cut: func() {}}, map[string]bool{}
	defer func() { s.cut() }()
	if err := c.open(ctx, c, s); err != nil {
		return false, err
	}
	if err := c.catchUp(s, followed); err != nil {
		return false, err
	}
	c.log.Info("connected")
	c.lastHeard.Store(new(time.Now()))
	c.set(s)
	for err == nil {
		select {
		case err = <-s.lost:
		case <-c.changed:
			err = c.catchUp(s, followed)
		case <-ctx.Done():
			if c.current.Store(nil); s.leave != nil {
				s.leave()
			}
			return true, nil
		}
	}
	c.set(nil)
	return true, err
}

func (c *Conn) catchUp(s *session, followed map[string]bool) error {
	if added, removed := c.since(followed); s.follow != nil {
		return s.follow(added, removed)
	}
	return nil
}

func (c *Conn) set(s *session) {
	if c.current.Store(s); c.OnChange != nil {
		c.OnChange(s != nil)
	}
}

func (c *Conn) receive(topic string, payload []byte) {
	c.lastHeard.Store(new(time.Now()))
	for _, handle := range c.matching(topic) {
		(*handle)(topic, payload)
	}
}

// Connected reports whether the connection is open and subscribed.
func (c *Conn) Connected() bool {
	s := c.current.Load()
	return s != nil && len(s.lost) == 0
}

// Publish writes a message now or fails. After any error but fleet.ErrLinkDown, the message may have left.
func (c *Conn) Publish(topic string, payload []byte) error {
	return c.publish(context.Background(), topic, payload, false)
}

// Deliver returns once an MQTT broker has acknowledged a message. It is never for a command.
func (c *Conn) Deliver(ctx context.Context, topic string, payload []byte) error {
	return c.publish(ctx, topic, payload, true)
}

func (c *Conn) publish(ctx context.Context, topic string, payload []byte, acknowledged bool) error {
	s := c.current.Load()
	if s == nil || len(s.lost) > 0 {
		return fleet.ErrLinkDown
	}
	err := s.write(ctx, topic, payload, acknowledged)
	if err != nil && !errors.Is(err, fleet.ErrLinkDown) {
		s.end(err) // a timeout does not withdraw the message
	}
	return err
}

// DropIfSilent ends a connection on which nothing has arrived lately, along with whatever it has not yet delivered.
func (c *Conn) DropIfSilent() {
	if s := c.current.Load(); s != nil && time.Since(*c.lastHeard.Load()) > silentAfter {
		s.end(errors.New("the connection stalled"))
	}
}

func (s *session) end(cause error) {
	select {
	case s.lost <- cause:
	default:
	}
	s.cut()
}
