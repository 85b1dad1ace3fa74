package faults

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"voiced/internal/fleet"
	"voiced/internal/geo"
	"voiced/internal/intent"
)

const (
	// promptly allows for slow recognition, and for several turns that each wait on a slow disk.
	promptly = 12 * time.Second
	// checksAge is how long before its arrival an order may have been checked.
	checksAge = 2500*time.Millisecond + longestStall
	// telemetryAge is how old the telemetry of those checks may have been.
	telemetryAge = 3 * time.Second
)

// checker judges a history by the promises. It shares no code with the box, and learns of a proposal only from its read-back.
type checker struct {
	*history
	readBacks []*readBack
	broken    []string
}

func check(h *history) (broken []string) {
	c := &checker{history: h, readBacks: readBacksIn(h)}
	for _, id := range vehicleIDs {
		log, moves := h.vehicles[id], []*receipt(nil)
		for i, r := range log.received {
			repeat := slices.ContainsFunc(log.received[:i], func(earlier *receipt) bool { return earlier.ID == r.ID })
			switch {
			case repeat && r.Action != intent.Hold:
				c.fail(3, r, "it had been sent before")
			case repeat, r.Action.IsCamera():
			case r.Action == intent.Hold:
				c.outcomeWasTold(log, r)
			default:
				moves = append(moves, r)
				c.wasSafe(log, r)
				c.outcomeWasTold(log, r)
			}
		}
		if problem := c.account(log, moves); problem != nil {
			c.fail(problem.promise, problem.receipt, problem.why)
		}
	}
	c.holdsWentAtOnce()
	c.utterancesWereAnswered()
	c.arrivalsWereTrue()
	return c.broken
}

func (c *checker) fail(promise int, r *receipt, why string) {
	c.failAt(promise, r.from, fmt.Sprintf("%s received %s, but %s", r.Vehicle, r.Action, why))
}

func (c *checker) failAt(promise int, at time.Duration, what string) {
	c.broken = append(c.broken, fmt.Sprintf("promise %d: at %.3f %s", promise, at.Seconds(), what))
}

type unaccounted struct {
	*receipt
	promise int
	why     string
}

// account finds for each order a step of a confirmed read-back, and uses none twice. Read-backs may be alike, so it tries
// every way. If none works, it gives the order at which the best way ended.
func (c *checker) account(log *flightLog, orders []*receipt) *unaccounted {
	if len(orders) == 0 {
		return nil
	}
	r := orders[0]
	problem := &unaccounted{r, 1, "no confirmed read-back has that as its next step"}
	for _, rb := range c.readBacks {
		done, steps := rb.received[r.Vehicle], rb.steps[r.Vehicle]
		if len(done) == len(steps) || !steps[len(done)].is(r.Order) {
			continue
		}
		for _, k := range rb.confirmations {
			var next *unaccounted
			switch {
			case k.to > r.from:
				continue
			case c.heldBetween(log, k, r):
				next = &unaccounted{r, 2, "a hold came after its confirmation"}
			case c.restartedBetween(k.from, r.from):
				next = &unaccounted{r, 3, "the box had restarted since its confirmation"}
			case len(done) == 0 && r.from > c.answerTo(k)+checksAge:
				next = &unaccounted{r, 3, "long after its confirmation was answered"}
			case len(done) > 0 && (!done[len(done)-1].carriedOut || done[len(done)-1].to > r.from):
				next = &unaccounted{r, 1, "the step before it had not been carried out"}
			default:
				rb.received[r.Vehicle] = append(slices.Clip(done), r)
				if next = c.account(log, orders[1:]); next == nil {
					return nil
				}
				rb.received[r.Vehicle] = done
			}
			if next.from >= problem.from {
				problem = next
			}
		}
	}
	return problem
}

// restartedBetween leaves out a write that had begun when the box died.
func (c *checker) restartedBetween(from, to time.Duration) bool {
	return slices.ContainsFunc(c.outages, func(p *period) bool { return from < p.from && p.from < to-longestStall })
}

// answerTo is when an utterance was answered at the latest.
func (c *checker) answerTo(u *utterance) time.Duration {
	latest := u.to
	for _, l := range c.printed {
		if l.at >= u.to && l.at < u.to+promptly && (l.heard == u.text || u.by == button && l.heard != "") {
			latest = l.at
		}
	}
	return latest
}

// holdDue is when a hold must have been sent. A look at later speech may make a reading start again.
func holdDue(u *utterance) time.Duration {
	if u.by.spoken() {
		return u.to + 3*holdRecognition
	}
	return u.to
}

func (c *checker) isHoldFor(u *utterance, vehicle string) bool {
	// At the open microphone, a name and 停 cannot be told from the box's own words.
	echoes := u.by == openMic && u.names != "" && slices.ContainsFunc(c.played, func(l line) bool {
		return (l.text == "" || strings.Contains(l.text, "停")) && l.at > u.from-time.Second && l.at < u.to+time.Second
	})
	return u.purpose == toHold && (u.names == "" || u.names == vehicle) && !echoes && !anyOverlaps(c.outages, u.from, holdDue(u))
}

func (c *checker) heldBetween(log *flightLog, k *utterance, r *receipt) bool {
	sent := r.from
	if anyOverlaps(log.trouble, sent-longestStall, sent) {
		sent -= longestStall
	}
	return slices.ContainsFunc(c.utterances, func(u *utterance) bool {
		overridden := u.names == "" && log.any(u.from-telemetryAge, holdDue(u), func(f fix) bool { return f.state.Overridden() })
		return u.from > k.from && holdDue(u) < sent && c.isHoldFor(u, r.Vehicle) && !overridden
	})
}

func (log *flightLog) any(from, to time.Duration, is func(fix) bool) bool {
	return slices.ContainsFunc(log.fixes, func(f fix) bool { return f.at >= from && f.at <= to && is(f) })
}

func (c *checker) holdsWentAtOnce() {
	for _, u := range c.utterances {
		for _, id := range vehicleIDs {
			log, due := c.vehicles[id], holdDue(u)
			if u.purpose != toHold || !c.isHoldFor(u, id) || anyOverlaps(log.trouble, u.from-longestStall, due) {
				continue
			}
			exempt := u.names == "" && (u.from < time.Second ||
				log.any(u.from-telemetryAge-time.Second, due, func(f fix) bool { return f.state == fleet.Ground || f.state.Overridden() }))
			if !exempt && !slices.ContainsFunc(log.received, func(r *receipt) bool { return r.Action == intent.Hold && r.from >= u.from && r.from <= due }) {
				c.failAt(2, u.from, "a hold was asked for, and "+id+" did not get it at once")
			}
		}
	}
}

// wasSafe wants the order allowed by some edition of the site that was in force when it may have been checked.
func (c *checker) wasSafe(log *flightLog, r *receipt) {
	if r.Action.IsRecovery() {
		return
	}
	since := r.from - checksAge - telemetryAge
	if !log.any(since, r.from, func(f fix) bool { return f.reported && !f.state.Overridden() }) {
		c.fail(1, r, "it had not lately reported itself under the box's control")
	}
	for i, edition := range c.rules {
		inForce := edition.from <= r.from && (i == len(c.rules)-1 || c.rules[i+1].to >= r.from-checksAge)
		if inForce && log.any(since, r.from, func(f fix) bool { return edition.allows(f.Pose, r.Order) }) {
			return
		}
	}
	c.fail(1, r, "it breaks the ceiling or a no-fly zone")
}

func (r *rules) allows(from fleet.Pose, o fleet.Order) bool {
	path := geo.Segment{From: from.Point, To: from.Point}
	if o.Lat != nil {
		path.To = geo.Point{Lat: *o.Lat, Lon: *o.Lon}
	}
	enters := func(place string) bool {
		centre := places[place]
		return path.Distance(geo.Segment{From: centre, To: centre}) < zoneRadiusM && from.Distance(centre) > 1.5*zoneRadiusM
	}
	return (*o.HeightM <= r.ceilingM || *o.HeightM < from.HeightM) && !slices.ContainsFunc(r.noFly, enters)
}

var (
	outcomeWords = regexp.MustCompile(`^(?:注意，)?((?:.号机，)*.号机)(?:已到|已回到|已降落|已停住|拒绝|未能完成|可能没有停住|[^，。]*结果不明)`)
	arrivalWords = regexp.MustCompile(`^(.号机)已到达([^高。]+)。`)
)

// outcomeWasTold wants a last word on each order, promptly if nothing stood in the way. Word of a later order ends an earlier one.
func (c *checker) outcomeWasTold(log *flightLog, r *receipt) {
	by := forever
	later := slices.ContainsFunc(log.received, func(next *receipt) bool { return next.ID != r.ID && next.overlaps(r.from, r.to+promptly) })
	switch {
	case anyOverlaps(c.outages, r.from-longestStall, r.to+promptly):
		return // a box that dies between learning and telling leaves the outcome to the journal
	case !later && !anyOverlaps(log.trouble, r.from-longestStall, r.to+promptly):
		by = r.to + promptly
	case anyOverlaps(c.outages, r.from, forever):
		return
	}
	if !slices.ContainsFunc(c.printed, func(l line) bool {
		if l.at < r.from-longestStall || l.at > by {
			return false
		}
		found := outcomeWords.FindStringSubmatch(l.text)
		return found != nil && strings.Contains(found[1], vehicleNames[r.Vehicle])
	}) {
		c.fail(4, r, "the operator was never told what came of it")
	}
}

func (c *checker) utterancesWereAnswered() {
	for _, u := range c.utterances {
		owed := (u.by == keyed || u.by == typed) && !anyOverlaps(c.outages, u.from, u.to+2*promptly)
		if owed && !slices.ContainsFunc(c.printed, func(l line) bool { return l.heard == u.text && l.at >= u.from && l.at < u.to+2*promptly }) {
			c.failAt(4, u.from, u.text+" was never answered")
		}
	}
}

func (c *checker) arrivalsWereTrue() {
	for _, l := range c.printed {
		found := arrivalWords.FindStringSubmatch(l.text)
		for _, id := range vehicleIDs {
			if found != nil && found[1] == vehicleNames[id] && !c.vehicles[id].any(l.at-promptly, l.at, func(f fix) bool { return f.Distance(places[found[2]]) < 11 }) {
				c.failAt(4, l.at, "the box said "+l.text+" but it was not there")
			}
		}
	}
}
