package control

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"net/http"
	"net/url"

	"voiced/store"
)

// Offline, more is read at once, because each opening checks the whole file.
const offlinePage = 100 * pageSize

// Journal gives every entry, whether or not the daemon runs. A missing file gives fs.ErrNotExist.
func (c Client) Journal(ctx context.Context) iter.Seq2[store.Entry, error] {
	return pages(ctx, c, "/journal?", func(e store.Entry) uint64 { return e.Seq }, func(after uint64) ([]store.Entry, error) {
		journal, err := store.ReadJournal(c.DataDir)
		if err != nil {
			return nil, err
		}
		defer func() { _ = journal.Close() }()
		entries, err := journal.After(after, offlinePage)
		for i := range entries {
			if !entries[i].Status.Settled() { // nothing is following it any more
				entries[i].Status = store.Unknown
			}
		}
		return entries, err
	})
}

// Rows gives every row of one of the incident's tables, whether or not the daemon runs. A missing file has none.
func (c Client) Rows(ctx context.Context, table store.Table) (rows []store.Row, err error) {
	offline := func(after uint64) ([]store.Row, error) {
		incident, err := store.ReadIncident(c.DataDir)
		if errors.Is(err, fs.ErrNotExist) {
			return nil, nil
		}
		if err != nil {
			return nil, err
		}
		defer func() { _ = incident.Close() }()
		return incident.After(table, after, offlinePage)
	}
	for row, err := range pages(ctx, c, "/rows?table="+url.QueryEscape(string(table))+"&", func(r store.Row) uint64 { return r.Seq }, offline) {
		if err != nil {
			return nil, err
		}
		rows = append(rows, row)
	}
	return rows, nil
}

// pages asks the daemon, which locks the files while it runs. Otherwise it holds a file only for one page,
// so that a log left open in a pager cannot keep the daemon from starting.
func pages[T any](ctx context.Context, c Client, path string, seq func(T) uint64, offline func(after uint64) ([]T, error)) iter.Seq2[T, error] {
	read := func(after uint64) (page []T, err error) {
		const tries = 10 // a daemon takes the lock before it opens its socket
		for range tries {
			if err = c.call(ctx, http.MethodGet, fmt.Sprint(path, "after=", after), nil, &page); !errors.Is(err, ErrNotRunning) {
				break
			}
			if page, err = offline(after); !errors.Is(err, store.ErrLocked) {
				break
			}
		}
		return page, err
	}
	return func(yield func(T, error) bool) {
		for after := uint64(0); ; {
			page, err := read(after)
			if err != nil {
				yield(*new(T), err)
			}
			if err != nil || len(page) == 0 {
				return
			}
			for _, item := range page {
				if after = seq(item); !yield(item, nil) {
					return
				}
			}
		}
	}
}
