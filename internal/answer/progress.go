package answer

import (
	"slices"

	"voiced/internal/intent"
	"voiced/internal/phrase"
	"voiced/internal/plan"
)

func (q question) progress() phrase.Line {
	if line := q.searches(); line != nil {
		return line
	}
	if len(q.named()) > 0 {
		return q.each(q.work)
	}
	heard, _ := q.fleet()
	busy := slices.DeleteFunc(slices.Clone(heard), func(s phrase.Sighting) bool { return len(s.Route) == 0 })
	if len(busy) > 0 {
		return tell(busy, q.work)
	}
	line := phrase.Split(phrase.NoWork)
	if len(q.Searches) > 0 {
		line = append(line, q.searched(q.Searches[len(q.Searches)-1])...)
	}
	return line
}

// searches answers a question that is about a search, and gives nil for any other.
func (q question) searches() (line phrase.Line) {
	var place string
	if len(q.Places) > 0 {
		place = q.Places[0]
	}
	if !q.Has(intent.Searched) && (place == "" || len(q.named()) > 0) {
		return nil
	}
	for _, search := range q.Searches {
		if search.Place == place || place == "" && (len(q.named()) == 0 || slices.Contains(q.named(), search.Vehicle)) {
			line = append(q.searched(search), line...)
		}
	}
	if line == nil && q.Has(intent.Searched) {
		return phrase.NotSearched(place)
	}
	return line
}

func (q question) searched(search plan.Search) phrase.Line {
	route := q.Situation.Vehicles[search.Vehicle].Route
	return phrase.Searched(search, !slices.ContainsFunc(route, func(s plan.Step) bool { return s.IsLane() && s.Place == search.Place }))
}

func (q question) work(s phrase.Sighting) (line phrase.Line) {
	if len(s.Route) == 0 {
		line = q.words.AtRest(s, q.Last[s.Vehicle.ID])
	} else {
		line = phrase.UnderWay(s)
	}
	for _, search := range q.Searches {
		if len(s.Route) > 0 && s.Route[0].PartOf() == intent.Search && s.Route[0].Place == search.Place {
			line = append(line, q.searched(search)...)
		}
	}
	// Asked how long to a place that it is not bound for, voiced estimates the way.
	if len(q.places()) > 0 && (len(s.Route) == 0 || s.Route[0].Place != q.Places[0]) && q.Last[s.Vehicle.ID].Step.Place != q.Places[0] {
		step, _ := q.try(s)
		line = append(line, phrase.Journey(step)...)
	}
	return line
}
