// Package grammar matches text against sentence patterns, by character and by sound.
// It builds a command only when every word is accounted for, fillers aside. It does no I/O.
package grammar

import (
	"reflect"
	"slices"
	"sync"
	"unicode/utf8"

	"voiced/internal/intent"
	"voiced/internal/site"
)

// MaxChars is the length of the longest text that is read.
const MaxChars = 200

const digitWords = "一二三四五六七八九"

// Grammar is the language with one site's names. It may be used concurrently.
type Grammar struct {
	rules           ruleSet
	site            *site.Site
	places, aliases nameIndex
	digits          []letter
	// spellings has those of each name, so that marking one place does not spell thousands again.
	spellings map[string][][]letter
	warnings  func() []string

	automatonMu sync.Mutex
	automaton   *automaton
}

// New fills the patterns with a site's vehicles and places.
func New(s *site.Site) (*Grammar, error) {
	rules, err := loadRules(s.Phrases)
	if err != nil {
		return nil, err
	}
	return rules.fill(s, nil), nil
}

// For returns the grammar of another site. The patterns are read again only if the team's own have changed.
func (g *Grammar) For(s *site.Site) (*Grammar, error) {
	if reflect.DeepEqual(s.Phrases, g.site.Phrases) {
		return g.rules.fill(s, g.spellings), nil
	}
	return New(s)
}

func (rules ruleSet) fill(s *site.Site, known map[string][][]letter) *Grammar {
	g := &Grammar{rules: rules, site: s, places: nameIndex{}, aliases: nameIndex{}, digits: readSentence(digitWords).letters}
	g.warnings = sync.OnceValue(g.findWarnings)
	g.spellings = make(map[string][][]letter, len(known))
	spelt := func(name string) [][]letter {
		if g.spellings[name] = known[name]; known[name] == nil {
			g.spellings[name] = spellingsOf(name)
		}
		return g.spellings[name]
	}
	for _, place := range s.Destinations() {
		for _, name := range append([]string{place.Name}, place.Aliases...) {
			g.places.add(spelt(name), place.Name)
		}
	}
	for _, vehicle := range s.Vehicles {
		for _, alias := range append([]string{vehicle.ID}, vehicle.Aliases...) {
			g.aliases.add(spelt(alias), vehicle.ID)
		}
	}
	return g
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
	m := exact.skippingFillers()
	meaning, matched := exact.best("bare_utterance")
	if !matched {
		meaning, matched = m.best("utterance")
	}
	unread := spell(s.letters[m.reached:])
	// A question mark may belong to a question that follows the command, and quotation marks to a note.
	meant := (!s.questioned || meaning.Query != nil) && (!s.quoted || len(meaning.Records) > 0)
	if _, holds := meaning.Holds(); holds && (meant || heard) {
		return meaning
	}
	if settled := matched && meaning.Outcome != intent.OutcomeAsk && !isOpenEnded(meaning); !settled && s.mayHideHold(heard) {
		if hold, found := m.findHold(); found {
			return hold
		}
	}
	isAttempt := meaning.Acts() || meaning.Site != nil || meaning.Outcome == intent.OutcomeAsk && meaning.Route == intent.RouteCommand
	if matched && (!isAttempt || meant && meaning.Why != intent.WhyUnknownPlace) {
		return exact.detail(meaning)
	}
	return exact.explain(meaning, matched && meant, unread)
}

// isOpenEnded reports whether a pattern took any words at all, as that for 快停怎么办 does.
func isOpenEnded(m intent.Meaning) bool { return m.Route == intent.RouteHandbook }

// mayHideHold is false for a quotation, and for a short typed question such as 停？
func (s sentence) mayHideHold(heard bool) bool {
	const shortQuestion = 8
	return !s.quoted && (!s.questioned || heard || len(s.letters) > shortQuestion)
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
		return c.name == "vehicle" || c.name == "place" || c.name == "number" || c.name == "outcome" || c.name == "note" || c.value == string(intent.Hold)
	})
}
