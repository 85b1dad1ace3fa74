package listen

import (
	"context"
	"fmt"
	"time"

	"github.com/warthog618/go-gpiocdev"
)

// GPIO is a talk key wired to a pin: to ground, unless ActiveHigh is set.
type GPIO struct {
	// Chip is empty if there is none.
	Chip       string `yaml:"chip"`
	Line       int    `yaml:"line"`
	ActiveHigh bool   `yaml:"active_high"`
}

func (g GPIO) String() string { return fmt.Sprintf("%s line %d", g.Chip, g.Line) }

// Read follows the key until ctx ends or the chip goes. It calls opened once it has the line.
func (g GPIO) Read(ctx context.Context, opened func(), change func(down bool)) error {
	options := []gpiocdev.LineReqOption{gpiocdev.AsActiveLow, gpiocdev.WithPullUp}
	if g.ActiveHigh {
		options = []gpiocdev.LineReqOption{gpiocdev.AsActiveHigh, gpiocdev.WithPullDown}
	}
	line, err := gpiocdev.RequestLine(g.Chip, g.Line, append(options, gpiocdev.WithConsumer("voiced"), gpiocdev.AsInput, gpiocdev.WithBothEdges,
		gpiocdev.WithEventHandler(func(e gpiocdev.LineEvent) { change(e.Type == gpiocdev.LineEventRisingEdge) }))...)
	if err != nil {
		return err
	}
	defer func() { _ = line.Close() }()
	opened()
	return watchLevel(ctx, line.Value, change)
}

// watchLevel notices a chip that has been unplugged, and a release whose edge was lost in the bounce.
func watchLevel(ctx context.Context, level func() (int, error), change func(down bool)) error {
	const interval, readsToRelease = 100 * time.Millisecond, 2
	for idle, ticks := 0, time.Tick(interval); ; {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-ticks:
		}
		switch value, err := level(); {
		case err != nil:
			return err
		case value != 0:
			idle = 0
		default:
			if idle++; idle == readsToRelease {
				change(false)
			}
		}
	}
}
