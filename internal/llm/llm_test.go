package llm

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"voiced/internal/intent"
	"voiced/internal/testenv"
)

type behaviour = func(http.ResponseWriter, *http.Request, string) string

func probed(t *testing.T, timeout time.Duration, reply behaviour) *Client {
	c := New(Endpoint{URL: testenv.MockLLM(t, reply), Key: "secret", Timeout: timeout}, testenv.Log(t))
	if c.Available() {
		t.Error("it is available before any probe")
	}
	testenv.Check(t, c.Probe(t.Context()))
	return c
}

func saying(text string) behaviour {
	return func(http.ResponseWriter, *http.Request, string) string { return text }
}

func failing(code int, body string) behaviour {
	return func(w http.ResponseWriter, _ *http.Request, _ string) string {
		w.Header().Set("Location", "/v1/models")
		http.Error(w, body, code)
		return ""
	}
}

func hanging(_ http.ResponseWriter, r *http.Request, _ string) string {
	<-r.Context().Done()
	return ""
}

func TestAReplyIsReadThroughItsWrapping(t *testing.T) {
	c := probed(t, time.Minute, func(_ http.ResponseWriter, r *http.Request, asked string) string {
		if r.Header.Get("Authorization") != "Bearer secret" || !strings.Contains(asked, "你好") {
			t.Errorf("asked %s with %v", asked, r.Header)
		}
		return "<think>{hm}</think>```json\n{\"outcome\":\"chat\"}\n```"
	})
	if reading := testenv.Must(c.Interpret(t.Context(), Sentence{Text: "你好"}))(t); reading.Outcome != intent.OutcomeChat {
		t.Errorf("read %+v", reading)
	}
}

func TestFailuresTripTheBreaker(t *testing.T) {
	for name, c := range map[string]struct {
		reply    behaviour
		requests int32
	}{
		"a time-out": {hanging, 3}, "429": {failing(429, ""), 1}, "500": {failing(500, ""), 3}, "a redirect": {failing(302, ""), 3},
		"a captive portal": {failing(200, "<html>"), 3}, "no choices": {failing(200, `{"choices":[]}`), 3}, "too much": {saying(strings.Repeat("{", 1<<20)), 3},
		"prose": {saying("好的"), 3}, "the wrong types": {saying(`{"outcome":"command","commands":"起飞"}`), 3},
	} {
		var requests atomic.Int32
		client := probed(t, 300*time.Millisecond, func(w http.ResponseWriter, r *http.Request, asked string) string {
			requests.Add(1)
			return c.reply(w, r, asked)
		})
		for range 6 {
			if _, err := client.Interpret(t.Context(), Sentence{}); err == nil {
				t.Errorf("%s gave no error", name)
			}
		}
		if requests.Load() != c.requests || client.Available() {
			t.Errorf("%s: %d requests, want %d", name, requests.Load(), c.requests)
		}
	}
}

func TestTheBreakerRestsLongerEachTimeAndRecovers(t *testing.T) {
	var b breaker
	now, failure := time.Now(), io.EOF
	for i, c := range []struct {
		err  error
		rest time.Duration
	}{{failure, 0}, {failure, 0}, {failure, 30 * time.Second}, {failure, time.Minute}, {nil, 0}, {failure, 0}, {statusError{429, 5 * time.Minute}, 5 * time.Minute}} {
		if rest := b.note(c.err, now); rest != c.rest || b.closed(now) != (rest == 0) || !b.closed(now.Add(rest)) {
			t.Errorf("step %d: it rests %v, want %v", i, rest, c.rest)
		}
		now = now.Add(c.rest)
	}
}

func TestBeingCutShortIsNoFaultOfTheEndpoint(t *testing.T) {
	c := probed(t, time.Minute, hanging)
	for range 5 {
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
		_, err := c.Interpret(ctx, Sentence{})
		if cancel(); err == nil || !c.Available() {
			t.Fatalf("got %v", err)
		}
	}
}

func TestAnEndpointThatKnowsNoResponseFormat(t *testing.T) {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch body, _ := io.ReadAll(r.Body); {
		case r.Method == http.MethodGet:
			w.WriteHeader(http.StatusNotFound)
		case requests.Add(1) > 0 && strings.Contains(string(body), "response_format"):
			w.WriteHeader(http.StatusBadRequest)
		default:
			_, _ = io.WriteString(w, `{"choices":[{"message":{"content":"{\"outcome\":\"none\"}"}}]}`)
		}
	}))
	c := New(Endpoint{URL: server.URL + "/", Timeout: time.Minute}, testenv.Log(t))
	testenv.Check(t, c.Probe(t.Context()))
	for range 2 {
		testenv.Must(c.Interpret(t.Context(), Sentence{}))(t)
	}
	server.Close()
	if _ = c.Probe(t.Context()); requests.Load() != 3 || c.Available() {
		t.Errorf("%d requests; available once it has gone: %v", requests.Load(), c.Available())
	}
}

func TestOnlyAFaithfulWordingIsUsed(t *testing.T) {
	const passage = "人员向上风方向撤离，不要停留在低洼处。划出三百米的警戒区，报告指挥部。神志清醒时，可以喝水。"
	for answer, faithful := range map[string]bool{
		passage: true,
		"请向上风方向撤离，不要停留在低洼处，然后划出三百米警戒区。神志清醒时，可以喝水。": true,
		"向下风方向撤离，不要停留在低洼处。神志清醒时，可以喝水。":             false,
		"向上风方向撤离，停留在低洼处。神志清醒时，可以喝水。":               false,
		"向上风方向撤离。神志清醒时，可以喝水。":                      false,
		"不要停留在低洼处，划出一百米的警戒区。神志清醒时，可以喝水。":           false,
		"不要停留在低洼处，用湿毛巾捂住口鼻。神志清醒时，可以喝水。":            false,
		"不要停留在低洼处。可以喝水。":                           false,
		"不要停留在低洼处。神志清醒时，可以喝酒。":                     false,
		"。": false,
	} {
		got, err := probed(t, time.Minute, saying(answer)).Reword(t.Context(), "怎么办", passage)
		if faithful && got != answer || !faithful && !errors.Is(err, ErrInvented) {
			t.Errorf("%s: got %q, %v", answer, got, err)
		}
	}
}
