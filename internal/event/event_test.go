package event

import (
	"log/slog"
	"testing"
	"testing/synctest"
)

func TestABadHandlerHarmsOnlyItself(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		bus, got := NewBus(slog.New(slog.DiscardHandler)), 0
		hung := bus.Subscribe(t.Context(), "hung", 1, func(Event) { <-t.Context().Done() })
		panics := bus.Subscribe(t.Context(), "panics", 2, func(Event) { panic("bug") })
		good := bus.Subscribe(t.Context(), "good", 3, func(Event) { got++ })
		for range 1000 {
			bus.Publish(Event{})
			synctest.Wait()
		}
		if got != 1000 || good.Lost() != 0 || panics.Lost() != 1000 || hung.Lost() != 1000-queueSize-1 {
			t.Errorf("got %d; lost %d, %d and %d", got, good.Lost(), panics.Lost(), hung.Lost())
		}
	})
}
