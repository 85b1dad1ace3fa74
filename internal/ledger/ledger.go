// Package ledger keeps the notes and expenses that operators dictate. Nothing is ever removed from it.
package ledger

import (
	"errors"
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"voiced/internal/geo"
	"voiced/internal/intent"
	"voiced/internal/plan"
)

// Entry is a record as it is kept.
type Entry struct {
	// Number counts from 1.
	Number int       `json:"number"`
	Time   time.Time `json:"time"`
	intent.Record
	// Said is the whole utterance.
	Said      string     `json:"said,omitempty"`
	Positions []Position `json:"positions,omitempty"`
	// Retracts is the number of the entry that a retraction strikes out.
	Retracts int `json:"retracts,omitempty"`
}

// Position is where a vehicle that a note names last reported itself. Its point is not valid if it never has.
type Position struct {
	Vehicle string `json:"vehicle"`
	geo.Point
	HeightM    float64 `json:"height_m"`
	AgeSeconds float64 `json:"age_s"`
	Stale      bool    `json:"stale,omitempty"`
}

// Book is entries in order.
type Book []Entry

// Standing lists the notes and expenses that have not been struck out.
func (b Book) Standing() Book {
	struck := b.Struck()
	return slices.DeleteFunc(slices.Clone(b), func(e Entry) bool { return e.Kind == intent.Retraction || struck[e.Number] })
}

// Struck holds the numbers of the entries that have been struck out.
func (b Book) Struck() map[int]bool {
	struck := map[int]bool{}
	for _, e := range b {
		struck[e.Retracts] = true
	}
	return struck
}

// Total adds up the expenses, in whole fen so that nothing is lost to rounding.
func (b Book) Total() float64 {
	var fen float64
	for _, e := range b {
		fen += math.Round(e.Amount * 100)
	}
	return fen / 100
}

// Ledger may be used concurrently. Reading never waits for the disk.
type Ledger struct {
	write   func(Book) error
	writing sync.Mutex
	book    atomic.Pointer[Book]
}

// New takes the entries so far, and a function that puts more on the disk: all of them, or none.
func New(book Book, write func(Book) error) *Ledger {
	l := &Ledger{write: write}
	l.book.Store(&book)
	return l
}

// Book is every entry that is on the disk.
func (l *Ledger) Book() Book { return slices.Clip(*l.book.Load()) }

// Dictation is an utterance that has records, and the vehicles as they were then.
type Dictation struct {
	intent.Meaning
	Vehicles map[string]plan.Status
}

// Receipt is what came of a batch.
type Receipt struct {
	// Added are the new entries, and Struck those that they retract.
	Added, Struck Book
	// NothingToRetract and NotAnExpense each tell of a retraction that was left out.
	NothingToRetract, NotAnExpense bool
}

// Add writes the records of some utterances in one transaction, and returns once they are on the disk.
func (l *Ledger) Add(batch []Dictation, now time.Time) (Receipt, error) {
	if !l.writing.TryLock() {
		return Receipt{}, errors.New("an earlier record is still being written")
	}
	defer l.writing.Unlock()
	d := draft{book: l.Book()}
	for _, m := range batch {
		for _, record := range m.Records {
			d.add(Entry{Time: now, Record: record, Said: m.Text, Positions: positions(record.Vehicles, m.Vehicles)})
		}
	}
	if err := l.write(d.Added); err != nil {
		return Receipt{}, err
	}
	l.book.Store(&d.book)
	return d.Receipt, nil
}

func positions(named []string, vehicles map[string]plan.Status) (all []Position) {
	for _, id := range named {
		p := Position{Vehicle: id}
		if status := vehicles[id]; status.Heard() {
			p.Point, p.HeightM, p.AgeSeconds, p.Stale = status.Point, status.HeightM, status.Age.Round(time.Millisecond).Seconds(), !status.Fresh()
		}
		all = append(all, p)
	}
	return all
}

// draft is the book with a batch that is not yet written.
type draft struct {
	Receipt
	book Book
}

func (d *draft) append(e Entry) {
	e.Number = len(d.book) + 1
	d.book, d.Added = append(d.book, e), append(d.Added, e)
}

func (d *draft) add(e Entry) {
	if e.Kind != intent.Retraction {
		d.append(e)
		return
	}
	standing := d.book.Standing()
	if len(standing) == 0 {
		d.NothingToRetract = true
		return
	}
	last, restated := standing[len(standing)-1], e
	if e.Amount > 0 && last.Kind != intent.Expense {
		d.NotAnExpense = true
		return
	}
	e.Amount, e.Retracts, d.Struck = 0, last.Number, append(d.Struck, last)
	if d.append(e); restated.Amount > 0 {
		restated.Kind, restated.Label = intent.Expense, last.Label
		d.append(restated)
	}
}
