package console

import (
	"math"
	"slices"
	"time"

	"voiced/internal/alarm"
	"voiced/internal/event"
	"voiced/internal/geo"
	"voiced/internal/phrase"
	"voiced/internal/plan"
	"voiced/internal/site"
)

// message is what goes to a page. docs/console.md lists each type's fields.
type message = map[string]any

// position is latitude and then longitude.
type position [2]float64

func positionOf(p geo.Point) position {
	return position{math.Round(p.Lat*1e7) / 1e7, math.Round(p.Lon*1e7) / 1e7}
}

func mapped[From, To any](items []From, convert func(From) To) []To {
	out := make([]To, len(items))
	for i, item := range items {
		out[i] = convert(item)
	}
	return out
}

func zoneMessage(z site.Zone) message {
	return message{"name": z.Name, "kind": z.Kind, "polygons": mapped(z.Outlines(), func(rings [][]geo.Point) [][]position {
		return mapped(rings, func(ring []geo.Point) []position { return mapped(ring, positionOf) })
	})}
}

func (c *Console) siteMessage(s *site.Site) message {
	return message{
		"type": "site", "name": s.Name, "ceiling_m": s.Limits.CeilingM, "tiles": c.tiles, "zones": mapped(s.Zones, zoneMessage),
		"places": mapped(s.Places, func(p site.Place) message { return message{"name": p.Name, "at": positionOf(p.Point)} }),
	}
}

func pathOf(steps []plan.Step) []position {
	path := []position{}
	for _, step := range steps {
		for _, end := range []geo.Point{step.From.Point, step.To.Point} {
			if end.Valid() {
				path = append(path, positionOf(end))
			}
		}
	}
	return slices.Compact(path)
}

func pathsOf(plans []plan.Plan) []message {
	return mapped(plans, func(p plan.Plan) message { return message{"vehicle": p.Vehicle.ID, "points": pathOf(p.Steps)} })
}

// proposalMessage has every fact of the read-back, so that a click on it may confirm.
func proposalMessage(s *site.Site, p plan.Proposal) message {
	m := message{
		"proposal": p.ID, "text": phrase.Wording{Site: s}.ReadBack(p).String(), "remaining_s": p.Remaining.Round(100 * time.Millisecond).Seconds(),
		"paths": pathsOf(p.Plans), "warnings": append([]plan.Finding{}, p.Warnings...),
	}
	if change := p.Change; change != nil && !change.Remove && (change.RadiusM > 0 || change.Outlines != nil) {
		m["zone"] = zoneMessage(change.Zone())
	}
	return m
}

func vehicleMessage(v site.Vehicle, status plan.Status) message {
	m := message{"id": v.ID, "name": v.Spoken(), "kind": v.Kind, "watch": v.Watch, "fresh": status.Fresh() && status.LinkUp, "route": pathOf(status.Route)}
	if status.Heard() {
		m["at"], m["height_m"], m["heading_deg"], m["battery_pct"] = positionOf(status.Point), status.HeightM, status.HeadingDeg, status.BatteryPct
		m["state"], m["state_text"], m["age_s"] = status.State, phrase.StateWords(status.State), math.Floor(status.Age.Seconds())
	}
	return m
}

func (c *Console) stateMessage(s plan.Situation) message {
	m := message{
		"type": "state", "clock_ms": c.clockMillis(), "health": c.box.Health(), "waiting": nil,
		"vehicles": mapped(s.Site.Vehicles, func(v site.Vehicle) message { return vehicleMessage(v, s.Vehicles[v.ID]) }),
	}
	if waiting := c.box.Waiting(); waiting != nil {
		m["waiting"] = proposalMessage(s.Site, *waiting)
	}
	m["alarms"] = mapped(c.box.Alarms(), func(a alarm.Alarm) string { return phrase.Wording{Site: s.Site}.Alarm(a).String() })
	return m
}

func (c *Console) clockMillis() int64 { return time.Since(c.began).Milliseconds() }

// lineMessage is one line of the conversation.
func lineMessage(s *site.Site, e event.Event) message {
	m := message{"type": "news", "time": e.Time, "text": e.Text}
	switch {
	case e.Heard != nil:
		m["type"], m["turn"], m["spoken"], m["ms"] = "turn", e.Turn, e.Spoken, e.Took.Milliseconds()
		m["heard"], m["understood"], m["meaning"] = e.Heard.Text, phrase.Wording{Site: s}.Gist(*e.Heard), e.Heard
	case e.Alarm != nil:
		m["type"], m["alarm"] = "alarm", e.Alarm
	case e.Report != nil:
		m["type"], m["kind"], m["vehicles"] = "report", e.Report.Kind, e.Report.Vehicles
	}
	if len(e.Refusals) > 0 {
		m["refusals"], m["paths"] = e.Refusals, pathsOf(e.Refused)
	}
	return m
}

// signals are what an event asks of a page, beyond showing its line.
func signals(s *site.Site, e event.Event) (messages []message) {
	if len(e.Sent) > 0 {
		messages = append(messages, message{"type": "command_sent", "turn": e.Turn, "vehicles": e.Sent, "proposal": e.Confirmed, "text": e.Text})
	}
	if e.ReadBack != nil {
		m := proposalMessage(s, *e.ReadBack)
		m["type"], m["turn"] = "require_confirmation", e.Turn
		messages = append(messages, m)
	}
	if e.View != "" {
		messages = append(messages, message{"type": "navigate", "view": e.View})
	}
	return messages
}
