package listen

import (
	"context"
	"log/slog"
	"sync/atomic"
	"time"
)

const (
	inboxSize = 256 // eight seconds of frames
	// starvedAfter is far longer than any device waits between frames.
	starvedAfter = 600 * time.Millisecond
)

// input is a frame, or a change of the key if frame is nil. One queue keeps them in order.
type input struct {
	frame []float32
	down  bool
	// afterGap is set when something before it was lost.
	afterGap bool
	at       time.Time
}

// Listener runs a Segmenter for callers on other threads.
type Listener struct {
	segmenter *Segmenter
	log       *slog.Logger
	inbox     chan input
	lost      atomic.Bool
}

// NewListener returns a listener. Run makes it listen.
func NewListener(segmenter *Segmenter, log *slog.Logger) *Listener {
	return &Listener{segmenter: segmenter, log: log, inbox: make(chan input, inboxSize)}
}

// Frame takes a frame from the audio thread, and never blocks. It leaves room in the queue for the key.
func (l *Listener) Frame(frame []float32) {
	if len(l.inbox) > inboxSize/2 {
		l.lost.Store(true)
		return
	}
	l.offer(input{frame: frame})
}

// Key takes a change of the talk key, and never blocks.
func (l *Listener) Key(down bool) { l.offer(input{down: down}) }

// KeyLost ends a press whose key has gone, and with it the rest of what was being said.
func (l *Listener) KeyLost() {
	l.lost.Store(true)
	l.Key(false)
}

func (l *Listener) offer(in input) {
	in.afterGap, in.at = l.lost.Swap(false), time.Now()
	select {
	case l.inbox <- in:
	default:
		l.lost.Store(true)
	}
}

// Run listens until ctx ends.
func (l *Listener) Run(ctx context.Context) {
	starved := time.NewTicker(starvedAfter)
	defer starved.Stop()
	for lastProblem := ""; ; {
		var err error
		select {
		case <-ctx.Done():
			return
		case now := <-starved.C:
			if len(l.inbox) == 0 {
				l.segmenter.Starved(now)
			}
		case in := <-l.inbox:
			if in.afterGap {
				l.segmenter.Gap()
			}
			if in.frame == nil {
				err = l.segmenter.Key(in.down, in.at)
			} else {
				starved.Reset(starvedAfter)
				err = l.segmenter.Frame(in.frame, in.at)
			}
		}
		if err != nil && err.Error() != lastProblem {
			lastProblem = err.Error()
			l.log.Error("cannot find speech", "error", err)
		}
	}
}
