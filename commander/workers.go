package commander

import (
	"errors"
	"sync"
	"time"
)

const (
	tickInterval = 100 * time.Millisecond
	writeQueue   = 4096
	sendQueue    = 64
	drainLimit   = 3 * time.Second
)

// workers do the I/O that the core asks for: one writes the journal, and one for each vehicle writes to the link.
type workers struct {
	writes   chan write
	senders  map[string]chan *order
	stopping chan struct{}
	closed   bool
	running  sync.WaitGroup
}

func (c *Commander) startWorkers() {
	c.writes, c.senders, c.stopping = make(chan write, writeQueue), map[string]chan *order{}, make(chan struct{})
	c.running.Go(c.writeJournal)
	c.running.Go(func() {
		ticker := time.NewTicker(tickInterval)
		defer ticker.Stop()
		for {
			select {
			case <-ticker.C:
				if c.step(c.core.tick); c.options.Beat != nil {
					c.options.Beat()
				}
			case <-c.stopping:
				return
			}
		}
	})
}

// step gives the core one input, and hands out its effects without waiting for any.
func (c *Commander) step(input func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.core.now = time.Now()
	input()
	for {
		out := c.core.out
		if c.core.out = (effects{}); c.closed || len(out.sends)+len(out.writes)+len(out.reports)+len(out.abandon) == 0 {
			return
		}
		for _, o := range out.sends {
			select {
			case c.sender(o.unit.vehicle.ID) <- o:
			default: // the link has stalled: a hold is repeated, and anything else runs out of time
			}
		}
		for _, w := range out.writes {
			select {
			case c.writes <- w:
			default:
				c.core.journalled(w, errors.New("the journal is too far behind"))
			}
		}
		for _, report := range out.reports {
			c.options.Report(report)
		}
		for _, vehicle := range out.abandon {
			c.running.Go(func() { c.options.Link.Abandon(vehicle) })
		}
	}
}

func (c *Commander) sender(vehicle string) chan<- *order {
	if c.senders[vehicle] == nil {
		queue := make(chan *order, sendQueue)
		c.senders[vehicle] = queue
		c.running.Go(func() {
			for o := range queue {
				c.send(o)
			}
		})
	}
	return c.senders[vehicle]
}

// send is the one place that writes to a vehicle. A hold that comes after the test is written after the order.
func (c *Commander) send(o *order) {
	var write func() error
	c.step(func() {
		if wire, mayGo := o.release(); mayGo {
			write = func() error { return c.options.Link.Send(wire) }
		}
	})
	if write != nil {
		err := write()
		c.step(func() { o.written(err) })
	}
}

func (c *Commander) writeJournal() {
	for w := range c.writes {
		var err error
		if w.change != nil {
			err = c.options.Journal.Advance(w.entry.ID, *w.change)
		} else {
			err = c.options.Journal.Append(w.entry)
		}
		if err != nil {
			c.options.Log.Error("cannot write the journal", "error", err)
		}
		c.step(func() { c.core.journalled(w, err) })
	}
}

// Close finishes the writes already queued, for a few seconds at most. Vehicles carry on with what they have accepted.
func (c *Commander) Close() {
	c.mu.Lock()
	if !c.closed {
		c.closed = true
		close(c.stopping)
		close(c.writes)
		for _, queue := range c.senders {
			close(queue)
		}
	}
	c.mu.Unlock()
	finished := make(chan struct{})
	go func() {
		c.running.Wait()
		close(finished)
	}()
	select {
	case <-finished:
	case <-time.After(drainLimit):
	}
}
