package store

import (
	"errors"
	"math"
	"slices"
	"testing"
	"time"

	"voiced/internal/testenv"
)

// The fixture was left by a daemon of format 1 that was killed in mid-flight.
func TestAJournalOfFormat1OpensWhole(t *testing.T) {
	dir := t.TempDir()
	testenv.Stored(t, "journal-1", dir, JournalFile)
	for _, open := range []func(string) (*Journal, error){ReadJournal, OpenJournal, ReadJournal} {
		j := testenv.Must(open(dir))(t)
		entries, unsettled, current := testenv.Must(j.After(0, 10))(t), testenv.Must(j.Unsettled())(t), testenv.Must(j.Current())(t)
		if len(entries) != 4 || entries[2].Text != "派一号无人机去化工厂" || entries[2].Status != Done || len(entries[2].History) != 2 ||
			len(unsettled) != 1 || unsettled[0].Text != "一号机去水库" || len(current) != 0 {
			t.Errorf("entries %+v\nunsettled %+v", entries, unsettled)
		}
		testenv.Check(t, j.Close())
	}
	j := testenv.Must(OpenJournal(dir))(t)
	defer func() { testenv.Check(t, j.Close()) }()
	testenv.Check(t, errors.Join(j.Append(Entry{Key: "b", Text: "old"}), j.Append(Entry{Key: "z"}), j.Append(Entry{Key: "b", Text: "new"})))
	if current := testenv.Must(j.Current())(t); len(current) != 2 || current[0].Seq != 6 || current[1].Text != "new" {
		t.Errorf("current %+v", current)
	}
}

func TestABatchIsWrittenWholeOrNotAtAll(t *testing.T) {
	incident := testenv.Must(OpenIncident(t.TempDir()))(t)
	defer func() { testenv.Check(t, incident.Close()) }()
	values := func() []int { return testenv.Must(Decode[int](testenv.Must(incident.After(Records, 0, 100))(t)))(t) }
	testenv.Check(t, incident.Append(Records, time.Now(), 1, 2))
	testenv.WantError(t, incident.Append(Records, time.Now(), 3, math.NaN()), "NaN")
	testenv.Check(t, incident.Append(Records, time.Now(), 4, 5))
	if got := values(); !slices.Equal(got, []int{1, 2, 4, 5}) {
		t.Errorf("got %v", got)
	}
	if removed := testenv.Must(incident.Trim(Records, func(_ Row, newer int) bool { return newer >= 3 }))(t); removed != 1 || !slices.Equal(values(), []int{2, 4, 5}) {
		t.Errorf("removed %d, leaving %v", removed, values())
	}
	_, err := incident.After("meta!", 0, 1)
	testenv.WantError(t, err, "no table")
}
