package handler

import (
	"log/slog"

	"voiced/internal/event"
)

// Log writes a line for each turn. It holds none of the words, since logs travel further than the box's store.
func Log(log *slog.Logger) event.Handler {
	return func(e event.Event) error {
		if e.Heard == nil {
			return nil
		}
		fields := []any{"turn", e.Turn, "spoken", e.Spoken, "outcome", e.Heard.Outcome, "by", e.Heard.By, "ms", e.Took.Milliseconds()}
		if e.Proposal != "" {
			fields = append(fields, "proposal", e.Proposal)
		}
		if len(e.Sent) > 0 {
			fields = append(fields, "sent", e.Sent)
		}
		if len(e.Refusals) > 0 {
			fields = append(fields, "refused", e.Refusals[0].Code)
		}
		log.Info("turn", fields...)
		return nil
	}
}
