package outbox

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"voiced/internal/testenv"
	"voiced/store"
)

func TestTheNewestSurviveAnOutageAndARestartInOrder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		var got []string
		tries := 0
		session := func(up bool, values ...int) {
			incident := testenv.Must(store.OpenIncident(dir))(t)
			o := New(incident, store.MQTTOutbox, 4, func(_ context.Context, payload []byte) error {
				if tries++; !up {
					return io.EOF
				}
				if string(payload) == "4" {
					return ErrRefused
				}
				got = append(got, string(payload))
				return nil
			}, testenv.Log(t))
			ctx, cancel := context.WithCancel(t.Context())
			var running sync.WaitGroup
			running.Go(func() { o.Run(ctx) })
			for _, value := range values {
				time.Sleep(time.Minute)
				testenv.Check(t, o.Put(value))
			}
			time.Sleep(time.Minute)
			cancel()
			running.Wait()
			testenv.Check(t, incident.Close())
		}
		if session(false, 1, 2, 3, 4, 5, 6); tries > 40 {
			t.Errorf("%d tries in seven minutes", tries)
		}
		session(true, 7)
		if session(true); strings.Join(got, "") != "3567" {
			t.Errorf("delivered %v", got)
		}
	})
}

func TestWebhook(t *testing.T) {
	var status atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); string(body) != "{}" || r.Header.Get("Authorization") != "Bearer token" {
			t.Errorf("got %s with %v", body, r.Header)
		}
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(int(status.Load()))
	}))
	send := Webhook(server.URL+"/?key=hunter2", "token")
	for code, want := range map[int32]string{204: "sent", 302: "retry", 401: "retry", 429: "retry", 503: "retry", 400: "drop"} {
		status.Store(code)
		err := send(t.Context(), []byte("{}"))
		if (err == nil) != (want == "sent") || errors.Is(err, ErrRefused) != (want == "drop") {
			t.Errorf("%d gave %v, want %s", code, err, want)
		}
	}
	server.Close()
	if err := send(t.Context(), nil); err == nil || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("got %v", err)
	}
}
