package handbook

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"voiced/internal/fleet"
	"voiced/internal/plan"
	"voiced/internal/strictyaml"
)

const rulesVersion = 1

// rule gives a fixed answer. With topics and a condition, both must hold.
type rule struct {
	Name   string    `yaml:"name"`
	Topics []string  `yaml:"topics"`
	When   condition `yaml:"when"`
	Answer string    `yaml:"answer"`
}

// condition holds for a vehicle if all that it sets does.
type condition struct {
	BatteryBelowPct float64     `yaml:"battery_below_pct"`
	HeightAboveM    float64     `yaml:"height_above_m"`
	State           fleet.State `yaml:"state"`
	Silent          bool        `yaml:"silent"`
}

func readRules(path string, data []byte) ([]rule, error) {
	var file struct {
		Version int    `yaml:"version"`
		Rules   []rule `yaml:"rules"`
	}
	doc, err := strictyaml.Decode(path, data, &file)
	if err != nil {
		return nil, err
	}
	if file.Version != rulesVersion {
		doc.Problem("version", "expected %d", rulesVersion)
	}
	for i, r := range file.Rules {
		key := fmt.Sprintf("rules[%d]", i)
		switch {
		case r.Name == "" || strings.TrimSpace(r.Answer) == "":
			doc.Problem(key, "a rule needs a name and an answer")
		case utf8.RuneCountInString(r.Answer) > maxPassageChars:
			doc.Problem(key+".answer", "it is longer than %d characters", maxPassageChars)
		case len(r.Topics) == 0 && r.When == condition{}:
			doc.Problem(key, "a rule needs topics, a condition under when, or both")
		case slices.ContainsFunc(r.Topics, func(word string) bool { return len(runsOf(word)) != 1 }):
			doc.Problem(key+".topics", "each topic must be one word, with no punctuation")
		}
		strictyaml.Within(doc, key+".when.battery_below_pct", r.When.BatteryBelowPct, 0, 100)
		if r.When.State != "" {
			strictyaml.OneOf(doc, key+".when.state", r.When.State, fleet.States()...)
		}
	}
	if err := doc.Err(); err != nil {
		return nil, err
	}
	return file.Rules, nil
}

// applies lets a rule with no topics answer only a question that has none, such as 一号机怎么办.
func (r rule) applies(question string, topic runs, vehicles []plan.Status) bool {
	onTopic := len(r.Topics) == 0 && len(topic) == 0 || slices.ContainsFunc(r.Topics, func(word string) bool {
		return slices.ContainsFunc(runsOf(question), func(run []rune) bool { return strings.Contains(soundOf(run), soundOf(runsOf(word)[0])) })
	})
	return onTopic && (r.When == condition{} || slices.ContainsFunc(vehicles, r.When.holds))
}

func (c condition) holds(s plan.Status) bool {
	return s.Heard() && c.Silent != s.Fresh() &&
		(c.BatteryBelowPct == 0 || s.BatteryPct != nil && *s.BatteryPct < c.BatteryBelowPct) &&
		(c.HeightAboveM == 0 || s.HeightM > c.HeightAboveM) &&
		(c.State == "" || s.State == c.State)
}
