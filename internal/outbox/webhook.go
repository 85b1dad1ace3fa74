package outbox

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"
)

const webhookLimit = 10 * time.Second

// Webhook returns a sender that posts to an address, with a bearer token unless that is empty.
func Webhook(address, token string) func(context.Context, []byte) error {
	// Following a redirect would turn the post into a get, and lose the message.
	client := &http.Client{Timeout: webhookLimit, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	return func(ctx context.Context, payload []byte) error {
		request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(payload))
		if err != nil {
			return err
		}
		if request.Header.Set("Content-Type", "application/json"); token != "" {
			request.Header.Set("Authorization", "Bearer "+token)
		}
		response, err := client.Do(request)
		if err != nil {
			return errors.Unwrap(err) // the wrapper repeats the address, which may hold a secret
		}
		_ = response.Body.Close()
		switch code := response.StatusCode; {
		case code/100 == 2:
			return nil
		case code == http.StatusBadRequest || code == http.StatusRequestEntityTooLarge || code == http.StatusUnprocessableEntity:
			return fmt.Errorf("%w: the webhook answered %d", ErrRefused, code)
		default:
			return fmt.Errorf("the webhook answered %d", code)
		}
	}
}
