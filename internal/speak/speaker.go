// Package speak says lines aloud, urgent ones first, from a cache of synthesised phrases.
package speak

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"time"

	"voiced/internal/phrase"
	"voiced/internal/tts"
)

// Priority orders speech.
type Priority int

// An alarm cuts anything else short. The others wait their turn.
const (
	Chat Priority = iota
	News
	Reply
	Alarm
)

const (
	maxQueued = 32
	// maxTries is how often news or an alarm is begun, if it keeps being cut short.
	maxTries = 3
	// echoTail is how long after a part is handed to the device its sound may still reach the microphone.
	echoTail    = 250 * time.Millisecond
	keptPlayed  = 256
	commaPause  = tts.Rate * 120 / 1000
	periodPause = tts.Rate * 220 / 1000
)

// Speech is something to say. The functions may be nil.
type Speech struct {
	Line     phrase.Line
	Priority Priority
	// Tail is said after Heard is called.
	Tail phrase.Line
	// Wanted is asked before each part, and ends the speech by returning false.
	Wanted func() bool
	// Heard is called once all of Line has been played, and Ended when the speech is over for any reason.
	Heard, Ended func()

	tries int
}

// Clips gives the sound of phrases.
type Clips interface {
	Want(texts ...string)
	Clip(ctx context.Context, text string) ([]float32, error)
}

// Output plays clips at tts.Rate.
type Output interface {
	Play(ctx context.Context, samples []float32) error
}

// played is a part and when it was audible.
type played struct {
	text     string
	from, to time.Time
}

// Speaker is the queue of speech. It may be used concurrently, and no method waits for sound.
type Speaker struct {
	clips  Clips
	output Output
	log    *slog.Logger
	wake   chan struct{}

	mu       sync.Mutex
	queue    []Speech
	pauses   int
	speaking Priority
	stop     context.CancelCauseFunc
	history  []played
}

var (
	errInterrupted = errors.New("interrupted by the talk key")
	errPreempted   = errors.New("cut short by an alarm")
)

// NewSpeaker returns a speaker. Run makes it speak.
func NewSpeaker(clips Clips, output Output, log *slog.Logger) *Speaker {
	return &Speaker{clips: clips, output: output, log: log, wake: make(chan struct{}, 1), stop: func(error) {}}
}

// Say queues speech. When the queue is full, the oldest of the least urgent is dropped.
func (s *Speaker) Say(speech Speech) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.queue = append(s.queue, speech); len(s.queue) > maxQueued {
		least := slices.MinFunc(s.queue, byPriority).Priority
		i := slices.IndexFunc(s.queue, func(queued Speech) bool { return queued.Priority == least })
		s.log.Warn("too much to say; dropped a line", "line", s.queue[i].Line.String())
		s.queue = slices.Delete(s.queue, i, i+1)
	}
	if speech.Priority == Alarm && s.speaking < Alarm {
		s.stop(errPreempted)
	}
	nudge(s.wake)
}

func byPriority(a, b Speech) int { return cmp.Compare(a.Priority, b.Priority) }

// Pause stops speech at once, and keeps quiet until resume is called.
func (s *Speaker) Pause() (resume func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pauses++
	s.stop(errInterrupted)
	return sync.OnceFunc(func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.pauses--
		nudge(s.wake)
	})
}

// Audible returns what the box was saying between two moments.
func (s *Speaker) Audible(from, to time.Time) (text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, part := range s.history {
		if part.from.Before(to) && (part.to.IsZero() || part.to.Add(echoTail).After(from)) {
			text += part.text
		}
	}
	return text
}

// Run speaks until ctx ends.
func (s *Speaker) Run(ctx context.Context) {
	lastProblem := ""
	for ctx.Err() == nil {
		turn, stop := context.WithCancelCause(ctx)
		speech, found := s.next(stop)
		if !found {
			stop(nil)
			select {
			case <-s.wake:
			case <-ctx.Done():
			}
			continue
		}
		speech.tries++
		switch err := s.speak(turn, speech); {
		case err == nil:
			lastProblem = ""
		case turn.Err() == nil && err.Error() != lastProblem:
			lastProblem = err.Error()
			s.log.Warn("cannot speak", "error", err)
		case turn.Err() != nil && s.retry(speech, context.Cause(turn)):
			speech.Ended = nil
		}
		if stop(nil); speech.Ended != nil {
			speech.Ended()
		}
	}
}

func (s *Speaker) next(stop context.CancelCauseFunc) (Speech, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.pauses > 0 || len(s.queue) == 0 {
		return Speech{}, false
	}
	most := slices.MaxFunc(s.queue, byPriority).Priority
	i := slices.IndexFunc(s.queue, func(queued Speech) bool { return queued.Priority == most })
	speech := s.queue[i]
	s.queue, s.speaking, s.stop = slices.Delete(s.queue, i, i+1), most, stop
	return speech, true
}

// retry puts back what was cut short, except a reply that the operator chose to talk over.
func (s *Speaker) retry(speech Speech, cause error) bool {
	if speech.Priority == Chat || speech.tries >= maxTries || speech.Priority == Reply && !errors.Is(cause, errPreempted) {
		return false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.queue = slices.Insert(s.queue, 0, speech)
	return true
}

func (s *Speaker) speak(ctx context.Context, speech Speech) error {
	parts := slices.Concat(speech.Line, speech.Tail)
	s.clips.Want(slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return pause(part) != nil })...)
	for i, part := range parts {
		clip := pause(part)
		if clip == nil {
			var err error
			if clip, err = s.clips.Clip(ctx, part); err != nil {
				return err
			}
		}
		if err := ctx.Err(); err != nil || speech.Wanted != nil && !speech.Wanted() {
			return err
		}
		if err := s.play(ctx, part, clip); err != nil {
			return err
		}
		if i == len(speech.Line)-1 && speech.Heard != nil {
			speech.Heard()
		}
	}
	return nil
}

func pause(part string) []float32 {
	switch part {
	case phrase.Comma:
		return make([]float32, commaPause)
	case phrase.Period, phrase.Beat:
		return make([]float32, periodPause)
	}
	return nil
}

func (s *Speaker) play(ctx context.Context, text string, clip []float32) error {
	if pause(text) != nil {
		return s.output.Play(ctx, clip)
	}
	s.mu.Lock()
	s.history = append(s.history[max(0, len(s.history)-keptPlayed):], played{text: text, from: time.Now()})
	s.mu.Unlock()
	defer func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.history[len(s.history)-1].to = time.Now()
	}()
	return s.output.Play(ctx, clip)
}
