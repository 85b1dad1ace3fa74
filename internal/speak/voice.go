package speak

import (
	"context"
	"errors"
	"log/slog"
	"runtime"
	"slices"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"voiced/internal/tts"
)

const (
	// patience is how long a missing phrase may hold up speech before the stand-in says it.
	patience     = 1500 * time.Millisecond
	longestWait  = 30 * time.Second
	unloadAfter  = time.Minute
	retryAfter   = time.Minute
	maxWanted    = 256
	workerNicety = 15
)

// VoiceOptions configure a Voice.
type VoiceOptions struct {
	// Name tells this voice's clips from those of another in the cache.
	Name string
	// Cache may be nil, and so may Seed, which is only read.
	Cache, Seed Cache
	// Open loads the engine. It is called when there is something to make, and the engine is closed when idle.
	Open func() (tts.Engine, error)
	// StandIn, which may be nil, says what the engine cannot say in time.
	StandIn tts.Engine
	Log     *slog.Logger
}

// Voice gives the sound of a phrase from its cache, which it fills in the background.
type Voice struct {
	VoiceOptions
	wake  chan struct{}
	clips spillCache

	mu            sync.Mutex
	wanted, stock []string
	// made is closed, and replaced, after each attempt at a phrase.
	made    chan struct{}
	problem error
	// yield stops work on a stock phrase.
	yield context.CancelFunc
}

// NewVoice returns a voice. Run makes it work.
func NewVoice(options VoiceOptions) *Voice {
	return &Voice{VoiceOptions: options, clips: spillCache{disk: options.Cache, seed: options.Seed}, wake: make(chan struct{}, 1), made: make(chan struct{}), yield: func() {}}
}

func (v *Voice) key(text string) string { return v.Name + "/" + text }

// Fill puts phrases in the cache now, from the seed where it has them. It is for a voice that is not running.
func (v *Voice) Fill(ctx context.Context, texts []string, progress func()) (err error) {
	var engine tts.Engine
	for _, text := range texts {
		clip := v.clips.get(v.key(text))
		if clip == nil && engine == nil {
			if engine, err = v.Open(); err != nil {
				return err
			}
			defer engine.Close()
		}
		if clip == nil {
			samples, err := engine.Synthesise(ctx, text)
			if err != nil {
				return err
			}
			clip = encodeClip(samples)
		}
		if v.Cache.Get(v.key(text)) == nil {
			if err := v.Cache.Put(v.key(text), clip); err != nil {
				return err
			}
		}
		progress()
	}
	return nil
}

// Stock sets the phrases to make when there is nothing more urgent.
func (v *Voice) Stock(texts []string) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.stock = texts
	nudge(v.wake)
}

// Want asks for phrases that are about to be said.
func (v *Voice) Want(texts ...string) {
	v.mu.Lock()
	defer v.mu.Unlock()
	for _, text := range texts {
		if len(v.wanted) < maxWanted && !slices.Contains(v.wanted, text) && v.clips.get(v.key(text)) == nil {
			v.wanted = append(v.wanted, text)
			v.yield()
			nudge(v.wake)
		}
	}
}

func nudge(wake chan<- struct{}) {
	select {
	case wake <- struct{}{}:
	default:
	}
}

// Clip returns the sound of a phrase.
func (v *Voice) Clip(ctx context.Context, text string) ([]float32, error) {
	wait := longestWait
	if v.StandIn != nil {
		wait = patience
	}
	timeout, problem := time.After(wait), error(nil)
	for problem == nil {
		v.mu.Lock()
		made := v.made
		problem = v.problem
		v.mu.Unlock()
		if clip := v.clips.get(v.key(text)); clip != nil {
			return decodeClip(clip), nil
		}
		if v.Want(text); problem != nil {
			break
		}
		select {
		case <-made:
		case <-timeout:
			problem = errors.New("synthesis is too slow")
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	if v.StandIn == nil {
		return nil, problem
	}
	return v.StandIn.Synthesise(ctx, text)
}

// Run makes phrases until ctx ends.
func (v *Voice) Run(ctx context.Context) {
	// The engine's threads inherit this one's low priority, so recognition always comes first.
	// The thread is never unlocked, and so ends with the goroutine.
	runtime.LockOSThread()
	_ = unix.Setpriority(unix.PRIO_PROCESS, unix.Gettid(), workerNicety)
	for ctx.Err() == nil {
		select {
		case <-ctx.Done():
		case <-v.wake:
			if err := v.work(ctx); err != nil && ctx.Err() == nil {
				v.Log.Warn("cannot synthesise speech", "stand_in", v.StandIn != nil, "error", err)
				v.finished(err)
				select {
				case <-ctx.Done():
				case <-time.After(retryAfter):
				}
			}
		}
	}
}

// work keeps the engine loaded for as long as there are phrases to make.
func (v *Voice) work(ctx context.Context) (err error) {
	var engine tts.Engine
	for ctx.Err() == nil {
		job, cancel := context.WithCancel(ctx)
		text, found := v.next(cancel)
		if found && engine == nil {
			if engine, err = v.Open(); err != nil {
				cancel()
				return err
			}
			defer engine.Close()
		}
		if found {
			err = v.make(job, engine, text)
		}
		if cancel(); err != nil {
			return err
		}
		if !found {
			select {
			case <-v.wake:
			case <-ctx.Done():
			case <-time.After(unloadAfter):
				return nil
			}
		}
	}
	return nil
}

// next picks the most urgent phrase that the cache lacks. It stays listed until it is there.
func (v *Voice) next(cancel context.CancelFunc) (text string, found bool) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.yield = func() {}
	for _, list := range []*[]string{&v.wanted, &v.stock} {
		for ; len(*list) > 0; *list = (*list)[1:] {
			if text = (*list)[0]; v.clips.get(v.key(text)) == nil {
				if list == &v.stock {
					v.yield = cancel
				}
				return text, true
			}
		}
	}
	return "", false
}

func (v *Voice) make(ctx context.Context, engine tts.Engine, text string) error {
	samples, err := engine.Synthesise(ctx, text)
	if ctx.Err() != nil {
		return nil
	}
	if err == nil {
		v.clips.put(v.key(text), encodeClip(samples))
		v.finished(nil)
	}
	return err
}

func (v *Voice) finished(problem error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	close(v.made)
	v.made, v.problem = make(chan struct{}), problem
}
