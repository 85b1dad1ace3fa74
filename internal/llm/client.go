// Package llm asks a model behind an OpenAI-compatible endpoint. Nothing that it returns is to be trusted.
package llm

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"time"
)

const (
	maxReplyBytes = 256 << 10
	maxTokens     = 300
	probeLimit    = 3 * time.Second
	// The endpoint is probed more often while it is away.
	probeWhenUp, probeWhenDown = 15 * time.Second, 3 * time.Second
)

// ErrUnavailable means that no request was made.
var ErrUnavailable = errors.New("the LLM is not available")

// Endpoint says where and how to ask.
type Endpoint struct {
	// URL is the base, such as http://host/v1.
	URL, Model, Key string
	Timeout         time.Duration
}

// Client may be used concurrently. A nil one is never available.
type Client struct {
	endpoint  Endpoint
	http      *http.Client
	log       *slog.Logger
	reachable atomic.Bool
	breaker   breaker
	// plainOnly is set once the endpoint has refused response_format, which not all know.
	plainOnly atomic.Bool
}

// New returns a client that is unavailable until a probe has succeeded.
func New(endpoint Endpoint, log *slog.Logger) *Client {
	// A redirect would take the transcript somewhere that nobody configured.
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &Client{endpoint: endpoint, http: &http.Client{CheckRedirect: stay}, log: log}
}

// Available reports, without waiting, whether a request is worth making.
func (c *Client) Available() bool {
	return c != nil && c.reachable.Load() && c.breaker.closed(time.Now())
}

// Run probes the endpoint until ctx ends.
func (c *Client) Run(ctx context.Context) {
	var lastProblem string
	for {
		wait, was := probeWhenUp, c.reachable.Load()
		switch err := c.Probe(ctx); {
		case ctx.Err() != nil:
			return
		case err == nil && !was:
			c.log.Info("the LLM is reachable")
			lastProblem = ""
		case err != nil:
			if wait = probeWhenDown; err.Error() != lastProblem {
				lastProblem = err.Error()
				c.log.Warn("the LLM is not reachable; going on without it", "error", err)
			}
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(wait):
		}
	}
}

// Probe finds out whether the endpoint is there. One that cannot list its models may still answer.
func (c *Client) Probe(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, probeLimit)
	defer cancel()
	_, err := c.call(ctx, http.MethodGet, "models", nil)
	if refusal, ok := errors.AsType[statusError](err); ok && (refusal.code == http.StatusNotFound || refusal.code == http.StatusMethodNotAllowed || refusal.code == http.StatusNotImplemented) {
		err = nil
	}
	c.reachable.Store(err == nil)
	return err
}

type statusError struct {
	code       int
	retryAfter time.Duration
}

func (e statusError) Error() string {
	return fmt.Sprint("it answered ", e.code, " ", http.StatusText(e.code))
}

func (c *Client) call(ctx context.Context, method, path string, body []byte) ([]byte, error) {
	address, err := url.JoinPath(c.endpoint.URL, path)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	if request.Header.Set("Content-Type", "application/json"); c.endpoint.Key != "" {
		request.Header.Set("Authorization", "Bearer "+c.endpoint.Key)
	}
	response, err := c.http.Do(request)
	if err != nil {
		return nil, errors.Unwrap(err) // the wrapper repeats the address, which may hold a secret
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		seconds, _ := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 16)
		return nil, statusError{response.StatusCode, time.Duration(seconds) * time.Second}
	}
	return io.ReadAll(io.LimitReader(response.Body, maxReplyBytes))
}

type message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

var thinking = regexp.MustCompile(`(?s)<think>.*?</think>`)

// complete gives the model's reply to read. An error from that counts against the endpoint too.
func (c *Client) complete(ctx context.Context, messages []message, wantJSON bool, read func(string) error) error {
	if !c.Available() {
		return ErrUnavailable
	}
	limited, cancel := context.WithTimeout(ctx, c.endpoint.Timeout)
	defer cancel()
	formatted := wantJSON && !c.plainOnly.Load()
	content, err := c.chat(limited, messages, formatted)
	if refusal, ok := errors.AsType[statusError](err); ok && formatted && (refusal.code == http.StatusBadRequest || refusal.code == http.StatusUnprocessableEntity) {
		content, err = c.chat(limited, messages, false)
		c.plainOnly.Store(err == nil)
	}
	if err == nil {
		err = read(strings.TrimSpace(thinking.ReplaceAllString(content, "")))
	}
	if ctx.Err() != nil { // the operator has moved on, which is no fault of the endpoint's
		return ctx.Err()
	}
	if rest := c.breaker.note(err, time.Now()); err != nil {
		c.log.Warn("the LLM gave no usable reply", "error", err, "resting", rest)
	}
	return err
}

func (c *Client) chat(ctx context.Context, messages []message, formatted bool) (string, error) {
	request := map[string]any{"model": c.endpoint.Model, "messages": messages, "temperature": 0, "max_tokens": maxTokens}
	if formatted {
		request["response_format"] = map[string]string{"type": "json_object"}
	}
	body, err := json.Marshal(request)
	if err == nil {
		body, err = c.call(ctx, http.MethodPost, "chat/completions", body)
	}
	if err != nil {
		return "", err
	}
	var reply struct {
		Choices []struct {
			Message      message
			FinishReason string `json:"finish_reason"`
		}
	}
	switch err := json.Unmarshal(body, &reply); {
	case err != nil || len(reply.Choices) == 0:
		return "", errors.New("the reply is not a chat completion")
	case reply.Choices[0].FinishReason == "length":
		return "", errors.New("the reply was cut short")
	}
	return reply.Choices[0].Message.Content, nil
}
