package understand

import (
	"context"
	"sync"
)

// turns lets a look for a hold take the processor from other recognition.
type turns struct {
	mu      sync.Mutex
	running map[*context.CancelFunc]bool
	// glances counts the looks under way, and quiet is closed when there are none.
	glances int
	quiet   chan struct{}
}

// interrupt stops the work in progress, which starts again once done is called.
func (t *turns) interrupt() (done func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.glances++; t.glances == 1 {
		t.quiet = make(chan struct{})
	}
	for cancel := range t.running {
		(*cancel)()
	}
	return func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		if t.glances--; t.glances == 0 {
			close(t.quiet)
		}
	}
}

func (t *turns) busy() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.glances > 0 || len(t.running) > 0
}

// take runs work, which is interrupted once at most: it may hold a 停 itself.
func (t *turns) take(ctx context.Context, work func(context.Context) error) error {
	first, cancel := context.WithCancel(ctx)
	defer cancel()
	t.mu.Lock()
	if t.running == nil {
		t.running = map[*context.CancelFunc]bool{}
	}
	t.running[&cancel] = true
	t.mu.Unlock()

	err := work(first)

	t.mu.Lock()
	delete(t.running, &cancel)
	quiet := t.quiet
	t.mu.Unlock()
	if err == nil || first.Err() == nil || ctx.Err() != nil {
		return err
	}
	select {
	case <-quiet:
		return work(ctx)
	case <-ctx.Done():
		return ctx.Err()
	}
}
