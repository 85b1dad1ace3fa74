// Package commander is the only way to a vehicle. It checks each command, holds it for a person's confirmation,
// checks it again, journals it, sends it once and follows it to its end. Only a hold skips all of that.
//
// Its types come from voiced's internal packages, so it is not meant for other programs.
package commander

import (
	"crypto/rand"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"time"

	"voiced/internal/fleet"
	"voiced/internal/plan"
	"voiced/internal/site"
	"voiced/store"
)

// Journal is the part of store.Journal that the commander uses.
type Journal interface {
	Append(store.Entry) error
	Advance(id string, change store.Change) error
	Unsettled() ([]store.Entry, error)
	Current() ([]store.Entry, error)
}

// Options are all required but Beat.
type Options struct {
	Site *site.Site
	// Enabled is false when only holds may be sent.
	Enabled        bool
	ConfirmTimeout time.Duration
	Journal        Journal
	Link           fleet.Link
	// Report is given news in order. It must not block or call the commander.
	Report func(plan.Report)
	Log    *slog.Logger
	// Beat, which may be nil, is called each time the clock has been looked at.
	Beat func()
}

// Commander runs the machines against a real clock, journal and link. It may be used concurrently.
type Commander struct {
	options Options
	mu      sync.Mutex
	core    *core
	workers
}

// New starts a commander. It reports as unknown every command that the journal has open, and sends nothing.
func New(options Options) (*Commander, error) {
	open, err := options.Journal.Unsettled()
	if err != nil {
		return nil, err
	}
	current, err := options.Journal.Current()
	if err != nil {
		return nil, err
	}
	c := &Commander{options: options, core: &core{
		enabled: options.Enabled, confirmTimeout: options.ConfirmTimeout, linkUp: options.Link.Up,
		newID: func() string { return strings.ToLower(rand.Text()[:16]) },
	}}
	c.core.setSite(options.Site)
	c.core.recallSearches(current)
	c.startWorkers()
	c.step(func() { c.core.recover(open) })
	return c, nil
}

// Propose checks commands and makes them the waiting proposal. Camera actions alone are sent at once.
func (c *Commander) Propose(r Request) (result Result) {
	c.step(func() { result = c.core.propose(r) })
	return c.await(result)
}

// ProposeChange makes a change to the site the waiting proposal, under the same rules as a command.
func (c *Commander) ProposeChange(change site.Change, text string) (result Result) {
	c.step(func() {
		result.Replaced = c.core.cancel("replaced")
		result.Proposal = c.core.await(plan.Proposal{Change: &change}, text)
	})
	return result
}

// Confirm sends the waiting proposal if the confirmation binds to it and the checks still hold.
// It returns when each vehicle's first order has been written or withdrawn.
func (c *Commander) Confirm(k Confirmation) (result Result) {
	c.step(func() { result = c.core.confirm(k) })
	return c.await(result)
}

func (c *Commander) await(result Result) Result {
	for _, o := range result.launched {
		select {
		case <-o.gone:
		case <-c.stopping:
		}
		c.step(func() {
			refusals, warnings := splitFindings(o.findings)
			result.Refusals, result.Warnings = append(result.Refusals, refusals...), append(result.Warnings, warnings...)
			if o.phase == released && len(refusals) == 0 {
				result.Sent = append(result.Sent, o.unit.vehicle.ID)
			}
		})
	}
	return result
}

// Hold stops the named vehicles, or all that may be moving if none is named, and voids everything begun before it.
// It waits for nothing.
func (c *Commander) Hold(vehicles []string, text string) (result Result) {
	c.step(func() { result = c.core.hold(vehicles, text) })
	return result
}

// Cancel ends the waiting proposal, and reports whether there was one.
func (c *Commander) Cancel(reason string) (cancelled bool) {
	c.step(func() { cancelled = c.core.cancel(reason) })
	return cancelled
}

// Waiting returns the waiting proposal, or nil.
func (c *Commander) Waiting() (waiting *plan.Proposal) {
	c.step(func() {
		if c.core.expireProposal(); c.core.proposal != nil {
			waiting = new(c.core.proposal.Proposal)
			waiting.Commands = slices.Clone(waiting.Commands)
			waiting.Remaining = min(c.core.proposal.lapsesAt.Sub(c.core.now), c.core.confirmTimeout)
		}
	})
	return waiting
}

// ReadBackBegins reports whether a proposal still waits. From now on, new commands replace it and do not extend it.
func (c *Commander) ReadBackBegins(id string) (waits bool) {
	c.withProposal(id, func(p *proposal) { p.readBegun, waits = true, true })
	return waits
}

// Delivered says that the operator has been given every fact of a proposal. Only a confirmation begun later binds.
func (c *Commander) Delivered(id string) {
	c.withProposal(id, func(p *proposal) {
		if p.readBegun = true; p.deliveredAt.IsZero() {
			p.deliveredAt = c.core.now
		}
	})
}

// ReadBackEnds starts the time allowed for confirming, whether the read-back was whole or cut short.
func (c *Commander) ReadBackEnds(id string) {
	c.withProposal(id, func(p *proposal) { p.lapsesAt = c.core.now.Add(c.core.confirmTimeout) })
}

func (c *Commander) withProposal(id string, change func(*proposal)) {
	c.step(func() {
		if c.core.expireProposal(); c.core.waiting(id) != nil {
			change(c.core.proposal)
		}
	})
}

// Reload takes a new site, or keeps the old one and returns why.
func (c *Commander) Reload(s *site.Site) (err error) {
	c.step(func() { err = c.core.reload(s) })
	return err
}

// Telemetry implements fleet.Listener.
func (c *Commander) Telemetry(vehicle string, t fleet.Telemetry) {
	c.step(func() { c.core.telemetry(vehicle, t) })
}

// Reply implements fleet.Listener.
func (c *Commander) Reply(vehicle string, r fleet.Reply) {
	c.step(func() { c.core.reply(vehicle, r) })
}

// LinkChanged ends at once whatever a lost link ends, however soon the link returns.
func (c *Commander) LinkChanged() { c.step(c.core.tick) }
