// Package mixed is the link to a whole fleet: it gives each vehicle the driver and the connection that the site asks for.
package mixed

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"

	"voiced/internal/fleet"
	"voiced/internal/fleet/dji"
	"voiced/internal/fleet/drive"
	"voiced/internal/fleet/jsonproto"
	"voiced/internal/fleet/mavlink"
	"voiced/internal/fleet/vda5050"
	"voiced/internal/link"
	"voiced/internal/site"
	"voiced/internal/textfile"
)

// Brokers are the configuration's, by name. The usual one has the empty name.
type Brokers map[string]link.Broker

// Fleet is a fleet.Link. It may be used concurrently.
type Fleet struct {
	// Listener and OnChange must be set before the first Serve. OnChange is told whether any connection that was open is now closed.
	Listener fleet.Listener
	OnChange func(anyCut bool)

	brokers Brokers
	log     *slog.Logger
	// members is replaced whole, so that reading it never waits: the commander asks with its lock held.
	members atomic.Pointer[map[string]*member]
	serving sync.Mutex
	lines   map[string]*line

	cutMu sync.Mutex
	cut   map[*line]bool
}

type member struct {
	site.Connection
	fleet.Driver
	line *line
}

// line is a connection, which vehicles may share.
type line struct {
	*link.Conn
	stop func()
}

// New returns a fleet with no vehicles.
func New(brokers Brokers, log *slog.Logger) *Fleet {
	f := &Fleet{brokers: brokers, log: log, lines: map[string]*line{}, cut: map[*line]bool{}}
	f.members.Store(new(map[string]*member{}))
	return f
}

// Check lists what a site needs that the configuration does not have.
func (b Brokers) Check(s *site.Site) error {
	var problems []error
	for _, v := range s.Vehicles {
		_, err := drcPassword(v)
		if broker, known := b[v.Broker]; !known {
			err = errors.Join(err, fmt.Errorf("the configuration's brokers have none named %q", v.Broker))
		} else if broker.STOMP && v.Protocol != site.JSON {
			err = errors.Join(err, fmt.Errorf("only the json protocol runs over STOMP, as the broker %s does", v.Broker))
		}
		if err != nil {
			problems = append(problems, fmt.Errorf("vehicle %s: %w", v.ID, err))
		}
	}
	return errors.Join(problems...)
}

func drcPassword(v site.Vehicle) (string, error) {
	if v.DRC.PasswordFile == "" {
		return "", nil
	}
	password, err := textfile.Read(v.DRC.PasswordFile, 4096)
	if err != nil {
		return "", fmt.Errorf("drc.password_file: %w", err)
	}
	return strings.TrimRight(string(password), "\n"), nil
}

// Serve moves to a site's vehicles, which must have passed Check. Those whose settings are the same are not disturbed.
func (f *Fleet) Serve(vehicles []site.Vehicle) {
	f.serving.Lock()
	defer f.serving.Unlock()
	old, members, lines := *f.members.Load(), map[string]*member{}, map[string]*line{}
	var opened []*line
	for _, v := range vehicles {
		if lines[v.Line()] == nil {
			if lines[v.Line()] = f.lines[v.Line()]; lines[v.Line()] == nil {
				lines[v.Line()] = f.newLine(v)
				opened = append(opened, lines[v.Line()])
			}
		}
		if m := old[v.ID]; m != nil && m.Connection == v.Connection {
			members[v.ID] = m
		} else if driver, err := f.newDriver(v, lines[v.Line()]); err != nil {
			f.log.Error("cannot reach a vehicle", "vehicle", v.ID, "error", err)
		} else {
			members[v.ID] = &member{v.Connection, driver, lines[v.Line()]}
		}
	}
	f.members.Store(&members)
	for id, m := range old {
		if members[id] != m {
			m.Close()
		}
	}
	for key, l := range f.lines {
		if lines[key] == nil {
			l.stop()
			f.changed(l, true)
		}
	}
	f.lines = lines
	for _, l := range opened {
		l.start()
	}
}

func (f *Fleet) newLine(v site.Vehicle) *line {
	l := &line{}
	if endpoint, err := site.ParseEndpoint(v.Endpoint); err == nil {
		l.Conn = link.NewPort(endpoint, f.log)
	} else {
		l.Conn = link.New(f.brokers[v.Broker], f.log)
	}
	l.OnChange = func(connected bool) { f.changed(l, connected) }
	return l
}

func (l *line) start() {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { l.Run(ctx) })
	l.stop = func() {
		cancel()
		running.Wait()
	}
}

func (f *Fleet) changed(l *line, well bool) {
	f.cutMu.Lock()
	defer f.cutMu.Unlock()
	if f.cut[l] = true; well {
		delete(f.cut, l)
	}
	f.OnChange(len(f.cut) > 0)
}

func (f *Fleet) newDriver(v site.Vehicle, l *line) (fleet.Driver, error) {
	post := drive.Post{Vehicle: v, Transport: l, Listener: f.Listener, Log: f.log.With("vehicle", v.ID)}
	if v.Watch {
		post.Transport = readOnly{l}
	}
	switch v.Protocol {
	case site.DJI:
		password, err := drcPassword(v)
		if err != nil {
			return nil, err
		}
		return dji.New(post, password), nil
	case site.MAVLink:
		return mavlink.New(post)
	case site.VDA5050:
		return vda5050.New(post), nil
	default:
		return jsonproto.New(post), nil
	}
}

// readOnly stands behind the commander's check, so that no driver can write to a vehicle that another box commands.
type readOnly struct{ fleet.Transport }

func (readOnly) Publish(string, []byte) error { return fleet.ErrLinkDown }

func (f *Fleet) member(vehicle string) *member { return (*f.members.Load())[vehicle] }

// Send implements fleet.Link.
func (f *Fleet) Send(order fleet.Order) error {
	if m := f.member(order.Vehicle); m != nil {
		return m.Send(order)
	}
	return fleet.ErrLinkDown
}

// Up implements fleet.Link.
func (f *Fleet) Up(vehicle string) bool {
	m := f.member(vehicle)
	return m != nil && m.line.Connected()
}

// Abandon implements fleet.Link.
func (f *Fleet) Abandon(vehicle string) {
	if m := f.member(vehicle); m != nil {
		m.line.DropIfSilent()
	}
}

// Close ends every connection.
func (f *Fleet) Close() { f.Serve(nil) }
