package control

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"

	"voiced/audio"
	"voiced/internal/dialog"
)

// Client talks to the daemon that serves a data folder.
type Client struct{ DataDir string }

// Type gives text to the daemon as one turn.
func (c Client) Type(ctx context.Context, text string) (reply dialog.Reply, err error) {
	err = c.call(ctx, http.MethodPost, "/text", []byte(text[:min(len(text), maxTextBytes)]), &reply)
	return reply, err
}

// Play gives a recording to the daemon as one press of the talk key.
func (c Client) Play(ctx context.Context, recording []float32) (reply dialog.Reply, err error) {
	err = c.call(ctx, http.MethodPost, "/wav", audio.EncodeWAV(recording, audio.Rate), &reply)
	return reply, err
}

// Status asks how the daemon is.
func (c Client) Status(ctx context.Context) (status Status, err error) {
	err = c.call(ctx, http.MethodGet, "/status", nil, &status)
	return status, err
}

func (c Client) call(ctx context.Context, method, path string, body []byte, result any) error {
	ctx, cancel := context.WithTimeout(ctx, requestLimit)
	defer cancel()
	var answer bytes.Buffer
	if err := c.stream(ctx, method, path, body, &answer); err != nil {
		return err
	}
	return json.Unmarshal(answer.Bytes(), result)
}

func (c Client) stream(ctx context.Context, method, path string, body []byte, answer io.Writer) error {
	request, err := http.NewRequestWithContext(ctx, method, "http://voiced"+path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	client := http.Client{Transport: &http.Transport{
		DisableKeepAlives: true, // a request is then never sent twice
		DialContext:       func(ctx context.Context, _, _ string) (net.Conn, error) { return dial(ctx, c.DataDir) },
	}}
	response, err := client.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return fmt.Errorf("no answer: %w", failure.Err)
	} else if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		message, _ := io.ReadAll(response.Body)
		return errors.New(strings.TrimSpace(string(message)))
	}
	_, err = io.Copy(answer, response.Body)
	return err
}
