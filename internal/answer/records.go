package answer

import (
	"slices"
	"strings"
	"time"

	"voiced/internal/intent"
	"voiced/internal/ledger"
	"voiced/internal/phrase"
)

const recordsRead = 3

func (q question) records() phrase.Line {
	if q.Ledger == nil {
		return phrase.Split(phrase.NoLedger)
	}
	day := func(t time.Time) string { return t.In(q.now.Location()).Format(time.DateOnly) }
	book := slices.DeleteFunc(q.Ledger.Book().Standing(), func(e ledger.Entry) bool { return q.Has(intent.Today) && day(e.Time) != day(q.now) })
	switch {
	case q.Has(intent.Money):
		return phrase.Spent(q.Label, slices.DeleteFunc(book, func(e ledger.Entry) bool {
			return e.Kind != intent.Expense || !strings.Contains(e.Label, q.Label)
		}))
	case len(book) == 0:
		return phrase.Recorded(0)
	case q.Has(intent.Latest): // all that was written together
		first := slices.IndexFunc(book, func(e ledger.Entry) bool { return e.Time.Equal(book[len(book)-1].Time) })
		return phrase.LastRecorded(book[first:])
	}
	return append(phrase.Recorded(len(book)), phrase.LastRecorded(book[max(0, len(book)-recordsRead):])...)
}
