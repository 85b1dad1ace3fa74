package grammar

import (
	"cmp"
	"slices"

	"voiced/internal/intent"
	"voiced/internal/site"
)

// clause is one command as it is being read.
type clause struct {
	intent.Command
	mentions []mention
	places   []string
	asks     intent.QueryKind
	change   intent.SiteChange
	label    string
	corrects bool
	negative bool
}

// reading builds a meaning from a match's captures.
type reading struct {
	site     *site.Site
	clause   clause
	mention  mention
	quantity quantity

	commands     []intent.Command
	fragment     *intent.Command
	query        *intent.Query
	records      []intent.Record
	change       *intent.SiteChange
	view         string
	outcome      intent.Outcome
	amends       bool
	acknowledges bool
	objection    *objection
}

func (g *Grammar) read(found match) *reading {
	r := &reading{site: g.site}
	for _, c := range found.captures {
		r.apply(c)
	}
	return r
}

func (r *reading) object(why intent.Why, words string) {
	if r.objection == nil {
		r.objection = &objection{why, words}
	}
}

func (r *reading) endClause() {
	c := r.clause
	r.clause = clause{}
	if objection := resolve(r.site, c.mentions, &c.Command); objection != nil {
		r.object(objection.why, objection.words)
		c.Vehicles = []string{}
	}
	if c.asks != "" {
		r.query = &intent.Query{Kind: c.asks, Vehicles: c.Vehicles, Places: append([]string{}, c.places...), RadiusM: c.RadiusM, Label: c.label}
		return
	}
	if c.change.Kind != "" {
		r.endChange(c)
		return
	}
	if len(c.places) > 1 {
		r.object(intent.WhyAmbiguous, "")
	}
	if c.Leftward = c.negative; c.Action == intent.Hold {
		c.Seconds = nil // it lasts until the next command
	}
	first := len(r.commands) == 0
	r.amends = r.amends || c.corrects && first
	switch {
	case c.corrects && !first:
		amended, ok := intent.Amend(r.commands, c.Command)
		if !ok {
			r.object(intent.WhyAmbiguous, "")
			return
		}
		r.commands = amended
	case c.Action == "":
		r.fragment = &c.Command
	case first:
		r.commands = append(r.commands, c.Command)
	default:
		r.follow(c)
	}
}

func (r *reading) endChange(c clause) {
	change := c.change
	change.Spot = intent.Spot{
		Vehicles: c.Vehicles, Place: c.Place, Lat: c.Lat, Lon: c.Lon, Direction: c.Direction, DistanceM: c.DistanceM, There: c.There, Home: change.Home,
	}
	if change.RadiusM, change.HeightM = c.RadiusM, c.HeightM; change.Remove && r.quantity.spoken != "" {
		change.Name = site.NumberedZone(int(r.quantity.total()))
	}
	r.change = &change
}

// endExpense adds an expense or, with no label, corrects the last one's amount.
func (r *reading) endExpense() {
	record, last := intent.Record{Kind: intent.Expense, Label: r.clause.label, Amount: r.quantity.total()}, len(r.records)-1
	switch {
	case r.quantity.doubtful || record.Amount <= 0:
		r.object(intent.WhyDoubtfulNumber, r.quantity.spoken)
	case r.clause.corrects && last >= 0 && r.records[last].Kind == intent.Retraction:
		r.records[last].Amount = record.Amount
	case r.clause.corrects && last >= 0:
		record.Label = cmp.Or(record.Label, r.records[last].Label)
		r.records[last] = record
	default:
		r.records = append(r.records, record)
	}
	r.clause, r.quantity = clause{}, quantity{}
}

// follow adds a later command.
func (r *reading) follow(c clause) {
	last := r.commands[len(r.commands)-1]
	switch {
	case c.Action == intent.Hold: // an unnamed hold is for everyone, whatever came before
	case len(c.mentions) == 0:
		c.Vehicles, c.Kind, c.Everyone = last.Vehicles, last.Kind, last.Everyone
	case len(last.Vehicles) == 0 && last.Action != intent.Hold:
		r.object(intent.WhyAmbiguous, "") // in 起飞二号机降落 the name could belong to either
	}
	saidTwice := c.Action == last.Action && slices.Equal(c.Vehicles, last.Vehicles) &&
		(c.Action == intent.Hold || c.Action.IsRecovery() || c.Action == intent.Takeoff && c.HeightM == nil)
	if !saidTwice {
		r.commands = append(r.commands, c.Command)
	}
}

// otherKind places an utterance that has no command.
func (r *reading) otherKind() (intent.Route, intent.Outcome) {
	switch {
	case r.query != nil:
		return r.query.Kind.Route(), intent.OutcomeQuery
	case len(r.records) > 0:
		return intent.RouteRecord, intent.OutcomeRecord
	case r.change != nil:
		return intent.RouteSite, intent.OutcomeSite
	case r.view != "":
		return intent.RouteNavigate, intent.OutcomeNavigate
	}
	return intent.RouteCommand, intent.OutcomeAsk
}

func (r *reading) meaning() intent.Meaning {
	m := intent.Meaning{Route: intent.RouteCommand, By: intent.ByGrammar, Outcome: intent.OutcomeAsk, Amends: r.amends}
	if r.objection == nil {
		m.Query, m.Records, m.Site, m.View = r.query, r.records, r.change, r.view
	}
	if len(r.commands) == 0 {
		m.Route, m.Outcome = r.otherKind()
	}
	switch {
	case r.objection != nil:
		m.Outcome, m.Why, m.Words = intent.OutcomeAsk, r.objection.why, r.objection.words
		if m.Why == intent.WhyUnknownPlace && len(r.commands) == 1 {
			m.Commands, m.Missing = r.commands, intent.SlotPlace
		}
	case r.acknowledges:
		m.Route, m.Outcome, m.Why = intent.RouteChitchat, intent.OutcomeChat, intent.WhyAcknowledged
	case m.Outcome != intent.OutcomeAsk:
	case r.outcome != "":
		m.Outcome = r.outcome
		if r.fragment != nil {
			m.Named = r.fragment.Vehicles
		}
	case len(r.commands) == 0:
		m.Why, m.Fragment = intent.WhyIncomplete, r.fragment
	default:
		m.Outcome, m.Commands = intent.OutcomeCommand, r.commands
		if i := slices.IndexFunc(r.commands, func(c intent.Command) bool { return c.Missing() != "" }); i >= 0 {
			m.Outcome, m.Why, m.Missing = intent.OutcomeAsk, intent.WhyIncomplete, r.commands[i].Missing()
		}
	}
	return m
}
