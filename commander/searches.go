package commander

import (
	"encoding/json"
	"slices"

	"voiced/internal/plan"
	"voiced/store"
)

// noteSearch keeps a search from when its first leg is issued, and counts each lane once it is flown.
func (c *core) noteSearch(step plan.Step, flown bool) {
	if step.Leg == nil || step.Leg.Search == nil {
		return
	}
	search := *step.Leg.Search
	i := slices.IndexFunc(c.searches, func(s plan.Search) bool { return s.ID == search.ID })
	goesOn := i >= 0
	switch {
	case flown && goesOn && step.Leg.Lane > c.searches[i].Done:
		search.Done = step.Leg.Lane
	case flown, goesOn && c.searches[i].Vehicle == search.Vehicle && c.searches[i].HeightM == search.HeightM:
		return
	case goesOn:
		search.Done = c.searches[i].Done
	}
	c.searches = append(slices.DeleteFunc(c.searches, func(s plan.Search) bool { return s.Place == search.Place }), search)
	c.record(store.Entry{Type: store.SearchEntry, Key: "search/" + search.Place, Vehicle: search.Vehicle}, search)
}

// unfinishedSearch is a copy of the latest search that fits, or nil if there is none or it is finished.
func (c *core) unfinishedSearch(fits func(plan.Search) bool) *plan.Search {
	for _, search := range slices.Backward(c.searches) {
		if fits(search) {
			if search.Finished() {
				return nil
			}
			return &search
		}
	}
	return nil
}

func (c *core) recallSearches(current []store.Entry) {
	for _, entry := range current {
		var search plan.Search
		if entry.Type == store.SearchEntry && json.Unmarshal(entry.Details, &search) == nil && len(search.Lanes) > 0 {
			c.searches = append(c.searches, search)
		}
	}
}
