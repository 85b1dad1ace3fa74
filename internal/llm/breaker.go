package llm

import (
	"errors"
	"net/http"
	"sync"
	"time"
)

const (
	failuresToTrip         = 3
	firstRest, longestRest = 30 * time.Second, 10 * time.Minute
)

// breaker spares the operator from waiting, turn after turn, on an endpoint that keeps failing.
// After a rest, one more failure trips it again, for twice as long.
type breaker struct {
	mu       sync.Mutex
	failures int
	rest     time.Duration
	until    time.Time
}

func (b *breaker) closed(now time.Time) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return !now.Before(b.until)
}

// note takes the result of a request, and returns the rest that it leads to, if any.
func (b *breaker) note(err error, now time.Time) time.Duration {
	b.mu.Lock()
	defer b.mu.Unlock()
	if err == nil {
		b.failures, b.rest = 0, 0
		return 0
	}
	refusal, _ := errors.AsType[statusError](err)
	if b.failures++; b.failures < failuresToTrip && refusal.code != http.StatusTooManyRequests {
		return 0
	}
	b.rest = min(max(2*b.rest, firstRest, refusal.retryAfter), longestRest)
	b.until = now.Add(b.rest)
	return b.rest
}
