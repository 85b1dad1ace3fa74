package alarm

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"voiced/internal/plan"
)

const (
	// Trouble that returns within memory must stay away twice as long, each time, before it counts as over.
	memory                 = 5 * time.Minute
	firstCalm, longestCalm = 5 * time.Second, 2 * time.Minute
	// justSaid is how long a report from the commander stands in for an alarm.
	justSaid = 5 * time.Second
)

// Watcher raises each alarm once, and clears it once. It may be used concurrently.
type Watcher struct {
	tell func(Alarm)

	mu       sync.Mutex
	troubles map[key]*trouble
	broken   map[Kind]bool
	reported map[key]time.Time
	// linkDownAt is when each vehicle's connection was last seen to be down.
	linkDownAt map[string]time.Time
	latest     Alarm
	latestAt   time.Time
}

type trouble struct {
	Alarm
	seenAt time.Time
	calm   time.Duration
}

// NewWatcher gives alarms to tell, which must not block or call the watcher.
func NewWatcher(tell func(Alarm)) *Watcher {
	return &Watcher{
		tell: tell, troubles: map[key]*trouble{}, broken: map[Kind]bool{}, reported: map[key]time.Time{}, linkDownAt: map[string]time.Time{},
	}
}

// Set says whether a part of the box is broken.
func (w *Watcher) Set(kind Kind, broken bool, now time.Time) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.broken[kind] = broken; broken {
		w.raise(Alarm{Kind: kind}, now)
	}
}

// Reported notes news that the commander has given.
func (w *Watcher) Reported(r plan.Report, now time.Time) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if kind, alike := map[plan.Cause]Kind{plan.Failsafe: Failsafe, plan.Pilot: Pilot, plan.LinkLost: Silent}[r.Cause]; alike {
		for _, vehicle := range r.Vehicles {
			w.reported[key{kind: kind, vehicle: vehicle}] = now
		}
	}
}

// Observe raises and clears alarms, the most urgent first. Call it a few times a second.
func (w *Watcher) Observe(s plan.Situation, now time.Time) {
	w.mu.Lock()
	defer w.mu.Unlock()
	var present []Alarm
	for kind, broken := range w.broken {
		if broken {
			present = append(present, Alarm{Kind: kind})
		}
	}
	for _, v := range s.Site.Vehicles {
		status := s.Vehicles[v.ID]
		if !status.LinkUp {
			w.linkDownAt[v.ID] = now
		}
		present = append(present, subject{status, v, s.Site, now.Sub(w.linkDownAt[v.ID]), w.isActive}.troubles()...)
	}
	slices.SortFunc(present, byUrgency)
	for _, a := range present {
		w.raise(a, now)
	}
	for _, a := range w.active() {
		if t := w.troubles[a.key()]; now.Sub(t.seenAt) > t.calm {
			t.Cleared = true
			if _, listed := s.Site.Vehicle(a.Vehicle); a.Kind.endIsNews() && (listed || a.Vehicle == "") {
				w.tell(Alarm{Kind: a.Kind, Vehicle: a.Vehicle, Zone: a.Zone, Cleared: true})
			}
		}
	}
}

func (w *Watcher) raise(a Alarm, now time.Time) {
	t := &trouble{Alarm: a, seenAt: now}
	old := w.troubles[a.key()]
	switch w.troubles[a.key()] = t; {
	case old != nil && !old.Cleared:
		t.calm = old.calm
		return
	case old != nil && now.Sub(old.seenAt) < memory:
		t.calm = min(max(2*old.calm, firstCalm), longestCalm)
	}
	a.Known = now.Sub(w.reported[a.key()]) < justSaid
	w.latest, w.latestAt = a, now
	w.tell(a)
}

func (w *Watcher) isActive(a Alarm) bool {
	t := w.troubles[a.key()]
	return t != nil && !t.Cleared
}

func byUrgency(a, b Alarm) int {
	kinds := Kinds()
	return cmp.Or(slices.Index(kinds, a.Kind)-slices.Index(kinds, b.Kind), cmp.Compare(a.Vehicle, b.Vehicle), cmp.Compare(a.Zone, b.Zone))
}

func (w *Watcher) active() (alarms []Alarm) {
	for _, t := range w.troubles {
		if !t.Cleared {
			alarms = append(alarms, t.Alarm)
		}
	}
	slices.SortFunc(alarms, byUrgency)
	return alarms
}

// Active lists the alarms that stand, the most urgent first.
func (w *Watcher) Active() []Alarm {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.active()
}

// Latest is the alarm last raised. The time is zero if there has been none.
func (w *Watcher) Latest() (Alarm, time.Time) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.latest, w.latestAt
}
