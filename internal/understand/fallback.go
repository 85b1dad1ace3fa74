package understand

import (
	"context"
	"math"
	"regexp"
	"slices"
	"strings"

	"voiced/internal/grammar"
	"voiced/internal/intent"
	"voiced/internal/llm"
)

// Fallback asks the LLM about a sentence that the local tiers could not place, if there is one to ask.
// Whatever goes wrong, and whatever of the reply the sentence does not bear out, leaves the meaning as it was.
func (u *Understander) Fallback(ctx context.Context, m intent.Meaning) intent.Meaning {
	unplaced := (m.Outcome == intent.OutcomeNone || m.Outcome == intent.OutcomeAsk) && (m.Why == intent.WhyUnmatched || m.Why == intent.WhyQuestion)
	if !unplaced || !u.engines.LLM.Available() {
		return m
	}
	outline := u.grammar.Outline(m.Text)
	if outline.Unknown {
		return m
	}
	sentence := llm.Sentence{Text: m.Text, Vehicles: map[string]string{}, Places: outline.Places}
	for _, id := range outline.Vehicles {
		vehicle, _ := u.Site.Vehicle(id)
		sentence.Vehicles[id] = strings.Join(append([]string{vehicle.Spoken()}, vehicle.Aliases...), "/")
	}
	watch := resumeStopwatch(m.Millis)
	reading, err := u.engines.LLM.Interpret(ctx, sentence)
	watch.finished("llm")
	m.Millis = watch.millis
	placed := intent.Meaning{Text: m.Text, Heard: m.Heard, By: intent.ByLLM, Outcome: reading.Outcome, Millis: m.Millis}
	switch {
	case err != nil:
		return m
	case reading.Outcome == intent.OutcomeCommand && u.bearsOut(m.Text, outline, reading.Commands):
		placed.Route, placed.Commands = intent.RouteCommand, reading.Commands
		for i, c := range placed.Commands {
			placed.Commands[i].Vehicles = slices.DeleteFunc(slices.Clone(outline.Vehicles), func(id string) bool { return !slices.Contains(c.Vehicles, id) })
			if placed.Missing == "" && c.Missing() != "" {
				placed.Outcome, placed.Why, placed.Missing = intent.OutcomeAsk, intent.WhyIncomplete, c.Missing()
			}
		}
	case m.Outcome == intent.OutcomeAsk && m.By == intent.ByGrammar: // an attempt at a command must still cancel the waiting one
		return m
	case reading.Outcome == intent.OutcomeQuery && reading.Query != nil && reading.Query.Kind.Route() != intent.RouteNone:
		placed.Route = reading.Query.Kind.Route()
		placed.Query = &intent.Query{Kind: reading.Query.Kind, Vehicles: outline.Vehicles, Places: outline.Places, Aspects: u.grammar.Aspects(m.Text)}
	case reading.Outcome == intent.OutcomeChat && m.Route != intent.RouteCommand:
		placed.Route = intent.RouteChitchat
	default:
		return m
	}
	return placed
}

// bearsOut reports whether commands use every vehicle, place and number of the sentence, and nothing else.
func (u *Understander) bearsOut(text string, outline grammar.Outline, commands []intent.Command) bool {
	const maxCommands = 5
	spoken, certain := u.grammar.Quantities(text)
	if !certain || len(commands) == 0 || len(commands) > maxCommands || !u.grammar.MayOrder(text) {
		return false
	}
	var vehicles, places []string
	for _, c := range commands {
		_, fits := intent.Command{Action: c.Action}.Patched(c)
		if !fits || !slices.Contains(intent.Actions(), c.Action) || len(c.Vehicles) == 0 || c.Lat != nil || c.Lon != nil || !isCued(c, outline.Text) {
			return false
		}
		if vehicles = append(vehicles, c.Vehicles...); c.Place != "" {
			places = append(places, c.Place)
		}
		if spoken, fits = without(spoken, c); !fits {
			return false
		}
	}
	same := func(a, b []string) bool {
		return slices.Equal(slices.Compact(slices.Sorted(slices.Values(a))), slices.Compact(slices.Sorted(slices.Values(b))))
	}
	return len(spoken) == 0 && same(vehicles, outline.Vehicles) && same(places, outline.Places)
}

// without takes a command's values out of those spoken, and is false if one is not among them.
func without(spoken []intent.Command, c intent.Command) ([]intent.Command, bool) {
	length := func(q intent.Command) *float64 { return q.DistanceM }
	for _, field := range []struct {
		value *float64
		from  func(intent.Command) *float64
	}{
		{c.DistanceM, length}, {c.HeightM, length}, {c.RadiusM, length},
		{c.SpeedMPS, func(q intent.Command) *float64 { return q.SpeedMPS }},
		{c.Degrees, func(q intent.Command) *float64 { return q.Degrees }},
		{c.Seconds, func(q intent.Command) *float64 { return q.Seconds }},
	} {
		if field.value == nil {
			continue
		}
		value := *field.value
		if field.value == c.Degrees {
			value = math.Abs(value)
		}
		i := slices.IndexFunc(spoken, func(q intent.Command) bool { return field.from(q) != nil && *field.from(q) == value })
		if i < 0 {
			return nil, false
		}
		spoken = slices.Delete(slices.Clone(spoken), i, i+1)
	}
	return spoken, true
}

// directionCues match the words for each direction, and for no other that shares a character with it.
var directionCues = map[intent.Direction]string{
	"north": `(^|[^东西])北`, "south": `(^|[^东西])南`, "east": `东($|[^南北])`, "west": `西($|[^南北])`,
	"northeast": "东北", "northwest": "西北", "southeast": "东南", "southwest": "西南",
	"forward": "前", "back": "后|退", "left": "左($|[^右])", "right": "(^|[^左])右", intent.Up: "上|升|高", intent.Down: "下|降|低",
}

// isCued wants a word for a command's direction, and for any action that would go out with no confirmation.
func isCued(c intent.Command, outline string) bool {
	has := func(pattern string) bool {
		return pattern != "" && regexp.MustCompile(pattern).MatchString(strings.NewReplacer("一下", "", "马上", "").Replace(outline))
	}
	switch {
	case c.Direction != "":
		return has(directionCues[c.Direction])
	case c.Degrees != nil:
		return (*c.Degrees < 0) == has("左|逆") && has("左|逆") != has("右|顺")
	case c.Action == intent.Photo:
		return has("拍|照|图|影")
	case c.Action.IsCamera():
		return has("录|摄|视频") && (c.Action == intent.RecordStop) == has("停|关|结束|掐")
	case c.Action == intent.Hold:
		return has("停|住|定|等|待|歇|悬")
	}
	return true
}
