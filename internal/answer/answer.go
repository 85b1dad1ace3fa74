// Package answer replies to questions about the vehicles, the site and the records. It can only look.
package answer

import (
	"slices"
	"time"

	"voiced/internal/alarm"
	"voiced/internal/intent"
	"voiced/internal/ledger"
	"voiced/internal/phrase"
	"voiced/internal/plan"
)

// Fleet is the part of the commander that changes nothing.
type Fleet interface {
	Situation() plan.Situation
	Try(intent.Command) ([]plan.Plan, []plan.Finding)
}

// Answerer may be used concurrently.
type Answerer struct {
	Fleet  Fleet
	Alarms *alarm.Watcher
	// Ledger is nil if the records could not be opened.
	Ledger *ledger.Ledger
}

// question is one query, and the moment at which it is answered.
type question struct {
	Answerer
	intent.Query
	plan.Situation
	words phrase.Wording
	now   time.Time
}

// Answer takes any kind of question but one for the handbook.
func (a Answerer) Answer(query intent.Query, now time.Time) phrase.Line {
	s := a.Fleet.Situation()
	q := question{a, query, s, phrase.Wording{Site: s.Site}, now}
	answer := map[intent.QueryKind]func() phrase.Line{
		intent.AskPosition: q.position, intent.AskHeight: q.height, intent.AskDistance: q.distance, intent.AskNearest: q.nearest,
		intent.AskNearby: q.nearby, intent.AskInArea: q.inArea, intent.AskAreaSize: q.areaSize, intent.AskZone: q.zone,
		intent.AskBattery: q.battery, intent.AskCanReach: q.canReach, intent.AskStatus: q.status, intent.AskAvailable: q.available,
		intent.AskProgress: q.progress, intent.AskAlerts: q.alerts, intent.AskRecords: q.records,
	}[query.Kind]
	if answer == nil {
		return phrase.Split(phrase.CannotAnswer)
	}
	return answer()
}

func (q question) named() []string { return q.Query.Vehicles }

// fleet gives all the vehicles that the question may be about, less those that have never reported.
func (q question) fleet() (heard []phrase.Sighting, unheard []string) {
	return q.sightings(nil)
}

// subjects are the vehicles named, or else the fleet.
func (q question) subjects() (heard []phrase.Sighting, unheard []string) {
	return q.sightings(q.named())
}

func (q question) sightings(only []string) (heard []phrase.Sighting, unheard []string) {
	for _, v := range q.Site.Vehicles {
		switch status := q.Situation.Vehicles[v.ID]; {
		case len(only) > 0 && !slices.Contains(only, v.ID), len(only) == 0 && q.Has(intent.Drones) && !v.Flies():
		case status.Heard():
			heard = append(heard, phrase.Sighting{Vehicle: v, Status: status})
		default:
			unheard = append(unheard, v.ID)
		}
	}
	return heard, unheard
}

// each answers for every subject, and says whose data is old or missing.
func (q question) each(words func(phrase.Sighting) phrase.Line) phrase.Line {
	heard, unheard := q.subjects()
	return append(tell(heard, words), q.words.Unheard(unheard)...)
}

func tell(heard []phrase.Sighting, words func(phrase.Sighting) phrase.Line) (line phrase.Line) {
	for _, s := range heard[:min(len(heard), phrase.MaxListed)] {
		line = slices.Concat(line, words(s), s.Caveat())
	}
	return append(line, phrase.Others(len(heard)-phrase.MaxListed, "台")...)
}

func (q question) places() (landmarks []phrase.Landmark) {
	for _, name := range q.Places {
		if place, known := q.Site.Place(name); known {
			landmarks = append(landmarks, phrase.Landmark{Name: name, Point: place.Point})
		}
	}
	return landmarks
}

// home is where the team is taken to be: the take-off point of the first vehicle that has one.
func (q question) home() (phrase.Landmark, bool) {
	named, _ := q.subjects()
	all, _ := q.fleet()
	for _, s := range slices.Concat(named, all) {
		if s.Home != nil {
			return phrase.Landmark{Name: phrase.Home, Point: *s.Home}, true
		}
	}
	return phrase.Landmark{}, false
}
