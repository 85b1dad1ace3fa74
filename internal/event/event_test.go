package event

import (
	"io"
	"log/slog"
	"testing"
	"testing/synctest"
	"time"
)

func TestABadHandlerHarmsOnlyItself(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		bus, got := NewBus(slog.New(slog.DiscardHandler)), 0
		hung := bus.Subscribe(t.Context(), "hung", 1, func(Event) error { <-t.Context().Done(); return nil })
		panics := bus.Subscribe(t.Context(), "panics", 2, func(Event) error { panic("bug") })
		good := bus.Subscribe(t.Context(), "good", 3, func(Event) error { got++; return nil })
		fails := bus.Subscribe(t.Context(), "fails", 4, func(Event) error { return io.EOF })
		for range 1000 {
			bus.Publish(Event{})
			synctest.Wait()
		}
		if got != 1000 || good.Lost() != 0 || panics.Lost() != 1000 || fails.Lost() != 1000 || hung.Lost() != 1000-queueSize-1 {
			t.Errorf("got %d; lost %d, %d and %d", got, good.Lost(), panics.Lost(), hung.Lost())
		}
		bus.Drain(time.Second) // the test would deadlock if it waited for the hung one
	})
}
