package understand

import (
	"math"
	"reflect"
	"regexp"
	"slices"

	"voiced/internal/intent"
	"voiced/internal/numeral"
	"voiced/internal/pinyin"
)

// These were fitted with the tuning voices, as docs/performance.md describes. Leads and gaps are log-probabilities.
const (
	// A reading is taken from the first recogniser alone at highConfidence, and at leastConfidence when there is no other to ask.
	highConfidence, leastConfidence = 3, 1.8
	holdConfidence                  = 1
	// Whatever its confidence, a reading must lead all other meanings together, and any that negates or questions it, by these.
	leastLead, withheldMargin = 1.2, 3
	longestLead               = 5
	maxGap                    = 6
	// secondShare is the weight of a second opinion, which comes from the better model.
	secondShare = 0.7
	// nearSyllable is the pinyin.Distance within which each syllable of a place must have been freely heard.
	nearSyllable = 2
)

// panel is the opinions on one utterance, the latest last.
type panel []opinion

// mean averages something over the opinions.
func (p panel) mean(value func(opinion) float64) float64 {
	if len(p) == 1 {
		return value(p[0])
	}
	return (1-secondShare)*value(p[0]) + secondShare*value(p[1])
}

// ranked merges the opinions' candidates, the likeliest first.
func (p panel) ranked() (all []candidate) {
	for _, o := range slices.Backward(p) {
		for _, c := range o.candidates {
			if indexOf(all, c.meaning) < 0 {
				c.score = p.mean(func(each opinion) float64 { return each.scoreOf(c.meaning) })
				all = append(all, c)
			}
		}
	}
	sortCandidates(all)
	return all
}

// weigh gives the likeliest meaning's wording, and a confidence that is roughly the log-odds of its being right.
// The confidence is minus infinity if the reading must not be taken however well it scores.
func (u *Understander) weigh(p panel, samples []float32) (best candidate, confidence float64) {
	never, all := math.Inf(-1), p.ranked()
	if len(all) == 0 {
		return best, never
	}
	best = all[0]
	_, holds := best.meaning.Holds()
	var rivals float64
	for _, rival := range all[1:] {
		if rivals += math.Exp(rival.score); rival.withholds && best.meaning.Acts() && !holds && best.score-rival.score < withheldMargin {
			return best, never
		}
	}
	lead := min(best.score-math.Log(rivals), longestLead)
	gap := max(p.mean(func(o opinion) float64 { return o.free.LogProb })-best.score, -1)
	bent, unread, disputed := p.departure(best)
	switch {
	case best.meaning.Outcome == intent.OutcomeConfirm, !isSettled(best.meaning), gap > maxGap, !isPlausible(best.Reading, samples),
		slices.ContainsFunc(p, func(o opinion) bool { return u.loses(o.free.Text, best.Text) }):
		return best, never
	case holds:
	case lead < leastLead, best.meaning.Acts() && p.cutsANumberShort(best.Text),
		!slices.ContainsFunc(p, func(o opinion) bool { return u.placesWereHeard(best.meaning, o.free.Text) }):
		return best, never
	}
	perChar := best.score / (spokenChars(best.Text) + 1)
	return best, 2.6 + (lead-gap)/3 + 2*perChar - 0.25*float64(bent) - 0.9*float64(unread) - 0.4*float64(disputed)
}

// cutsANumberShort reports whether a text ends in a bare number that no free reading ends in.
func (p panel) cutsANumberShort(text string) bool {
	value, bare := bareNumber(text)
	return bare && !slices.ContainsFunc(p, func(o opinion) bool {
		heard, ends := bareNumber(o.free.Text)
		return ends && heard == value
	})
}

var arabicNumber = regexp.MustCompile(`[0-9]+(\.[0-9]+)?`)

// departure is how far a candidate's sounds are from those of the nearest free reading: see pinyin.Align.
// Disputed counts the syllables that it leaves out although one of the recognisers heard them.
func (p panel) departure(c candidate) (bent, unread, disputed int) {
	spell := func(text string) string {
		return arabicNumber.ReplaceAllStringFunc(text, func(digits string) string {
			value, _ := numeral.Parse(digits)
			return numeral.Spell(value)
		})
	}
	const mostDisputed = 4 // beyond this, it is a reading that loops
	bent, unread, most := math.MaxInt, math.MaxInt, 0
	for _, o := range p {
		b, left := 0, 0
		if !reflect.DeepEqual(o.meaning, c.meaning) {
			b, left = pinyin.Align(spell(c.Text), spell(o.free.Text))
		}
		bent, unread, most = min(bent, b), min(unread, left), max(most, left)
	}
	return bent, unread, min(most-unread, mostDisputed)
}

// placesWereHeard wants every syllable of a command's place to be near one of a free reading. Scores cannot show this:
// once steered as far as 李家, the model itself expects the 沟 that it saw in the hint, whatever was said.
func (u *Understander) placesWereHeard(m intent.Meaning, free string) bool {
	heard := u.grammar.Outline(free).Places
	var named []string
	for _, c := range m.Commands {
		named = append(named, c.Place)
	}
	if m.Site != nil {
		named = append(named, m.Site.Place)
	}
	return !slices.ContainsFunc(named, func(name string) bool {
		place, known := u.Site.Place(name)
		return known && !slices.Contains(heard, name) &&
			!slices.ContainsFunc(append([]string{name}, place.Aliases...), func(word string) bool { return pinyin.Near(word, free, nearSyllable) })
	})
}
