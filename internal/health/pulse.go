package health

import (
	"maps"
	"slices"
	"sync"
	"time"
)

// BeatInterval is how often a loop must call its beat, when it has nothing else to do.
const BeatInterval = time.Second

// stalledAfter is several times the longest that a loop waits for the disk.
const stalledAfter = 15 * time.Second

// Pulse knows when each loop last turned. The zero value is ready, and may be used concurrently.
type Pulse struct {
	mu   sync.Mutex
	last map[string]time.Time
}

// Watch adds a loop, which must itself call beat. A timer beside it would go on after it had stuck.
func (p *Pulse) Watch(loop string) (beat func()) {
	beat = func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		if p.last == nil {
			p.last = map[string]time.Time{}
		}
		p.last[loop] = time.Now()
	}
	beat()
	return beat
}

// Stalled lists the loops that have stopped turning.
func (p *Pulse) Stalled() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.DeleteFunc(slices.Sorted(maps.Keys(p.last)), func(loop string) bool { return time.Since(p.last[loop]) < stalledAfter })
}
