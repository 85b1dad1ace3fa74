package commander

import (
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"voiced/internal/fleet"
	"voiced/internal/geo"
	"voiced/internal/grammar"
	"voiced/internal/plan"
	"voiced/internal/site"
	"voiced/internal/testenv"
	"voiced/store"
)

// rig is a commander on the bubble's clock, with a real journal and vehicles that do only what the test says.
type rig struct {
	*Commander
	t       *testing.T
	site    *site.Site
	grammar *grammar.Grammar
	journal *store.Journal
	states  map[string]*fleet.Telemetry

	lock     sync.Mutex
	down     bool
	diskErr  error
	diskHang chan struct{}
	wire     []fleet.Order
	reports  []plan.Report
}

var home = geo.Point{Lat: 30.9, Lon: 103.7}

func withRig(t *testing.T, run func(r *rig)) {
	s := testenv.Site(t)
	g := testenv.Must(grammar.New(s))(t)
	synctest.Test(t, func(t *testing.T) {
		r := &rig{t: t, site: s, grammar: g, journal: testenv.Must(store.OpenJournal(t.TempDir()))(t), states: map[string]*fleet.Telemetry{}}
		defer func() {
			r.Close()
			testenv.Check(t, r.journal.Close())
		}()
		for i, v := range s.Vehicles {
			pad := home.Moved(160, 40*float64(i))
			r.states[v.ID] = &fleet.Telemetry{Pose: fleet.Pose{Point: pad}, State: fleet.Ground, HeadingDeg: new(90.0), BatteryPct: new(100.0), Home: &pad}
		}
		r.start(true)
		run(r)
	})
}

func (r *rig) start(enabled bool) {
	r.Commander = testenv.Must(New(Options{
		Site: r.site, Enabled: enabled, ConfirmTimeout: 30 * time.Second, Journal: r, Link: r, Log: slog.New(slog.DiscardHandler),
		Report: func(report plan.Report) { r.locked(func() { r.reports = append(r.reports, report) }) },
	}))(r.t)
	r.wait(0)
}

func (r *rig) locked(use func()) {
	r.lock.Lock()
	defer r.lock.Unlock()
	use()
}

func (r *rig) Up(string) (up bool) {
	r.locked(func() { up = !r.down })
	return up
}

func (r *rig) Abandon(string) {}

func (r *rig) Send(o fleet.Order) error {
	if !r.Up("") {
		return fleet.ErrLinkDown
	}
	journalled := slices.ContainsFunc(testenv.Must(r.journal.After(0, 1000))(r.t), func(e store.Entry) bool { return e.ID == o.ID })
	r.locked(func() {
		if r.wire = append(r.wire, o); !journalled && o.Action != "hold" && r.diskErr == nil && r.diskHang == nil {
			r.t.Errorf("%s was sent before it was journalled", o.Action)
		}
	})
	return nil
}

func (r *rig) disk() (err error) {
	var hang chan struct{}
	if r.locked(func() { err, hang = r.diskErr, r.diskHang }); hang != nil {
		<-hang
	}
	return err
}

func (r *rig) Append(e store.Entry) error {
	if err := r.disk(); err != nil {
		return err
	}
	return r.journal.Append(e)
}

func (r *rig) Advance(id string, c store.Change) error {
	return errors.Join(r.disk(), r.journal.Advance(id, c))
}

func (r *rig) Unsettled() ([]store.Entry, error) { return r.journal.Unsettled() }

func (r *rig) Current() ([]store.Entry, error) { return r.journal.Current() }

// wait lets time pass, with every vehicle in states reporting twice a second.
func (r *rig) wait(d time.Duration) {
	for end := time.Now().Add(d); ; time.Sleep(min(500*time.Millisecond, time.Until(end))) {
		time.Sleep(time.Microsecond)
		for id, state := range r.states {
			r.Telemetry(id, *state)
		}
		if synctest.Wait(); !time.Now().Before(end) {
			return
		}
	}
}

func (r *rig) hover(id string, heightM float64) {
	r.states[id].State, r.states[id].HeightM = fleet.Hover, heightM
	r.wait(0)
}

func (r *rig) place(name string) geo.Point {
	place, _ := r.site.Place(name)
	return place.Point
}

func (r *rig) request(text string) Request {
	m := r.grammar.Parse(text)
	if len(m.Commands) == 0 {
		r.t.Fatalf("%s is no command", text)
	}
	return Request{Commands: m.Commands, Text: text, Began: time.Now()}
}

// propose also delivers the read-back.
func (r *rig) propose(text string) Result {
	result := r.Propose(r.request(text))
	if result.Proposal != nil {
		r.Delivered(result.Proposal.ID)
		r.ReadBackEnds(result.Proposal.ID)
	}
	r.wait(0)
	return result
}

func (r *rig) confirm() Result {
	defer r.wait(0)
	return r.Confirm(Confirmation{Began: time.Now(), By: "text"})
}

// command proposes and confirms, and returns the order that went out.
func (r *rig) command(text string) fleet.Order {
	r.t.Helper()
	if proposed, confirmed := r.propose(text), r.confirm(); len(confirmed.Sent) == 0 {
		r.t.Fatalf("%s: %+v, then %+v", text, proposed, confirmed)
	}
	return r.last()
}

func (r *rig) last() (o fleet.Order) {
	r.locked(func() { o = r.wire[len(r.wire)-1] })
	return o
}

func (r *rig) answer(o fleet.Order, answers ...fleet.Answer) {
	for _, answer := range answers {
		r.Reply(o.Vehicle, fleet.Reply{ID: o.ID, Status: answer})
	}
	r.wait(0)
}

// arrive has the vehicle carry out a goto.
func (r *rig) arrive(o fleet.Order) {
	r.answer(o, fleet.Accepted)
	r.states[o.Vehicle].Point = geo.Point{Lat: *o.Lat, Lon: *o.Lon}
	r.hover(o.Vehicle, *o.HeightM)
	r.answer(o, fleet.Done)
}

func (r *rig) expect(what string, got []string, want string) {
	r.t.Helper()
	if joined := strings.Join(got, ", "); joined != want {
		r.t.Errorf("%s: %q, want %q", what, joined, want)
	}
}

// wantWire compares every order sent so far, a hold's repeats counting once.
func (r *rig) wantWire(want string) {
	r.t.Helper()
	var got, ids []string
	r.locked(func() {
		for _, o := range r.wire {
			if o.Action != "hold" || !slices.Contains(ids, o.ID) {
				got, ids = append(got, fmt.Sprint(o.Vehicle, " ", o.Action)), append(ids, o.ID)
			}
		}
	})
	slices.SortStableFunc(got, func(a, b string) int { return strings.Compare(strings.Fields(a)[0], strings.Fields(b)[0]) })
	r.expect("sent", got, want)
}

// wantReports compares the reports since the last call.
func (r *rig) wantReports(want string) {
	r.t.Helper()
	var got []string
	r.locked(func() {
		for _, report := range r.reports {
			got = append(got, strings.TrimSpace(fmt.Sprint(report.Kind, " ", report.Cause, strings.Join(codes(report.Findings), " "))))
		}
		r.reports = nil
	})
	r.expect("reports", got, want)
}

func (r *rig) wantJournal(want string) {
	r.t.Helper()
	var got []string
	for _, e := range testenv.Must(r.journal.After(0, 1000))(r.t) {
		if e.Type == "command" {
			got = append(got, fmt.Sprint(e.Action, " ", e.Status))
		}
	}
	r.expect("journal", got, want)
}

func codes(findings []plan.Finding) (got []string) {
	for _, f := range findings {
		got = append(got, string(f.Code))
	}
	return slices.Compact(got)
}
