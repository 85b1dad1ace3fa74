package faults

import (
	"errors"
	"slices"
	"sync"
	"syscall"
	"time"

	"voiced/store"
)

// disk outlives each run of the box.
type disk struct {
	mu      sync.Mutex
	entries []store.Entry
	full    bool
	delay   time.Duration
	// skew is how far the box's wall clock has jumped.
	skew time.Duration
}

func (d *disk) locked(use func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	use()
}

func (d *disk) has(id string) (found bool) {
	d.locked(func() { found = slices.ContainsFunc(d.entries, func(e store.Entry) bool { return e.ID == id }) })
	return found
}

// journal is one run's view of the disk.
type journal struct {
	*disk
	box *box
}

func (j journal) write(change func() error) (err error) {
	var delay time.Duration
	j.locked(func() { delay = j.delay })
	time.Sleep(delay)
	j.locked(func() {
		if err = syscall.ENOSPC; !j.full && !j.box.dead.Load() {
			err = change()
		}
	})
	return err
}

func (j journal) Append(e store.Entry) error {
	return j.write(func() error {
		e.Seq, e.Time = uint64(len(j.entries)+1), e.Time.Add(j.skew)
		j.entries = append(j.entries, e)
		return nil
	})
}

func (j journal) Advance(id string, change store.Change) error {
	return j.write(func() error {
		i := slices.IndexFunc(j.entries, func(e store.Entry) bool { return e.ID == id })
		if i < 0 {
			return errors.New("no such command")
		}
		j.entries[i].Status = change.Status
		return nil
	})
}

func (j journal) Unsettled() (open []store.Entry, _ error) {
	j.locked(func() {
		open = slices.DeleteFunc(slices.Clone(j.entries), func(e store.Entry) bool { return e.Type != store.CommandEntry || e.Status.Settled() })
	})
	return open, nil
}

func (j journal) Current() ([]store.Entry, error) { return nil, nil }
