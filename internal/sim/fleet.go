package sim

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"voiced/internal/fleet"
	"voiced/internal/fleet/jsonproto"
	"voiced/internal/geo"
	"voiced/internal/site"
)

const (
	tick = 200 * time.Millisecond
	// Pads lie on a slant, so that few routes from one pass over another.
	padSpacingM, padBearing = 40, 160
)

// Fault is a way in which a simulated vehicle misbehaves.
type Fault string

// The faults.
const (
	NoFault  Fault = "none"
	Reject   Fault = "reject"
	Silent   Fault = "silent"
	Mute     Fault = "mute" // it obeys and reports, and its replies are lost
	Failsafe Fault = "failsafe"
	Manual   Fault = "manual"
)

// Fleet is a site's vehicles, simulated. It may be used concurrently.
type Fleet struct {
	speedUp    float64
	mu         sync.Mutex
	vehicles   map[string]*vehicle
	transports map[string]fleet.Transport
}

// New parks the site's JSON vehicles in a row from home, and subscribes to their commands. They move speedUp times too fast.
func New(s *site.Site, home geo.Point, speedUp float64, transportOf func(site.Vehicle) fleet.Transport, log *slog.Logger) *Fleet {
	f := &Fleet{speedUp: speedUp, vehicles: map[string]*vehicle{}, transports: map[string]fleet.Transport{}}
	for i, spec := range s.Vehicles {
		if spec.Protocol == site.JSON {
			f.vehicles[spec.ID], f.transports[spec.ID] = newVehicle(spec, home.Moved(padBearing, padSpacingM*float64(i))), transportOf(spec)
		}
	}
	for id := range f.vehicles {
		f.listen(id, log)
	}
	return f
}

func (f *Fleet) listen(id string, log *slog.Logger) {
	f.transports[id].Subscribe(jsonproto.Topic(id, jsonproto.CommandTopic), func(topic string, payload []byte) {
		var command jsonproto.CommandMessage
		if err := json.Unmarshal(payload, &command); err != nil {
			log.Warn("ignored a bad command", "topic", topic, "error", err)
			return
		}
		f.mu.Lock()
		defer f.mu.Unlock()
		f.vehicles[id].command(command, time.Now())
	})
	f.transports[id].Subscribe("voiced/v1/sim/"+id+"/fault", func(_ string, payload []byte) {
		if err := f.Inject(id, strings.TrimSpace(string(payload))); err != nil {
			log.Warn("ignored a bad fault", "error", err)
		}
	})
}

// Inject gives a vehicle a Fault, or a charge such as "battery=15".
func (f *Fleet) Inject(id, fault string) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	v, faults := f.vehicles[id], []Fault{NoFault, Reject, Silent, Mute, Failsafe, Manual}
	text, setsBattery := strings.CutPrefix(fault, "battery=")
	charge, err := strconv.ParseFloat(text, 64)
	switch {
	case v == nil:
		return fmt.Errorf("the site has no JSON vehicle %q", id)
	case setsBattery && err == nil && charge >= 0 && charge <= 100:
		v.batteryPct = charge
	case slices.Contains(faults, Fault(fault)):
		v.setFault(Fault(fault))
	default:
		return fmt.Errorf("%.40q is not one of %v, or battery=PERCENT", fault, faults)
	}
	return nil
}

// Run moves the vehicles, and sends their replies and telemetry, until ctx ends.
func (f *Fleet) Run(ctx context.Context) {
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case now := <-ticker.C:
			for _, m := range f.advance(now) {
				if payload, err := json.Marshal(m.body); err == nil {
					_ = f.transports[jsonproto.VehicleOf(m.topic)].Publish(m.topic, payload) // what a real vehicle sends out of range is lost too
				}
			}
		}
	}
}

type message struct {
	topic string
	body  any
}

func (f *Fleet) advance(now time.Time) (messages []message) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for id, v := range f.vehicles {
		if v.advance(tick.Seconds() * f.speedUp); v.fault != Silent {
			messages = append(messages, message{jsonproto.Topic(id, jsonproto.TelemetryTopic), v.telemetry(now)})
			for _, reply := range v.replies {
				messages = append(messages, message{jsonproto.Topic(id, jsonproto.ReplyTopic), reply})
			}
		}
		v.replies = nil
	}
	return messages
}
