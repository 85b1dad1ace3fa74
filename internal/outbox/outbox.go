// Package outbox delivers messages in order, at least once, through outages and restarts.
package outbox

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"voiced/store"
)

const firstRetry, slowestRetry = 250 * time.Millisecond, 15 * time.Second

// ErrRefused marks a message that its receiver will never take, so that it does not hold up the rest.
var ErrRefused = errors.New("refused for good")

// Store is the part of store.Incident that is used here.
type Store interface {
	Append(table store.Table, at time.Time, values ...any) error
	After(table store.Table, seq uint64, limit int) ([]store.Row, error)
	Trim(table store.Table, unwanted func(row store.Row, newer int) bool) (int, error)
}

// Outbox is the queue for one receiver. It may be used concurrently.
type Outbox struct {
	store    Store
	table    store.Table
	capacity int
	send     func(ctx context.Context, payload []byte) error
	log      *slog.Logger
	wake     chan struct{}
}

// New returns an outbox that Run will empty. send returns once the receiver has the message, within a time of its own.
func New(s Store, table store.Table, capacity int, send func(context.Context, []byte) error, log *slog.Logger) *Outbox {
	return &Outbox{s, table, capacity, send, log.With("outbox", table), make(chan struct{}, 1)}
}

// Put queues a value as JSON. When the outbox is full, the oldest makes room.
func (o *Outbox) Put(value any) error {
	if err := o.store.Append(o.table, time.Now(), value); err != nil {
		return err
	}
	select {
	case o.wake <- struct{}{}:
	default:
	}
	dropped, err := o.store.Trim(o.table, func(_ store.Row, newer int) bool { return newer >= o.capacity })
	if dropped > 0 {
		o.log.Warn("the outbox is full, and its oldest message is lost", "capacity", o.capacity)
	}
	return err
}

// Run delivers until ctx ends.
func (o *Outbox) Run(ctx context.Context) {
	retry := firstRetry
	for ctx.Err() == nil {
		var again <-chan time.Time
		wake := o.wake
		switch sent, err := o.sendOldest(ctx); {
		case err != nil:
			if retry == firstRetry && ctx.Err() == nil {
				o.log.Warn("cannot deliver; retrying", "error", err)
			}
			wake, again, retry = nil, time.After(retry), min(2*retry, slowestRetry)
		case sent:
			retry = firstRetry
			continue
		}
		select {
		case <-ctx.Done():
		case <-wake:
		case <-again:
		}
	}
}

func (o *Outbox) sendOldest(ctx context.Context) (sent bool, err error) {
	rows, err := o.store.After(o.table, 0, 1)
	if err != nil || len(rows) == 0 {
		return false, err
	}
	if err := o.send(ctx, rows[0].Data); errors.Is(err, ErrRefused) {
		o.log.Warn("a message is lost", "error", err)
	} else if err != nil {
		return false, err
	}
	_, err = o.store.Trim(o.table, func(row store.Row, _ int) bool { return row.Seq <= rows[0].Seq })
	return true, err
}
