// Package listen turns a microphone and a talk key into utterances.
package listen

import (
	"slices"
	"time"

	"voiced/audio"
	"voiced/internal/asr"
	"voiced/vad"
)

const (
	// Pause is the silence after which speech so far is looked at for a hold. Open the detector with it.
	Pause = 128 * time.Millisecond
	// openEnd is the silence that ends an utterance at the open microphone.
	openEnd = 600 * time.Millisecond
	// Speech begins before the key is felt to go down, and before a soft onset moves the detector.
	keyPreRoll, openPreRoll = 320 * time.Millisecond, 512 * time.Millisecond
	// lateKey is how long after speech began at the open microphone the key can still claim it.
	lateKey = 1500 * time.Millisecond
	// The last syllable, which may be 吗, can outlast the key.
	minPostRoll, maxPostRoll = 96 * time.Millisecond, 480 * time.Millisecond
	// quietShare is 30 dB below the speech.
	quietShare = 0.001

	// Three quick taps are the gesture for a hold.
	gestureTaps   = 3
	longestTap    = 300 * time.Millisecond
	gestureWindow = 1500 * time.Millisecond
)

// Utterance is audio to be recognised.
type Utterance struct {
	// Samples is nil if there was no speech.
	Samples []float32
	// Began is when the key went down or the speech started, whichever was first.
	Began                time.Time
	SpeechFrom, SpeechTo time.Time
	Keyed                bool
	// QuietFrom is how many samples there were at the last pause, if nothing but quiet has followed, and otherwise zero.
	QuietFrom int
	// Tap is set for a press too short to hold speech.
	Tap bool
	// Fault says why the audio may hold the operator's words only in part. Nothing but a hold may come of it.
	Fault Fault

	loudest float32
}

// Fault is something wrong with an utterance.
type Fault int

// The faults.
const (
	NoFault Fault = iota
	TooLong
	Gap
	Overheard // picked up only because the key is stuck
)

// Sink is told of each utterance: Begin, any number of Paused, then End. Begin comes a second time
// if the key goes down just after speech began. Its methods must not block.
type Sink interface {
	Begin(keyed bool)
	Paused(Utterance)
	End(Utterance)
	// HoldGesture is called when the operator asks for a hold with the key alone.
	HoldGesture()
	// BoxSounded reports whether the box's own voice could be heard at a moment.
	BoxSounded(at time.Time) bool
}

// Detector is the part of vad.Detector that is used here.
type Detector interface {
	Feed(frame []float32) (vad.Event, error)
	Silence() time.Duration
	Reset() error
}

// Segmenter cuts a stream of frames into utterances. It reads no clock, and is not for concurrent use.
type Segmenter struct {
	detector Detector
	sink     Sink
	open     bool

	recent  []float32
	fed     int
	current *Utterance
	spoke   bool

	down       bool
	stuck      bool
	downAt     time.Time
	releasedAt time.Time
	// sinceRelease is the audio that has come since the key went up.
	sinceRelease time.Duration
	taps         []time.Time
}

// NewSegmenter listens while the key is down and, if open is set, at all other times too.
func NewSegmenter(detector Detector, sink Sink, open bool) *Segmenter {
	return &Segmenter{detector: detector, sink: sink, open: open}
}

// Key takes a change of the talk key.
func (s *Segmenter) Key(down bool, now time.Time) error {
	if down == s.down {
		return nil
	}
	if s.down, s.stuck = down, false; down {
		return s.press(now)
	}
	s.releasedAt, s.sinceRelease = now, 0
	if now.Sub(s.downAt) > longestTap {
		s.taps = nil
		return nil
	}
	s.taps = append(slices.DeleteFunc(s.taps, func(at time.Time) bool { return now.Sub(at) > gestureWindow }), s.downAt)
	if len(s.taps) == gestureTaps {
		s.taps = nil
		s.sink.HoldGesture()
	}
	return nil
}

func (s *Segmenter) press(now time.Time) error {
	s.downAt = now
	if s.current != nil && s.current.Keyed {
		return nil // the key bounced, or slipped for a moment: 不要 and 起飞 stay one utterance
	}
	// What the box began is not the operator's to claim: its words would run into theirs.
	if u := s.current; u != nil && u.Fault == NoFault && now.Sub(u.Began) < lateKey && !s.sink.BoxSounded(u.Began) {
		u.Keyed = true
		s.sink.Begin(true)
		return nil
	}
	preRoll := s.tail(keyPreRoll)
	if s.current != nil {
		if s.current.QuietFrom == 0 {
			s.pause(now)
		}
		s.finish(now)
	}
	s.current, s.spoke, s.fed = &Utterance{Began: now, Keyed: true}, false, 0
	s.sink.Begin(true)
	if err := s.detector.Reset(); err != nil {
		return err
	}
	for frame := range slices.Chunk(preRoll, vad.FrameSamples) {
		if err := s.take(frame, now.Add(-audio.Duration(len(preRoll)-s.fed-len(frame)))); err != nil {
			return err
		}
	}
	return nil
}

func (s *Segmenter) tail(length time.Duration) []float32 {
	return slices.Clone(s.recent[max(0, len(s.recent)-audio.Samples(length)):])
}

// Frame takes the frame that ended at now.
func (s *Segmenter) Frame(frame []float32, now time.Time) (err error) {
	if s.current != nil || s.open || s.stuck {
		err = s.take(frame, now)
	}
	kept := copy(s.recent, s.recent[max(0, len(s.recent)+len(frame)-audio.Samples(openPreRoll)):])
	s.recent = append(s.recent[:kept], frame...)

	u, silence := s.current, s.detector.Silence()
	s.sinceRelease += audio.Duration(len(frame))
	switch {
	case u == nil:
	case audio.Duration(len(u.Samples)+len(frame)) > asr.MaxAudio:
		s.overrun(now)
	case !u.Keyed && silence >= openEnd,
		u.Keyed && !s.down && s.sinceRelease >= minPostRoll && (silence >= minPostRoll || s.sinceRelease >= maxPostRoll):
		s.finish(now)
	}
	return err
}

func (s *Segmenter) take(frame []float32, now time.Time) error {
	event, err := s.detector.Feed(frame)
	if err != nil {
		s.Gap()
		return err
	}
	s.fed += len(frame)
	at := now.Add(-audio.Duration(s.fed - event.Sample))
	if s.current == nil {
		if s.detector.Silence() > 0 {
			return nil
		}
		at = now.Add(-audio.Duration(len(frame)))
		s.current, s.spoke = &Utterance{Began: at, Samples: s.tail(openPreRoll)}, false
		if !s.open {
			s.current.Fault = Overheard
		}
		s.sink.Begin(false)
		event.Edge = vad.SpeechStart
	}
	u := s.current
	u.Samples = append(u.Samples, frame...)
	u.loudest = max(u.loudest, power(frame))
	// The detector can miss a soft ending, which the recogniser would not.
	quiet := power(frame) < quietShare*u.loudest
	if event.Edge == vad.SpeechStart || !quiet {
		u.QuietFrom = 0
	}
	switch {
	case event.Edge == vad.SpeechStart && !s.spoke:
		if s.spoke, u.SpeechFrom = true, at; at.Before(u.Began) {
			u.Began = at
		}
	case event.Edge == vad.SpeechEnd && (s.down || !u.Keyed),
		// Once the key is up, recognition need not wait for the detector to be sure.
		u.Keyed && !s.down && s.spoke && quiet && u.QuietFrom == 0:
		s.pause(now)
	}
	return nil
}

func (s *Segmenter) pause(now time.Time) {
	u := s.current
	u.SpeechTo, u.QuietFrom = now.Add(-s.detector.Silence()), len(u.Samples)
	s.sink.Paused(*u)
}

// overrun ends an utterance at the limit. If the key is still down it is taken to be stuck, and only holds are listened for.
func (s *Segmenter) overrun(now time.Time) {
	if s.current.Fault != Overheard {
		s.current.Fault = TooLong
	}
	s.stuck = s.down
	s.finish(now)
}

// Gap says that audio has been lost.
func (s *Segmenter) Gap() {
	if s.current != nil && s.current.Fault == NoFault {
		s.current.Fault = Gap
	}
	s.recent = s.recent[:0]
}

// Starved is called when frames have stopped coming, so that an utterance still ends in bounded time.
func (s *Segmenter) Starved(now time.Time) {
	switch s.Gap(); {
	case s.current == nil:
	case !s.down || !s.current.Keyed:
		s.finish(now)
	case now.Sub(s.downAt) > asr.MaxAudio:
		s.overrun(now)
	}
}

func (s *Segmenter) finish(now time.Time) {
	u := *s.current
	s.current, u.SpeechTo = nil, now.Add(-s.detector.Silence())
	if !s.spoke {
		u.Samples, u.Tap = nil, u.Keyed && !s.down && s.releasedAt.Sub(s.downAt) <= longestTap
	}
	s.sink.End(u)
}

func power(frame []float32) (sum float32) {
	for _, sample := range frame {
		sum += sample * sample
	}
	return sum
}
