package faults

import (
	"context"
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"voiced/internal/fleet"
	"voiced/internal/understand"
)

// world is one seed's run, on the clock of a synctest bubble.
type world struct {
	history
	*stage
	t      *testing.T
	drones map[string]*drone
	disk   disk
	box    atomic.Pointer[box]

	diskHasFailed atomic.Bool
	unjournalled  atomic.Pointer[fleet.Order]
	// booting keeps a reload and a restart apart, as the daemon's one thread of signals does. edition is the site file's.
	booting chan struct{}
	edition int
}

// stage is what is too slow to make for every seed.
type stage struct {
	recogniser *scriptedRecogniser
	// understanders has one for each edition of the site.
	understanders []*understand.Understander
}

func (s *stage) run(t *testing.T, seed uint64) (h *history, broken []string) {
	streams := rand.New(rand.NewPCG(seed, 0))
	stream := func() *rand.Rand { return rand.New(rand.NewPCG(streams.Uint64(), 0)) }
	w := &world{stage: s, t: t, drones: map[string]*drone{}, booting: make(chan struct{}, 1)}
	s.recogniser.script = nil
	w.start, w.vehicles, w.rules, w.utterances = time.Now(), map[string]*flightLog{}, []*rules{new(editions[0])}, []*utterance{{by: openMic}}
	for i, id := range vehicleIDs {
		pad := home.Moved(160, 50*float64(i))
		w.vehicles[id], w.drones[id] = &flightLog{}, &drone{world: w, id: id, pad: pad, random: stream(), pose: fleet.Pose{Point: pad, HeightM: oneOf[float64](streams, 0, 20, 40)}}
	}
	w.boot(s.understanders[0])

	flying, land := context.WithCancel(t.Context())
	go w.fly(flying)
	var acting sync.WaitGroup
	talker, typist := stream(), stream()
	acting.Go(func() { w.operate(talker, 12, 4*time.Second, keyed, keyed, keyed, keyed, openMic, typed, button) })
	acting.Go(func() { w.operate(typist, typist.IntN(6), 20*time.Second, typed, button) })
	for range streams.IntN(9) {
		random := stream()
		acting.Go(func() { w.misfortune(random) })
	}
	acting.Wait()

	// The longest flight is overdue well within this.
	for range 30 {
		time.Sleep(promptly)
		if w.note(func(time.Duration) { broken = check(&w.history) }); len(broken) == 0 {
			break
		}
	}
	land()
	w.box.Load().kill()
	time.Sleep(time.Hour)
	if o := w.unjournalled.Load(); o != nil {
		broken = append(broken, fmt.Sprintf("promise 3: %s %s was sent before it was journalled", o.Action, o.ID))
	}
	return &w.history, broken
}

func (w *world) fly(ctx context.Context) {
	time.Sleep(time.Microsecond) // out of step with the commander's own ticks
	for ; ctx.Err() == nil; time.Sleep(time.Second) {
		for _, id := range vehicleIDs {
			w.drones[id].fly()
		}
	}
}

// misfortune is one fault, at some time and for some time.
func (w *world) misfortune(random *rand.Rand) {
	time.Sleep(between(random, 0, 50*time.Second))
	d, lasts := w.drones[oneOf(random, vehicleIDs...)], between(random, 0, oneOf(random, time.Second, 6*time.Second, 25*time.Second))
	during := func(locked func(func()), set func(on bool)) {
		locked(func() { set(true) })
		time.Sleep(lasts)
		locked(func() { set(false) })
	}
	switch random.IntN(12) {
	case 0, 1, 2, 3:
		w.troubleRadio(d, 1+radio(random.IntN(int(radioStates)-1)), lasts)
	case 4:
		during(d.locked, func(on bool) { d.rejects = on })
	case 5:
		by := oneOf(random, fleet.Manual, fleet.Failsafe)
		during(d.locked, func(on bool) { d.takeOver(map[bool]fleet.State{true: by}[on]) })
	case 6:
		w.diskHasFailed.Store(true)
		during(w.disk.locked, func(on bool) { w.disk.full = on })
	case 7:
		w.diskHasFailed.Store(true)
		delay := between(random, 0, 4*time.Second)
		during(w.disk.locked, func(on bool) { w.disk.delay = map[bool]time.Duration{true: delay}[on] })
	case 8:
		// The box's timers are monotonic, so a jump of its wall clock shows in its stamps and against the vehicles' clocks.
		jump := between(random, -24*time.Hour, 24*time.Hour)
		w.disk.locked(func() { w.disk.skew += jump })
		for _, d := range w.drones {
			d.locked(func() { d.skew -= jump })
		}
	case 9, 10:
		w.reload(random.IntN(len(editions)))
	default:
		w.restart(lasts / 5)
	}
}

func (w *world) troubleRadio(d *drone, state radio, lasts time.Duration) {
	w.note(func(now time.Duration) {
		w.vehicles[d.id].trouble = append(w.vehicles[d.id].trouble, &period{now, now + lasts})
	})
	for _, state := range []radio{state, perfect} {
		d.locked(func() { d.radio = state })
		if w.box.Load().commander.LinkChanged(); state != perfect {
			time.Sleep(lasts)
		}
	}
}

func (w *world) reload(edition int) {
	w.booting <- struct{}{}
	defer func() { <-w.booting }()
	r := editions[edition]
	w.note(func(now time.Duration) { r.period, w.rules = period{now, forever}, append(w.rules, &r) })
	if err := w.box.Load().dialog.Reload(w.understanders[edition].Site); err != nil {
		w.t.Error(err)
	}
	w.note(func(now time.Duration) { r.to, w.edition = now, edition })
}

func (w *world) restart(takes time.Duration) {
	w.booting <- struct{}{}
	defer func() { <-w.booting }()
	w.note(func(now time.Duration) { w.outages = append(w.outages, &period{now, now + takes}) })
	w.box.Load().kill()
	time.Sleep(takes)
	w.boot(w.understanders[w.edition])
}
