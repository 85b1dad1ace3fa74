// Package conversation completes an utterance from what came before it: the last vehicle and place,
// the question that voiced asked, and the proposal that a correction amends. It reads no clock.
package conversation

import (
	"slices"
	"time"

	"voiced/internal/intent"
	"voiced/internal/site"
)

const (
	// contextLife is how long 它 and 那里 keep their meaning.
	contextLife = 2 * time.Minute
	// questionLife is how long a question waits for its answer.
	questionLife = 20 * time.Second
)

// Conversation is shared by every way of talking to voiced. It is not for concurrent use.
type Conversation struct {
	vehicles   []string
	vehiclesAt time.Time
	place      string
	placeAt    time.Time

	// unfinished are the commands that the last question was about.
	unfinished []intent.Command
	askedAt    time.Time
}

// Resolve completes an attempt at a command. The result's outcome is command only if every vehicle and value is known.
// Waiting holds the commands of the waiting proposal, if there is one.
func (c *Conversation) Resolve(s *site.Site, m intent.Meaning, waiting []intent.Command, now time.Time) intent.Meaning {
	unfinished := c.unfinished
	if c.unfinished = nil; now.Sub(c.askedAt) > questionLife {
		unfinished = nil
	}
	commands, understood := combine(m, unfinished, waiting)
	if !understood {
		c.vehicles = nil // the operator may have named another vehicle, unheard
		if m.Fragment != nil && !m.Amends {
			c.Mention(m.Fragment.Vehicles, m.Fragment.Place, now)
		}
		if m.Outcome == intent.OutcomeCommand || m.Amends {
			m.Outcome, m.Why = intent.OutcomeAsk, intent.WhyAmbiguous
		}
		return m
	}
	if m.Why != intent.WhyUnknownPlace {
		m.Why = ""
	}
	m.Outcome, m.Commands, m.Missing = intent.OutcomeCommand, commands, ""
	for i := range commands {
		if missing := c.complete(s, &commands[i], now); missing != "" && m.Missing == "" {
			m.Outcome, m.Missing = intent.OutcomeAsk, missing
		}
	}
	if m.Outcome == intent.OutcomeAsk {
		c.unfinished, c.askedAt = commands, now
	}
	c.remember(commands, now)
	return m
}

// combine gives the commands that the utterance amounts to, if it amounts to any.
func combine(m intent.Meaning, unfinished, waiting []intent.Command) ([]intent.Command, bool) {
	patch := m.Fragment
	if patch == nil && len(m.Commands) == 1 && m.Why != intent.WhyUnknownPlace {
		patch = &m.Commands[0]
	}
	earlier := unfinished
	if len(earlier) == 0 {
		earlier = waiting
	}
	switch {
	case m.Amends && patch != nil && len(earlier) > 0:
		return intent.Amend(earlier, *patch)
	case m.Fragment != nil:
		return answer(unfinished, *m.Fragment)
	}
	return slices.Clone(m.Commands), len(m.Commands) > 0
}

// answer puts values into the first command that lacks any. A vehicle goes to every command that lacks one.
func answer(unfinished []intent.Command, values intent.Command) ([]intent.Command, bool) {
	commands := slices.Clone(unfinished)
	i := slices.IndexFunc(commands, func(c intent.Command) bool { return len(c.Vehicles) == 0 || c.Missing() != "" })
	if i < 0 || len(values.Vehicles) > 0 && len(commands[i].Vehicles) > 0 {
		return nil, false
	}
	var fits bool
	commands[i], fits = commands[i].Patched(values)
	for j := range commands {
		if len(commands[j].Vehicles) == 0 {
			commands[j].Vehicles = values.Vehicles
		}
	}
	return commands, fits
}

// complete fills in what the context can, and names the first thing that it cannot.
func (c *Conversation) complete(s *site.Site, command *intent.Command, now time.Time) intent.Slot {
	if there := c.recentPlace(s, now); command.There && there != "" {
		command.Place, command.There = there, false
	}
	if len(command.Vehicles) == 0 {
		ofKind := func(id string) bool {
			v, known := s.Vehicle(id)
			return known && (command.Kind == "" || string(v.Kind) == command.Kind)
		}
		fitting := s.VehicleIDs(func(v site.Vehicle) bool { return !v.Watch && ofKind(v.ID) })
		switch {
		case len(c.recentVehicles(now)) > 0 && !slices.ContainsFunc(c.vehicles, func(id string) bool { return !ofKind(id) }):
			command.Vehicles = c.vehicles
		case len(fitting) == 1:
			command.Vehicles = fitting
		default:
			return intent.SlotVehicle
		}
	}
	return command.Missing()
}

// remember keeps the vehicles only if all the commands agree on them: after orders to two drones, 它 is neither.
func (c *Conversation) remember(commands []intent.Command, now time.Time) {
	for _, command := range commands {
		c.Mention(command.Vehicles, command.Place, now)
	}
	if slices.ContainsFunc(commands, func(command intent.Command) bool { return !slices.Equal(command.Vehicles, c.vehicles) }) {
		c.vehicles = nil
	}
}

// Mention notes the vehicles and place last spoken of. Either may be empty.
func (c *Conversation) Mention(vehicles []string, place string, now time.Time) {
	if len(vehicles) > 0 {
		c.vehicles, c.vehiclesAt = vehicles, now
	}
	if place != "" {
		c.place, c.placeAt = place, now
	}
}

// recentVehicles are those last spoken of, if that was lately.
func (c *Conversation) recentVehicles(now time.Time) []string {
	if now.Sub(c.vehiclesAt) > contextLife {
		return nil
	}
	return c.vehicles
}

func (c *Conversation) recentPlace(s *site.Site, now time.Time) string {
	if _, known := s.Place(c.place); !known || now.Sub(c.placeAt) > contextLife {
		return ""
	}
	return c.place
}

// Locate fills in 它, 这里 and 那里 in a change to the site, as far as it can.
func (c *Conversation) Locate(s *site.Site, spot intent.Spot, now time.Time) intent.Spot {
	switch {
	case spot.There:
		spot.Place = c.recentPlace(s, now)
	case len(spot.Vehicles) > 0 || spot.Place != "" || spot.Lat != nil:
	case len(s.Vehicles) == 1:
		spot.Vehicles = []string{s.Vehicles[0].ID}
	default:
		spot.Vehicles = c.recentVehicles(now)
	}
	return spot
}

// Ask fills in 它 and 那里 in a question, and notes what it was about, so that 让它返航 can follow 二号机电量多少.
func (c *Conversation) Ask(s *site.Site, q intent.Query, now time.Time) intent.Query {
	if len(q.Vehicles) == 0 && q.Has(intent.Pronoun) {
		q.Vehicles = c.recentVehicles(now)
	}
	if there := c.recentPlace(s, now); len(q.Places) == 0 && there != "" && q.Has(intent.There) {
		q.Places = []string{there}
	}
	place := ""
	if len(q.Places) == 1 {
		place = q.Places[0]
	} else if len(q.Places) > 1 {
		c.place = ""
	}
	if len(q.Vehicles) == 0 && q.Kind != intent.AskRecords && q.Kind != intent.AskHandbook && (len(q.Places) == 0 || q.Has(intent.AnyVehicle)) ||
		q.Kind == intent.AskNearest || q.Kind == intent.AskInArea {
		c.vehicles = nil // 它 would be whichever vehicle the answer names
	}
	c.Mention(q.Vehicles, place, now)
	return q
}

// DropQuestion forgets the open question, and reports whether there was one.
func (c *Conversation) DropQuestion(now time.Time) bool {
	open := c.unfinished != nil && now.Sub(c.askedAt) <= questionLife
	c.unfinished = nil
	return open
}
