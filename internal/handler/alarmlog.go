package handler

import (
	"voiced/internal/event"
	"voiced/store"
)

const maxAlarms = 100_000

// AlarmLog keeps each alarm and its end, for the after-action report.
func AlarmLog(s Store) event.Handler {
	return func(e event.Event) error {
		if e.Alarm == nil {
			return nil
		}
		return keep(s, store.Alarms, e.Time, e.Alarm, func(_ store.Row, newer int) bool { return newer >= maxAlarms })
	}
}
