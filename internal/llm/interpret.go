package llm

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"voiced/internal/intent"
)

// Sentence is what the model is told: the words, and only those names of the site that occur in them.
type Sentence struct {
	Text string `json:"text"`
	// Vehicles maps each id to its spoken name.
	Vehicles map[string]string `json:"vehicles"`
	Places   []string          `json:"places"`
}

// Reading has the shape of `voiced parse --json`.
type Reading struct {
	Outcome  intent.Outcome   `json:"outcome"`
	Commands []intent.Command `json:"commands"`
	Query    *intent.Query    `json:"query"`
}

const interpreting = `You label one Mandarin sentence from a rescue team that commands drones and robot dogs. Reply with one JSON object only.
"outcome" is "command", "query", "chat" or "none". Choose "none" if in any doubt, and for an order that is negated, conditional,
reported, or not one of the actions below. Never add a vehicle, place or number that was not said.
For "command", "commands" lists objects with "action", "vehicles" (ids) and only the values that were said:
takeoff(height_m), goto(place, height_m, speed_mps), move(direction, distance_m, speed_mps), set_height(height_m), set_speed(speed_mps),
turn(degrees, clockwise positive), orbit(place, radius_m, height_m), search(place, radius_m, height_m), wait(seconds),
hold, resume, return, land, photo, record_start, record_stop.
A direction is north, northeast, east, southeast, south, southwest, west, northwest, forward, back, left, right, up or down.
For "query", "query" has "kind": position, height, distance, nearest, nearby, in_area, area_size, zone, battery, can_reach, status,
available, progress, alerts, records, or handbook for advice on rescue work.`

// Interpret asks what a sentence means.
func (c *Client) Interpret(ctx context.Context, s Sentence) (reading Reading, err error) {
	asked, err := json.Marshal(s)
	if err != nil {
		return reading, err
	}
	messages := []message{
		{"system", interpreting},
		{"user", `{"text":"二号机劳烦到码头那头走一遭","vehicles":{"d2":"二号机"},"places":["码头"]}`},
		{"assistant", `{"outcome":"command","commands":[{"action":"goto","vehicles":["d2"],"place":"码头"}]}`},
		{"user", `{"text":"四号机的电撑得住不","vehicles":{"d4":"四号机"},"places":[]}`},
		{"assistant", `{"outcome":"query","query":{"kind":"battery"}}`},
		{"user", `{"text":"四号机唱支歌","vehicles":{"d4":"四号机"},"places":[]}`},
		{"assistant", `{"outcome":"none"}`},
		{"user", string(asked)},
	}
	err = c.complete(ctx, messages, true, func(reply string) error {
		_, object, _ := strings.Cut(reply, "{") // models like to put a fence round it
		if json.NewDecoder(strings.NewReader("{"+object)).Decode(&reading) != nil || reading.Outcome == "" {
			return errors.New("the reply is not the JSON that was asked for")
		}
		return nil
	})
	return reading, err
}
