package grammar

import (
	"fmt"
	"slices"

	"voiced/internal/intent"
	"voiced/internal/site"
)

// valueField is where @set puts a quantity.
func valueField(c *intent.Command, name string) **float64 {
	return map[string]**float64{
		"distance_m": &c.DistanceM, "height_m": &c.HeightM, "speed_mps": &c.SpeedMPS, "degrees": &c.Degrees,
		"radius_m": &c.RadiusM, "seconds": &c.Seconds, "lat": &c.Lat, "lon": &c.Lon,
	}[name]
}

// checkTag refuses a tag that reading.apply would not understand.
func checkTag(name, value string) error {
	var ok bool
	switch name {
	case "do":
		ok = slices.Contains(intent.Actions(), intent.Action(value))
	case "set":
		ok = valueField(&intent.Command{}, value) != nil
	case "direction":
		direction := intent.Direction(value)
		_, _, horizontal := direction.Bearing()
		ok = horizontal || direction == intent.Up || direction == intent.Down
	case "kind":
		ok = value == string(site.Drone) || value == string(site.Dog)
	case "times", "plus":
		_, ok = parseFactor(value)
	case "outcome":
		ok = slices.Contains([]intent.Outcome{intent.OutcomeConfirm, intent.OutcomeCancel, intent.OutcomeRepeat}, intent.Outcome(value))
	case "ask":
		ok = intent.QueryKind(value).Route() != intent.RouteNone
	case "change":
		ok = slices.Contains([]intent.ChangeKind{intent.ChangePlace, intent.ChangeNoFly, intent.ChangeCeiling}, intent.ChangeKind(value))
	case "view":
		ok = value != ""
	case "rare", "spend", "end", "vehicle", "everyone", "except", "forget_vehicles", "there", "correct", "negative", "acknowledge",
		"retract", "remove", "home", "continues":
		ok = value == ""
	default:
		return fmt.Errorf("there is no tag @%s", name)
	}
	if !ok {
		return fmt.Errorf("@%s cannot be %q", name, value)
	}
	return nil
}

// apply takes in one capture.
func (r *reading) apply(c capture) {
	clause := &r.clause
	switch c.name {
	case "do":
		clause.Action = intent.Action(c.value)
	case "direction":
		clause.Direction = intent.Direction(c.value)
	case "place":
		if clause.Place = c.value; !slices.Contains(clause.places, c.value) {
			clause.places = append(clause.places, c.value)
		}
	case "ask":
		clause.asks = intent.QueryKind(c.value)
	case "view":
		r.view = c.value
	case "label":
		clause.label = c.value
	case "spend":
		r.endExpense()
	case "note":
		r.records = append(r.records, intent.Record{Kind: intent.Note, Text: c.value})
	case "retract":
		r.records = append(r.records, intent.Record{Kind: intent.Retraction})
	case "continues":
		clause.Continues = true
	case "unknown_place":
		r.object(intent.WhyUnknownPlace, c.value)
	case "there":
		clause.There = true
	case "correct":
		clause.corrects = true
	case "end":
		r.endClause()
	case "outcome":
		r.outcome = intent.Outcome(c.value)
	case "acknowledge":
		r.acknowledges = true
	default:
		r.applyToChange(c)
		r.applyToVehicles(c)
		r.applyToQuantity(c)
	}
}

func (r *reading) applyToChange(c capture) {
	switch change := &r.clause.change; c.name {
	case "change":
		change.Kind = intent.ChangeKind(c.value)
	case "remove":
		change.Remove = true
	case "name":
		change.Name = c.value
	case "home":
		change.Home = true
	}
}

func (r *reading) applyToVehicles(c capture) {
	switch c.name {
	case "vehicle_number":
		r.mention.numbers = append(r.mention.numbers, c.value)
	case "alias":
		r.mention.alias = c.value
	case "kind":
		r.mention.kind = site.Kind(c.value)
	case "everyone":
		r.mention.everyone = true
	case "except":
		for i := range r.clause.mentions {
			r.clause.mentions[i].excepted = true
		}
	case "vehicle":
		r.clause.mentions, r.mention = append(r.clause.mentions, r.mention), mention{}
	case "forget_vehicles":
		r.clause.mentions = nil
	}
}

func (r *reading) applyToQuantity(c capture) {
	factor, _ := parseFactor(c.value)
	switch q := &r.quantity; c.name {
	case "number":
		q.add(c.value)
	case "times":
		q.part, q.hasUnit = q.part*factor, true
	case "plus":
		q.part += factor
	case "negative":
		r.clause.negative = true
	case "set":
		field, value := valueField(&r.clause.Command, c.value), q.total()
		if r.clause.negative {
			value, r.clause.negative = -value, false
		}
		switch {
		case q.doubtful || c.value == "height_m" && q.isFlightLevel():
			r.object(intent.WhyDoubtfulNumber, q.spoken)
		case *field != nil && **field != value:
			r.object(intent.WhyAmbiguous, "")
		default:
			*field = &value
		}
		*q = quantity{}
	}
}
