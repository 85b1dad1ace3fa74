package console

import (
	"context"
	"encoding/json"
	"sync"
	"sync/atomic"
	"time"

	"voiced/internal/event"
	"voiced/internal/geo"
	"voiced/internal/plan"
	"voiced/internal/site"
)

const (
	stateInterval = 250 * time.Millisecond
	maxClients    = 16
	clientQueue   = 256
	keptLines     = 50
	// A trail has a point every few metres, for some kilometres.
	trailPoints, trailStepM = 600, 5
)

// hub gives every page the same messages, and a new page what it has missed.
type hub struct {
	mu      sync.Mutex
	clients map[*client]bool
	site    *site.Site
	lines   []message
	trails  map[string][]position

	serving sync.WaitGroup
	dropped atomic.Uint64
}

// client is one page. One that falls behind is cut off, so that it shows as disconnected and not as live.
type client struct {
	queue chan []byte
	drop  context.CancelFunc
}

// Screens counts the pages that are open.
func (h *hub) Screens() int {
	h.mu.Lock()
	defer h.mu.Unlock()
	return len(h.clients)
}

// Dropped counts the pages that were cut off for falling behind.
func (h *hub) Dropped() uint64 { return h.dropped.Load() }

func (h *hub) send(to map[*client]bool, messages ...message) {
	for _, m := range messages {
		payload, err := json.Marshal(m)
		for each := range to {
			if err != nil {
				break
			}
			select {
			case each.queue <- payload:
			default:
				h.dropped.Add(1)
				delete(h.clients, each)
				each.drop()
			}
		}
	}
}

func (c *Console) join(each *client) (joined bool) {
	situation := c.box.Situation()
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.clients) >= maxClients {
		return false
	}
	history := message{"type": "history", "lines": append([]message{}, c.lines...), "trails": c.trails}
	c.clients[each] = true
	c.send(map[*client]bool{each: true}, c.siteMessage(situation.Site), history, c.stateMessage(situation))
	return true
}

func (h *hub) leave(each *client) {
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.clients, each)
}

// Show is an event.Handler.
func (c *Console) Show(e event.Event) error {
	if e.Text == "" && (e.Heard == nil || e.Heard.Text == "") {
		return nil
	}
	s := c.box.Situation().Site
	line := lineMessage(s, e)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.lines = append(c.lines[max(0, len(c.lines)+1-keptLines):], line)
	c.send(c.clients, append([]message{line}, signals(s, e)...)...)
	return nil
}

func (c *Console) broadcastState(ctx context.Context) {
	for ticks := time.Tick(stateInterval); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		situation := c.box.Situation()
		c.mu.Lock()
		if c.extendTrails(situation); len(c.clients) > 0 {
			if situation.Site != c.site {
				c.send(c.clients, c.siteMessage(situation.Site))
			}
			c.send(c.clients, c.stateMessage(situation))
		}
		c.site = situation.Site
		c.mu.Unlock()
	}
}

func (h *hub) extendTrails(s plan.Situation) {
	for id := range h.trails {
		if _, listed := s.Vehicles[id]; !listed {
			delete(h.trails, id)
		}
	}
	for id, status := range s.Vehicles {
		trail := h.trails[id]
		if last := len(trail) - 1; status.Fresh() && (last < 0 || status.Distance(geo.Point{Lat: trail[last][0], Lon: trail[last][1]}) > trailStepM) {
			h.trails[id] = append(trail[max(0, len(trail)+1-trailPoints):], positionOf(status.Point))
		}
	}
}
