// Package grammar matches text against sentence patterns, by character and by sound.
// It builds a command only when every word is accounted for, fillers aside. It does no I/O.
package grammar

import (
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"voiced/internal/intent"
	"voiced/internal/site"
)

// MaxChars is the length of the longest text that is read.
const MaxChars = 200

// Grammar is the language with one site's names. It may be used concurrently.
type Grammar struct {
	rules           ruleSet
	site            *site.Site
	places, aliases nameIndex
	digits          []letter
}

// New fills the patterns with a site's vehicles and places.
func New(s *site.Site) (*Grammar, error) {
	rules, err := loadRules()
	if err != nil {
		return nil, err
	}
	g := &Grammar{rules: rules, site: s, places: nameIndex{}, aliases: nameIndex{}, digits: readSentence("一二三四五六七八九").letters}
	for _, place := range s.Places {
		for _, name := range append([]string{place.Name}, place.Aliases...) {
			g.places.add(name, place.Name)
		}
	}
	for _, vehicle := range s.Vehicles {
		for _, alias := range append([]string{vehicle.ID}, vehicle.Aliases...) {
			g.aliases.add(alias, vehicle.ID)
		}
	}
	return g, nil
}

// Parse reads typed text. The meaning is by intent.ByNone if the grammar has nothing to say about it.
func (g *Grammar) Parse(text string) intent.Meaning { return g.parse(text, false) }

// ParseHeard reads a recogniser's text, whose choice of characters and punctuation deserves less trust.
func (g *Grammar) ParseHeard(text string) intent.Meaning { return g.parse(text, true) }

func (g *Grammar) parse(text string, heard bool) intent.Meaning {
	if utf8.RuneCountInString(text) > MaxChars {
		return unmatched(intent.WhyTooLong)
	}
	s := readSentence(text)
	if len(s.letters) == 0 {
		return unmatched(intent.WhyNoSpeech)
	}
	exact := g.newMatcher(s, heard)
	lenient := exact.skippingFillers()
	meaning, matched := exact.best("bare_utterance")
	if !matched {
		meaning, matched = lenient.best("utterance")
	}
	meant := !s.questioned && !s.quoted
	if _, holds := meaning.Holds(); holds && (meant || heard) {
		return meaning
	}
	settled := matched && meaning.Outcome != intent.OutcomeAsk
	if !settled && !s.quoted && (!s.questioned || heard || len(s.letters) > 8) {
		if hold, found := lenient.findHold(exact); found {
			return hold
		}
	}
	acts := meaning.Outcome == intent.OutcomeCommand || meaning.Outcome == intent.OutcomeConfirm || meaning.Outcome == intent.OutcomeAsk
	if matched && (!acts || meant && meaning.Why != intent.WhyUnknownPlace) {
		return meaning
	}
	return exact.explain(meaning, matched && meant)
}

func unmatched(why intent.Why) intent.Meaning {
	return intent.Meaning{Route: intent.RouteNone, By: intent.ByNone, Outcome: intent.OutcomeNone, Why: why}
}

// best reads the cheapest whole match of a rule, and asks if an equally cheap one means something else.
func (m *matcher) best(name string) (intent.Meaning, bool) {
	matches := slices.DeleteFunc(m.whole(name), isFarFetched)
	if len(matches) == 0 {
		return intent.Meaning{}, false
	}
	meaning := m.read(matches[0]).meaning()
	for _, rival := range matches[1:] {
		if rival.cost == matches[0].cost && meaning.Why != intent.WhyUnknownPlace && !reflect.DeepEqual(m.read(rival).meaning(), meaning) {
			return intent.Meaning{Route: intent.RouteCommand, By: intent.ByGrammar, Outcome: intent.OutcomeAsk, Why: intent.WhyAmbiguous}, true
		}
	}
	return meaning, true
}

// isFarFetched rejects a command that only roughly sounds like one and names nothing of the site: 回复 is not 恢复.
// Nothing rough ever confirms.
func isFarFetched(m match) bool {
	if slices.Contains(m.captures, capture{"outcome", string(intent.OutcomeConfirm)}) {
		return m.loose
	}
	return m.loose && !slices.ContainsFunc(m.captures, func(c capture) bool {
		return c.name == "vehicle" || c.name == "place" || c.name == "number" || c.name == "outcome" || c.value == string(intent.Hold)
	})
}

// explain says why a sentence is no command. A guess stands only if nothing shows a question or a negation.
func (m *matcher) explain(guess intent.Meaning, guessed bool) intent.Meaning {
	if m.questioned || m.anywhere("question_cue") {
		return unmatched(intent.WhyQuestion)
	}
	attempt := intent.Meaning{Route: intent.RouteCommand, By: intent.ByGrammar, Outcome: intent.OutcomeAsk, Why: intent.WhyUnmatched}
	switch {
	case !guessed && !m.anywhere("command_cue"):
		return unmatched(intent.WhyUnmatched)
	case m.anywhere("negation_cue"):
		attempt.Outcome, attempt.Why = intent.OutcomeNone, intent.WhyNegated
	case guessed:
		return guess
	}
	return attempt
}

// Generalise replaces vehicles, places and numbers with one word each, so that sentences compare by what they ask.
func (g *Grammar) Generalise(text string) string {
	m := g.newMatcher(readSentence(text), false)
	var out strings.Builder
	for at := 0; at < len(m.letters); {
		word, end := string(m.letters[at].char), at+1
		for _, class := range [][2]string{{"placeholder_vehicle", "无人机"}, {"placeholder_place", "某地"}, {"placeholder_length", "十米"}} {
			for _, found := range m.from(class[0], at) {
				if found.end > end && found.cost <= costHomophone && !slices.ContainsFunc(m.letters[at+1:found.end], func(l letter) bool { return l.paused }) {
					word, end = class[1], found.end
				}
			}
		}
		if at > 0 && m.letters[at].paused {
			out.WriteString("，")
		}
		out.WriteString(word)
		at = end
	}
	return out.String()
}
