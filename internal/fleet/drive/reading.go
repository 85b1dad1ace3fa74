package drive

import (
	"encoding/json"
	"errors"
	"fmt"
	"time"
)

const maxMessageBytes = 256 << 10

// Reading is one value with its age, for protocols that report a vehicle in pieces.
type Reading[T any] struct {
	Value T
	At    time.Time
}

// Take keeps a value, unless it is nil.
func (r *Reading[T]) Take(value *T) {
	if value != nil {
		r.Value, r.At = *value, time.Now()
	}
}

// Within returns a copy of the value, or nil if it is older than age.
func (r Reading[T]) Within(age time.Duration) *T {
	if r.At.IsZero() || time.Since(r.At) > age {
		return nil
	}
	return &r.Value
}

// Ever returns a copy of the value, or nil if there has been none.
func (r Reading[T]) Ever() *T {
	if r.At.IsZero() {
		return nil
	}
	return &r.Value
}

// DecodeJSON reads a vehicle's message, with errors that name the field.
func DecodeJSON(payload []byte, message any) error {
	if len(payload) > maxMessageBytes {
		return fmt.Errorf("the message is larger than %d bytes", maxMessageBytes)
	}
	err := json.Unmarshal(payload, message)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mismatch.Field != "" {
		return fmt.Errorf("%s cannot be a JSON %.40s", mismatch.Field, mismatch.Value)
	}
	if err != nil {
		return fmt.Errorf("not a JSON object: %w", err)
	}
	return nil
}

// PublishJSON sends a message to the vehicle.
func (b *Base) PublishJSON(topic string, message any) error {
	payload, err := json.Marshal(message)
	if err != nil {
		return err
	}
	return b.Transport.Publish(topic, payload)
}
