// Package jsonproto is voiced's own JSON vehicle protocol, described in docs/json.md.
package jsonproto

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
	"unicode"

	"voiced/internal/fleet"
	"voiced/internal/fleet/drive"
	"voiced/internal/geo"
	"voiced/internal/intent"
)

const (
	maxReasonChars = 200
	topicPrefix    = "voiced/v1/vehicles/"
	timeFormat     = "2006-01-02T15:04:05.000Z07:00"
)

// The last part of each topic.
const (
	TelemetryTopic = "telemetry"
	CommandTopic   = "command"
	ReplyTopic     = "reply"
)

// Topic names one of a vehicle's topics. The vehicle may be the wildcard +.
func Topic(vehicle, kind string) string { return topicPrefix + vehicle + "/" + kind }

// VehicleOf returns the vehicle that a topic belongs to.
func VehicleOf(topic string) string {
	vehicle, _, _ := strings.Cut(strings.TrimPrefix(topic, topicPrefix), "/")
	return vehicle
}

// TelemetryMessage is telemetry as it is on the wire.
type TelemetryMessage struct {
	Time       string      `json:"time,omitempty"`
	Lat        *float64    `json:"lat"`
	Lon        *float64    `json:"lon"`
	HeightM    *float64    `json:"height_m"`
	HeadingDeg *float64    `json:"heading_deg,omitempty"`
	SpeedMPS   *float64    `json:"speed_mps,omitempty"`
	BatteryPct *float64    `json:"battery_pct,omitempty"`
	State      fleet.State `json:"state"`
	Home       *geo.Point  `json:"home,omitempty"`
}

// CommandMessage is an order as it is on the wire.
type CommandMessage struct {
	ID        string        `json:"id"`
	Action    intent.Action `json:"action"`
	IssuedAt  string        `json:"issued_at"`
	ExpiresAt string        `json:"expires_at,omitempty"`
	fleet.Values
}

// FormatTime writes a time as the protocol does.
func FormatTime(t time.Time) string { return t.UTC().Format(timeFormat) }

func encodeOrder(order fleet.Order) ([]byte, error) {
	message := CommandMessage{ID: order.ID, Action: order.Action, IssuedAt: FormatTime(order.IssuedAt), Values: order.Values}
	if !order.ExpiresAt.IsZero() {
		message.ExpiresAt = FormatTime(order.ExpiresAt)
	}
	return json.Marshal(message)
}

func decodeTelemetry(payload []byte) (t fleet.Telemetry, err error) {
	var m TelemetryMessage
	if err := drive.DecodeJSON(payload, &m); err != nil {
		return t, err
	}
	states := fleet.States()
	switch {
	case m.Lat == nil || m.Lon == nil || m.HeightM == nil:
		return t, errors.New("lat, lon or height_m is missing")
	case !(geo.Point{Lat: *m.Lat, Lon: *m.Lon}).Valid():
		return t, fmt.Errorf("%v,%v is not a position", *m.Lat, *m.Lon)
	case math.Abs(*m.HeightM) > 20_000:
		return t, fmt.Errorf("height_m %v is not a height", *m.HeightM)
	case !slices.Contains(states, m.State):
		return t, fmt.Errorf("state %.40q is not one of %v", m.State, states)
	}
	t = fleet.Telemetry{
		Pose: fleet.Pose{Point: geo.Point{Lat: *m.Lat, Lon: *m.Lon}, HeightM: *m.HeightM}, State: m.State,
		HeadingDeg: fleet.Within(m.HeadingDeg, -180, 360), SpeedMPS: fleet.Within(m.SpeedMPS, 0, 200), BatteryPct: fleet.Within(m.BatteryPct, 0, 100),
	}
	if m.Home != nil && m.Home.Valid() {
		t.Home = m.Home
	}
	if m.Time != "" {
		if t.Clock, err = time.Parse(time.RFC3339, m.Time); err != nil {
			return t, fmt.Errorf("time %.40q is not in RFC 3339 form", m.Time)
		}
	}
	return t, nil
}

func decodeReply(payload []byte) (r fleet.Reply, err error) {
	if err := drive.DecodeJSON(payload, &r); err != nil {
		return r, err
	}
	if answers := []fleet.Answer{fleet.Accepted, fleet.Rejected, fleet.Done, fleet.Failed}; !slices.Contains(answers, r.Status) {
		return r, fmt.Errorf("status %.40q is not one of %v", r.Status, answers)
	}
	if r.ID == "" {
		return r, errors.New("id is missing")
	}
	reason := slices.DeleteFunc([]rune(r.Reason), unicode.IsControl)
	r.Reason = string(reason[:min(len(reason), maxReasonChars)])
	return r, nil
}
