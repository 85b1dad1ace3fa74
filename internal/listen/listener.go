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
	dropped   atomic.Uint64
	keys      keys
}

// NewListener returns a listener. Run makes it listen.
func NewListener(segmenter *Segmenter, log *slog.Logger) *Listener {
	return &Listener{segmenter: segmenter, log: log, inbox: make(chan input, inboxSize)}
}

// Frame takes a frame from the audio thread, and never blocks. It leaves room in the queue for the key.
func (l *Listener) Frame(frame []float32) {
	if len(l.inbox) > inboxSize/2 {
		l.lost.Store(true)
		l.dropped.Add(1)
		return
	}
	l.offer(input{frame: frame})
}

// Dropped counts the frames and changes of the key that were lost.
func (l *Listener) Dropped() uint64 { return l.dropped.Load() }

func (l *Listener) offer(in input) {
	in.afterGap, in.at = l.lost.Swap(false), time.Now()
	select {
	case l.inbox <- in:
	default:
		l.lost.Store(true)
		l.dropped.Add(1)
	}
}

// Run listens until ctx ends. It calls beat at least once a second.
func (l *Listener) Run(ctx context.Context, beat func()) {
	starved := time.NewTicker(starvedAfter)
	defer starved.Stop()
	for lastProblem := ""; ; beat() {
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
