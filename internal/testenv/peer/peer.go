// Package peer gives tests a simulated vehicle on each protocol. None of them shares a message type with voiced's drivers,
// but for the JSON one, which is voiced's own simulator.
package peer

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"log/slog"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"voiced/internal/fleet"
	"voiced/internal/fleet/jsonproto"
	"voiced/internal/geo"
	"voiced/internal/link"
	"voiced/internal/sim"
	"voiced/internal/site"
	"voiced/internal/testenv"
)

// The kinds of peer.
const (
	JSON         = "json"
	STOMP        = "json-stomp"
	Dock         = "dji-dock"
	RC           = "dji-rc"
	CopterUDP    = "ardupilot-udp"
	CopterSerial = "ardupilot-serial"
	PX4TCP       = "px4-tcp"
	PX4MQTT      = "px4-mqtt"
	PX4UDPOut    = "px4-udpout"
	AGV          = "vda5050"
)

// speedUp is how many times too fast a drone flies.
const speedUp = 5

// Peer is one vehicle, which waits at its pad.
type Peer struct {
	// Keys are the vehicle's in a site file, and BrokerURL that of the broker that they call by the vehicle's id.
	Keys, BrokerURL string
	Flies           bool
	// Fault takes reject, mute, manual, failsafe or none, and whatever else the kind knows.
	Fault func(string)
	Cut   func(bool)

	t      testing.TB
	mu     sync.Mutex
	orders []string
}

// Orders lists what the vehicle has been sent that could move it, stop it or work its camera.
func (p *Peer) Orders() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.orders)
}

func (p *Peer) note(order string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.orders = append(p.orders, order)
}

// Start runs a peer until the test ends. It fails the test on anything that its protocol forbids.
func Start(t testing.TB, kind, id string, pad geo.Point) *Peer {
	t.Helper()
	p := &Peer{t: t, Flies: kind != AGV}
	switch kind {
	case JSON:
		p.startJSON(id, pad, p.broker("tcp://", testenv.NewMosquitto(t, "").Address))
	case STOMP:
		p.startJSON(id, pad, p.broker("stomp://guest:guest@", testenv.NewRabbitMQ(t)))
	case Dock, RC:
		p.startDJI(id, pad, kind == Dock, p.broker("tcp://", testenv.NewMosquitto(t, "").Address))
	case AGV:
		p.startAGV(id, pad, p.broker("tcp://", testenv.NewMosquitto(t, "").Address))
	default:
		p.startCopter(kind, pad)
	}
	if p.BrokerURL != "" {
		p.Keys += ", broker: " + id
	}
	return p
}

// broker returns the peer's own way to the broker, which a cut leaves alone.
func (p *Peer) broker(scheme, address string) link.Broker {
	proxy := testenv.NewProxy(p.t, address)
	p.BrokerURL, p.Cut = scheme+proxy.Address, proxy.Cut
	return testenv.Must(link.ParseBroker(scheme + address))(p.t)
}

func (p *Peer) run(work ...func(context.Context)) {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	for _, each := range work {
		running.Go(func() { each(ctx) })
	}
	p.t.Cleanup(func() {
		cancel()
		running.Wait()
	})
}

func (p *Peer) startJSON(id string, pad geo.Point, broker link.Broker) {
	log := slog.New(slog.DiscardHandler)
	conn, spec := link.New(broker, log), site.Vehicle{ID: id, Kind: site.Drone, SpeedMPS: 10, EnduranceMin: 300}
	spec.Protocol = site.JSON
	vehicles := sim.New(&site.Site{Vehicles: []site.Vehicle{spec}}, pad, speedUp, func(site.Vehicle) fleet.Transport { return conn }, log)
	conn.Subscribe(jsonproto.Topic(id, jsonproto.CommandTopic), func(_ string, payload []byte) { p.note(string(payload)) })
	p.Keys, p.Fault = "protocol: json", func(fault string) { testenv.Check(p.t, vehicles.Inject(id, fault)) }
	p.run(conn.Run, vehicles.Run)
}

func script(name string) string {
	return filepath.Join(testenv.Root(), "internal", "testenv", "peer", name)
}

// startScript gives the program faults on its input, and returns what follows READY on its output.
func (p *Peer) startScript(command *exec.Cmd) string {
	input, output := testenv.Must(command.StdinPipe())(p.t), testenv.Must(command.StdoutPipe())(p.t)
	command.Stderr = command.Stdout
	ready, taken, ended := make(chan string, 1), make(chan struct{}, 1), make(chan struct{})
	p.t.Cleanup(func() { <-ended })
	testenv.Start(p.t, command)
	go func() {
		defer close(ended)
		for lines := bufio.NewScanner(output); lines.Scan(); {
			switch word, rest, _ := strings.Cut(lines.Text(), " "); word {
			case "READY":
				ready <- rest
			case "TAKEN":
				taken <- struct{}{}
			case "ORDER":
				p.note(rest)
			default:
				p.t.Errorf("the peer says: %s", lines.Text())
			}
		}
	}()
	p.Fault = func(fault string) {
		testenv.Must(io.WriteString(input, fault+"\n"))(p.t)
		select {
		case <-taken:
		case <-ended:
		}
	}
	select {
	case text := <-ready:
		return text
	case <-ended:
		p.t.Fatal("the peer did not start")
		return ""
	}
}

// Python returns a command for a script that needs a module of scripts/requirements.txt.
func Python(t testing.TB, module string, args ...string) *exec.Cmd {
	python := testenv.Program(t, "python3")
	if exec.Command(python, "-c", "import "+module).Run() != nil {
		testenv.Missing(t, "the Python module "+module+" (scripts/requirements.txt)")
	}
	return exec.Command(python, args...)
}

func (p *Peer) startCopter(kind string, pad geo.Point) {
	autopilot, over, _ := strings.Cut(kind, "-")
	address := testenv.FreeAddress(p.t)
	if over == "mqtt" {
		address = p.broker("tcp://", testenv.NewMosquitto(p.t, "").Address).URL.Host
	}
	device := p.startScript(Python(p.t, "pymavlink, paho.mqtt", script("copter.py"), autopilot, over, address, fmt.Sprint(pad.Lat), fmt.Sprint(pad.Lon), fmt.Sprint(speedUp)))
	endpoint := "'" + over + "://" + address + "'"
	switch over {
	case "mqtt":
		endpoint = "mqtt, up_topic: copter/up, down_topic: copter/down"
	case "tcp":
		proxy := testenv.NewProxy(p.t, address)
		endpoint, p.Cut = "'tcp://"+proxy.Address+"'", proxy.Cut
	case "serial":
		endpoint = "'serial://" + device + "?baud=57600'"
	}
	if p.Keys = "protocol: mavlink, system_id: 7, endpoint: " + endpoint; p.Cut == nil {
		p.Cut = func(cut bool) { p.Fault(map[bool]string{true: "cut", false: "uncut"}[cut]) }
	}
}

func (p *Peer) startAGV(id string, pad geo.Point, broker link.Broker) {
	p.startScript(testenv.Node(p.t, "vda-5050-lib", script("agv.js"), "mqtt://"+broker.URL.Host, id))
	p.Keys = fmt.Sprintf("protocol: vda5050, manufacturer: test, serial: %s, endurance_min: 600, map: {id: yard, lat: %v, lon: %v, rotation_deg: 30}", id, pad.Lat, pad.Lon)
}
