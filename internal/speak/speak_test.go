package speak

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"voiced/internal/phrase"
	"voiced/internal/testenv"
	"voiced/internal/tts"
	"voiced/internal/tts/espeak"
	"voiced/store"
)

// stage plays each one-letter phrase for a second, and notes all that happens. A capital is a phrase cut short.
type stage struct {
	mu     sync.Mutex
	log    string
	broken bool
}

func (s *stage) note(text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.log += text
}

func (s *stage) Want(...string) {}

func (s *stage) Clip(_ context.Context, text string) ([]float32, error) {
	return []float32{float32(text[0])}, nil
}

func (s *stage) Play(ctx context.Context, clip []float32) error {
	if s.broken {
		return errors.New("unplugged")
	}
	select {
	case <-time.After(time.Second):
		s.note(string(rune(clip[0])))
	case <-ctx.Done():
		s.note(strings.ToUpper(string(rune(clip[0]))))
	}
	return ctx.Err()
}

func (s *stage) readBack() Speech {
	return Speech{Line: phrase.Line{"r", "s"}, Tail: phrase.Line{"t"}, Priority: Reply, Heard: func() { s.note("+") }, Ended: func() { s.note(".") }}
}

func TestSpeaker(t *testing.T) {
	line := func(priority Priority, parts ...string) Speech { return Speech{Line: parts, Priority: priority} }
	press := func(s *Speaker, after time.Duration) {
		time.Sleep(after)
		resume := s.Pause()
		time.Sleep(10 * time.Second)
		resume()
	}
	for name, c := range map[string]struct {
		do   func(*Speaker, *stage)
		want string
	}{
		"facts are heard before the tail": {func(s *Speaker, st *stage) { s.Say(st.readBack()) }, "rs+t."},
		"speech waits for the key, then goes urgent first": {func(s *Speaker, st *stage) {
			resume := s.Pause()
			for _, speech := range []Speech{line(Chat, "c"), line(News, "m"), line(News, "n"), line(Reply, "r"), line(Alarm, "a")} {
				s.Say(speech)
			}
			time.Sleep(time.Minute)
			st.note("|")
			resume()
		}, "|armnc"},
		"the key cuts a read-back, undelivered": {func(s *Speaker, st *stage) { s.Say(st.readBack()); press(s, 1500*time.Millisecond) }, "rS."},
		"news cut by the key is said again":     {func(s *Speaker, _ *stage) { s.Say(line(News, "m", "n")); press(s, 1500*time.Millisecond) }, "mNmn"},
		"an alarm cuts in": {func(s *Speaker, st *stage) {
			s.Say(st.readBack())
			time.Sleep(500 * time.Millisecond)
			s.Say(line(Alarm, "a"))
		}, "Rars+t."},
		"a withdrawn read-back stops": {func(s *Speaker, st *stage) {
			speech, began := st.readBack(), time.Now()
			speech.Wanted = func() bool { return time.Since(began) == 0 }
			s.Say(speech)
		}, "r."},
		"a dead speaker delivers nothing": {func(s *Speaker, st *stage) { st.broken = true; s.Say(st.readBack()) }, "."},
		"what was audible is known": {func(s *Speaker, st *stage) {
			began := time.Now()
			s.Say(line(News, "l", "m", "n"))
			time.Sleep(time.Minute)
			st.note("|" + s.Audible(began.Add(1100*time.Millisecond), began.Add(1900*time.Millisecond)) + "|" + s.Audible(began.Add(4*time.Second), time.Now()))
		}, "lmn|lm|"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				st := &stage{}
				s := NewSpeaker(st, st, slog.New(slog.DiscardHandler))
				go s.Run(t.Context())
				c.do(s, st)
				time.Sleep(time.Minute)
				if synctest.Wait(); st.log != c.want {
					t.Errorf("got %s, want %s", st.log, c.want)
				}
			})
		})
	}
}

// slowEngine takes a while to make a clip of the given length.
type slowEngine struct {
	takes   time.Duration
	samples int
	made    atomic.Int32
	closed  atomic.Bool
}

func (e *slowEngine) Synthesise(ctx context.Context, _ string) ([]float32, error) {
	select {
	case <-time.After(e.takes):
		e.made.Add(1)
	case <-ctx.Done():
	}
	return make([]float32, e.samples), ctx.Err()
}

func (e *slowEngine) Close() { e.closed.Store(true) }

func startVoice(t *testing.T, cache Cache, engine *slowEngine, openErr error) *Voice {
	v := NewVoice(VoiceOptions{
		Name: "v", Cache: cache, Open: func() (tts.Engine, error) { return engine, openErr }, StandIn: &slowEngine{samples: 7}, Log: slog.New(slog.DiscardHandler),
	})
	go v.Run(t.Context())
	return v
}

func TestANeededPhraseJumpsTheStockAndAllAreKept(t *testing.T) {
	cache := testenv.Must(store.OpenCache(t.TempDir()))(t)
	defer func() { testenv.Check(t, cache.Close()) }()
	for _, wantMade := range []int32{26, 0} {
		synctest.Test(t, func(t *testing.T) {
			engine := &slowEngine{takes: time.Second, samples: 100}
			v := startVoice(t, cache, engine, nil)
			v.Stock(strings.Split("abcdefghijklmnopqrstuvwxyz", ""))
			time.Sleep(900 * time.Millisecond)
			began := time.Now()
			if clip := testenv.Must(v.Clip(t.Context(), "z"))(t); len(clip) < 100 || time.Since(began) > time.Second {
				t.Errorf("%d samples after %v", len(clip), time.Since(began))
			}
			if time.Sleep(time.Hour); engine.made.Load() != wantMade || engine.closed.Load() != (wantMade > 0) {
				t.Errorf("made %d, want %d; closed: %v", engine.made.Load(), wantMade, engine.closed.Load())
			}
		})
	}
}

func TestTheStandInCoversASlowOrBrokenEngine(t *testing.T) {
	for _, openErr := range []error{nil, errors.New("damaged")} {
		synctest.Test(t, func(t *testing.T) {
			v, began := startVoice(t, nil, &slowEngine{takes: time.Minute, samples: 100}, openErr), time.Now()
			if clip := testenv.Must(v.Clip(t.Context(), "a"))(t); len(clip) != 7 || time.Since(began) > patience {
				t.Errorf("%d samples after %v", len(clip), time.Since(began))
			}
		})
	}
}

func TestEspeakSpeaks(t *testing.T) {
	testenv.Program(t, "espeak-ng")
	if clip := testenv.Must(testenv.Must(espeak.Find())(t).Synthesise(t.Context(), "--help 一号机返航"))(t); len(clip) < tts.Rate || len(clip) > 5*tts.Rate {
		t.Errorf("%d samples", len(clip))
	}
}
