// Package handler holds what is done with events once a turn is over, one handler to a file.
package handler

import (
	"time"

	"voiced/store"
)

// Store is the part of store.Incident that handlers use.
type Store interface {
	Append(table store.Table, at time.Time, values ...any) error
	Trim(table store.Table, unwanted func(row store.Row, newer int) bool) (int, error)
}

// keep makes room before it adds a value, so that a full disk can mend itself.
func keep(s Store, table store.Table, at time.Time, value any, unwanted func(store.Row, int) bool) error {
	if _, err := s.Trim(table, func(row store.Row, newer int) bool { return unwanted(row, newer+1) }); err != nil {
		return err
	}
	return s.Append(table, at, value)
}
