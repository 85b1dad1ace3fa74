package grammar

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"voiced/internal/intent"
)

// openRules are the ones that a team may add to and use. Their names are a promise; the others may change.
func openRules() []string {
	rules := []string{"go", "rise", "sink", "travel", "drone", "dog", "lead", "then", "filler", "cancel", "repeat", "expense_name", "note_lead"}
	for _, action := range intent.Actions() {
		rules = append(rules, string(action))
	}
	return rules
}

// valueRules may be used in a team's patterns, but not added to.
func valueRules() []string {
	return []string{"destination", "heading", "distance", "height", "speed_value", "duration", "radius"}
}

// checkOwnPattern keeps a team's phrasings from reaching confirmation, or passing over a negation.
func checkOwnPattern(rule string, n *node) error {
	switch {
	case !slices.Contains(openRules(), rule):
		return fmt.Errorf("patterns can be added only to %s", strings.Join(openRules(), ", "))
	case n.kind == tagNode || n.kind == slotNode:
		return errors.New("tags and slots are for the built-in patterns")
	case n.kind == ruleNode && !slices.Contains(valueRules(), n.name) && !slices.Contains(openRules(), n.name):
		return fmt.Errorf("<%s> is not one of %s", n.name, strings.Join(slices.Concat(valueRules(), openRules()), ", "))
	case n.kind == wordNode && slices.Contains([]string{"filler", "lead", "then"}, rule) && strings.ContainsAny(spell(n.word), moodMarks):
		return fmt.Errorf("%s can change the meaning of a sentence, so it cannot be passed over", spell(n.word))
	}
	for _, child := range n.children {
		if err := checkOwnPattern(rule, child); err != nil {
			return err
		}
	}
	return nil
}

// matchesNothing reports whether a pattern can match with no words, which would make a command of any vehicle's name.
func matchesNothing(n *node) bool {
	switch n.kind {
	case wordNode, slotNode, ruleNode:
		return false
	case choiceNode, repeatNode:
		return slices.ContainsFunc(n.children, matchesNothing)
	case sequenceNode:
		return !slices.ContainsFunc(n.children, func(child *node) bool { return !matchesNothing(child) })
	default:
		return true
	}
}

func checkOwn(rule string, pattern *node) error {
	if matchesNothing(pattern) {
		return errors.New("a pattern needs at least one word that is not optional")
	}
	return checkOwnPattern(rule, pattern)
}
