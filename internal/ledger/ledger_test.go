package ledger

import (
	"errors"
	"testing"
	"time"

	"voiced/internal/grammar"
	"voiced/internal/plan"
	"voiced/internal/testenv"
)

func TestLedger(t *testing.T) {
	situation := testenv.Parked(testenv.Site(t))
	g := testenv.Must(grammar.New(situation.Site))(t)
	var disk Book
	var writes int
	var failure error
	l := New(nil, func(added Book) error {
		if writes++; failure == nil {
			disk = append(disk, added...)
		}
		return failure
	})
	add := func(texts ...string) (Receipt, error) {
		var batch []Dictation
		for _, text := range texts {
			batch = append(batch, Dictation{g.Parse(text), situation.Vehicles})
		}
		return l.Add(batch, time.Now())
	}
	total := func(want float64) {
		t.Helper()
		if got := l.Book().Standing().Total(); got != want || disk.Standing().Total() != want {
			t.Errorf("the total is %v, want %v: %+v", got, want, disk)
		}
	}

	if !testenv.Must(add("上一条记错了"))(t).NothingToRetract {
		t.Error("something was retracted")
	}
	writes = 0
	testenv.Must(add("打车35，吃饭50", "上一条记错了，应该是四十五", "矿泉水0.1元，口罩0.2元"))(t)
	if total(80.3); writes != 1 || len(disk) != 6 || disk[1].Amount != 50 || disk[2].Retracts != 2 || disk[3].Label != "吃饭" {
		t.Errorf("%d writes of %+v", writes, disk)
	}

	failure = errors.New("disk full")
	_, err := add("上一条记错了", "加油三百")
	testenv.WantError(t, err, "disk full")
	total(80.3)

	failure = nil
	testenv.Hover(situation, "uav-3", situation.Site.Places[1].Point, 60)
	testenv.Alter(situation, "uav-2", func(s *plan.Status) { s.Age = time.Minute })
	delete(situation.Vehicles, "uav-7")
	positions := testenv.Must(add("记录猎鹰、二号机和七号机发现一人"))(t).Added[0].Positions
	if len(positions) != 3 || !positions[0].Stale || positions[1].Point != situation.Site.Places[1].Point || positions[1].HeightM != 60 || positions[2].Valid() {
		t.Errorf("positions %+v", positions)
	}
	if !testenv.Must(add("上一条记错了，应该是四十五"))(t).NotAnExpense || len(l.Book().Standing()) != 5 {
		t.Error("a note was given an amount")
	}
}
