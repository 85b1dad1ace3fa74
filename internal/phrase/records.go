package phrase

import (
	"slices"
	"time"

	"voiced/internal/intent"
	"voiced/internal/ledger"
)

func record(e ledger.Entry) Line {
	if e.Kind == intent.Expense {
		return join(e.Label, amount(e.Amount, "元"))
	}
	return withoutEnd(Split(e.Text))
}

func records(book ledger.Book) (clauses []Line) {
	for _, e := range book {
		if e.Kind != intent.Retraction {
			clauses = append(clauses, record(e))
		}
	}
	return clauses
}

// Receipt reads back what has been written, so that a mishearing shows.
func (w Wording) Receipt(r ledger.Receipt) (line Line) {
	if len(r.Struck) > 0 {
		line = sentence(slices.Concat([]Line{{"已作废"}}, records(r.Struck), []Line{{"原记录仍保留"}})...)
	}
	if added := records(r.Added); len(added) > 0 {
		line = append(line, sentence(append([]Line{{"已记录"}}, added...)...)...)
	}
	for _, e := range r.Added {
		for _, p := range e.Positions {
			line = append(line, w.notedPosition(p)...)
		}
	}
	if r.NothingToRetract {
		line = append(line, Split(NothingToRetract)...)
	}
	if r.NotAnExpense {
		line = append(line, Split(NotAnExpense)...)
	}
	return line
}

func (w Wording) notedPosition(p ledger.Position) Line {
	name := w.vehicle(p.Vehicle)
	switch {
	case !p.Valid():
		return sentence(Line{name, "位置未知"})
	case p.Stale:
		return sentence(Line{name, "位置已记下"}, outdated(time.Duration(p.AgeSeconds*float64(time.Second))))
	}
	return sentence(Line{name, "位置已记下"})
}

// Spent gives the total of some expenses.
func Spent(label string, expenses ledger.Book) Line {
	if len(expenses) == 0 {
		return sentence(Line{"还没有记过", label, "开销"})
	}
	return sentence(slices.Concat(Line{label, "一共花了"}, amount(expenses.Total(), "元")), slices.Concat(Line{"共"}, amount(float64(len(expenses)), ""), Line{"笔"}))
}

// LastRecorded reads the latest records.
func LastRecorded(latest ledger.Book) Line {
	return sentence(append([]Line{{"最近记的是"}}, records(latest)...)...)
}

// Recorded counts the records.
func Recorded(count int) Line {
	if count == 0 {
		return sentence(Line{"还没有记录"})
	}
	return sentence(slices.Concat(Line{"共有"}, amount(float64(count), ""), Line{"条记录"}))
}
