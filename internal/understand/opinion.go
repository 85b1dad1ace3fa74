package understand

import (
	"cmp"
	"math"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"voiced/audio"
	"voiced/internal/asr"
	"voiced/internal/intent"
	"voiced/internal/numeral"
)

// Log-probabilities, fitted as those in weigh.go were.
const (
	// searchGap is how far below the free reading the grammar's sentences are looked for, and rivalGap how far if that is a command.
	searchGap, rivalGap = 8.5, 4.5
	// A meaning that a recogniser did not offer scores this much less than its free reading, or its best candidate.
	unofferedGap, unofferedRivalGap, unofferedBehindBest = 6, 4, 3.5
	// oddity is what each unusual feature of a command costs.
	oddity = 2
)

const (
	// minCoverage is the share of the free reading's length that a steered one must have.
	minCoverage        = 0.7
	slowCharsPerSecond = 4
)

// opinion is what one recogniser makes of an utterance.
type opinion struct {
	free    asr.Reading
	meaning intent.Meaning // of the free reading
	// candidates has the likeliest first.
	candidates []candidate
}

// candidate is a meaning, its likeliest wording, and the log-probability of all its wordings.
type candidate struct {
	asr.Reading
	meaning   intent.Meaning
	score     float64
	withholds bool
}

func indexOf(all []candidate, m intent.Meaning) int {
	return slices.IndexFunc(all, func(c candidate) bool { return reflect.DeepEqual(c.meaning, m) })
}

func sortCandidates(all []candidate) {
	slices.SortStableFunc(all, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
}

func (o opinion) scoreOf(m intent.Meaning) float64 {
	unoffered := o.free.LogProb - unofferedGap
	if o.meaning.Acts() {
		unoffered = o.free.LogProb - unofferedRivalGap
	}
	if len(o.candidates) > 0 {
		unoffered = min(unoffered, o.candidates[0].score-unofferedBehindBest)
	}
	if i := indexOf(o.candidates, m); i >= 0 {
		return max(o.candidates[i].score, unoffered)
	}
	return unoffered
}

// bounds keep a steered reading near the free one in score and in length.
func (o opinion) bounds(samples []float32) asr.Bounds {
	gap := searchGap
	if o.meaning.Acts() {
		gap = rivalGap
	}
	chars, seconds := spokenChars(o.free.Text), audio.Duration(len(samples)).Seconds()
	longest := min(chars/minCoverage+3, maxCharsPerSecond*seconds)
	return asr.Bounds{
		Floor: max(o.free.LogProb-gap, floorPerChar*(longest+1)-withheldMargin),
		// A free reading that loops is longer than the speech.
		MinChars: int(minCoverage * min(chars, slowCharsPerSecond*seconds)),
		MaxChars: int(longest),
	}
}

// consider groups steered readings by meaning. It drops those that no one would say, such as half a command.
func (u *Understander) consider(o *opinion, steered []asr.Reading) {
	var all []candidate
	for _, r := range steered {
		all = append(all, candidate{Reading: r, meaning: u.grammar.ParseHeard(r.Text)})
	}
	// The automaton lacks some things that parse, such as fillers in mid-sentence.
	if i := indexOf(all, o.meaning); isSettled(o.meaning) && (i < 0 || all[i].LogProb < o.free.LogProb) {
		all = slices.Insert(all, 0, candidate{Reading: o.free, meaning: o.meaning})
	}
	for _, c := range all {
		c.withholds = !c.meaning.Acts() && u.grammar.Withholds(c.Text)
		if !isSettled(c.meaning) && c.meaning.Why != intent.WhyUnknownVehicle && !c.withholds {
			continue
		}
		c.score = c.LogProb - oddity*u.oddities(c.Text, c.meaning)
		if i := indexOf(o.candidates, c.meaning); i >= 0 {
			o.candidates[i].score += math.Log1p(math.Exp(c.score - o.candidates[i].score))
		} else {
			o.candidates = append(o.candidates, c)
		}
	}
	sortCandidates(o.candidates)
}

// oddities counts what is easily made out of noise: what is seldom said, and what the hint says.
func (u *Understander) oddities(text string, m intent.Meaning) (count float64) {
	if !m.Acts() {
		return 0
	}
	count = 0.6 * float64(len(hintValues.FindAllString(text, -1)))
	if _, bare := bareNumber(text); bare {
		count += 0.75
	}
	for i, c := range m.Commands {
		if i == 0 && len(c.Vehicles) == 0 && c.Action != intent.Hold || i > 0 && slices.Equal(c.Vehicles, m.Commands[i-1].Vehicles) {
			count++
		}
		if c.HeightM != nil && *c.HeightM > u.Site.AsFiled().Limits.CeilingM {
			count++
		}
	}
	return count
}

// bareNumber gives the number that a text ends in, if it has no unit. It may be a number whose end was lost.
func bareNumber(text string) (value float64, ends bool) {
	text = strings.TrimRightFunc(text, func(char rune) bool { return unicode.IsPunct(char) || unicode.IsSpace(char) })
	digits := text[len(strings.TrimRightFunc(text, numeral.Is)):]
	value, _ = numeral.Parse(digits)
	return value, digits != ""
}
