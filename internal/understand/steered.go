package understand

import (
	"cmp"
	"math"
	"reflect"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"voiced/audio"
	"voiced/internal/asr"
	"voiced/internal/intent"
	"voiced/internal/numeral"
	"voiced/internal/pinyin"
)

// Log-probabilities, fitted as those in judge.go were.
const (
	// maxGap is how far a steered reading may trail the free one, and searchGap how far rivals are looked for.
	maxGap, searchGap = 5, 7
	// rivalGap replaces searchGap when the free reading is already a command.
	rivalGap = 3
	// maxStrain bounds the forcing of any one character. It is less where the free reading has a name that the site lacks.
	maxStrain, maxStrainOnUnknown = 4.6, 3
	// rivalMargin is the lead that a meaning needs over every other.
	rivalMargin = 1.5
	// oddity is what each unusual feature of a command costs.
	oddity = 2
)

const (
	// minCoverage is the share of the free reading's length that a steered one must have.
	minCoverage        = 0.75
	slowCharsPerSecond = 4
)

// boundsFor keeps a steered reading near the free one in score and in length.
func boundsFor(free asr.Reading, samples []float32, acts bool) asr.Bounds {
	gap := float64(searchGap)
	if acts {
		gap = rivalGap
	}
	chars, seconds := spokenChars(free.Text), audio.Duration(len(samples)).Seconds()
	longest := min(chars/minCoverage+3, maxCharsPerSecond*seconds)
	return asr.Bounds{
		Floor: max(free.LogProb-gap, floorPerChar*(longest+1)-rivalMargin),
		// A free reading that loops is longer than the speech.
		MinChars: int(minCoverage * min(chars, slowCharsPerSecond*seconds)),
		MaxChars: int(longest),
	}
}

// candidate is a meaning, its likeliest wording, and the weight of all its wordings.
type candidate struct {
	asr.Reading
	meaning   intent.Meaning
	weight    float64
	withholds bool
}

// candidates groups readings by meaning, likeliest first. It drops those that no one would say, such as half a command.
func (u *Understander) candidates(readings []asr.Reading) (all []candidate) {
	for _, r := range readings {
		c := candidate{Reading: r, meaning: u.grammar.ParseHeard(r.Text)}
		c.withholds = !c.meaning.Acts() && u.grammar.Withholds(r.Text)
		if !isSettled(c.meaning) && c.meaning.Why != intent.WhyUnknownVehicle && !c.withholds {
			continue
		}
		c.weight = math.Exp(r.LogProb - oddity*u.oddities(r.Text, c.meaning))
		if i := slices.IndexFunc(all, func(other candidate) bool { return reflect.DeepEqual(other.meaning, c.meaning) }); i >= 0 {
			all[i].weight += c.weight
		} else {
			all = append(all, c)
		}
	}
	slices.SortStableFunc(all, func(a, b candidate) int { return cmp.Compare(b.weight, a.weight) })
	return all
}

// oddities counts what is seldom said, and yet is easily made out of noise.
func (u *Understander) oddities(text string, m intent.Meaning) (count float64) {
	if m.Acts() && endsInBareNumber(text) {
		count += 0.75
	}
	for i, c := range m.Commands {
		if i == 0 && len(c.Vehicles) == 0 && c.Action != intent.Hold || i > 0 && slices.Equal(c.Vehicles, m.Commands[i-1].Vehicles) {
			count++
		}
		if c.HeightM != nil && *c.HeightM > u.Site.Limits.CeilingM {
			count++
		}
	}
	return count
}

// endsInBareNumber is the mark of a number whose end was lost.
func endsInBareNumber(text string) bool {
	last, _ := utf8.DecodeLastRuneInString(strings.TrimFunc(text, unicode.IsPunct))
	return numeral.Is(last)
}

// placesWereHeard wants every syllable of a command's place to be near one of the free reading. Scores cannot show this:
// once steered as far as 李家, the model itself expects the 沟 that it saw in the hint, whatever was said.
func (u *Understander) placesWereHeard(m intent.Meaning, free string) bool {
	const near = 2
	heard := u.grammar.Outline(free).Places
	for _, c := range m.Commands {
		place, named := u.Site.Place(c.Place)
		if named && !slices.Contains(heard, place.Name) &&
			!slices.ContainsFunc(append([]string{place.Name}, place.Aliases...), func(name string) bool { return pinyin.Near(name, free, near) }) {
			return false
		}
	}
	return true
}

// judgeSteered weighs the free reading against the steered ones. It acts on one only if nothing else is nearly as likely.
func (u *Understander) judgeSteered(free asr.Reading, steered []asr.Reading, samples []float32) transcript {
	freeMeaning := u.grammar.ParseHeard(free.Text)
	unsure := transcript{text: free.Text, free: free.Text, doubtful: freeMeaning.Acts()}
	// The automaton lacks some things that parse, such as fillers in mid-sentence.
	if freeMeaning.Acts() && !slices.ContainsFunc(steered, func(r asr.Reading) bool {
		return r.LogProb >= free.LogProb && reflect.DeepEqual(u.grammar.ParseHeard(r.Text), freeMeaning)
	}) {
		steered = append([]asr.Reading{free}, steered...)
	}
	all := u.candidates(steered)
	if len(all) == 0 {
		return unsure
	}
	best, strainLimit := all[0], float64(maxStrain)
	if freeMeaning.Why == intent.WhyUnknownPlace || freeMeaning.Why == intent.WhyUnknownVehicle {
		strainLimit = maxStrainOnUnknown
	}
	if best.meaning.Outcome == intent.OutcomeConfirm || u.loses(free.Text, best.Text) || !isSettled(best.meaning) ||
		best.Strain > strainLimit || free.LogProb-best.LogProb > maxGap || !isPlausible(best.Reading, samples) {
		return unsure
	}
	if !reflect.DeepEqual(best.meaning, freeMeaning) && (best.meaning.Acts() && endsInBareNumber(best.Text) || !u.placesWereHeard(best.meaning, free.Text)) {
		return unsure
	}
	_, holds := best.meaning.Holds()
	for _, rival := range all[1:] {
		if lead := math.Log(best.weight / rival.weight); !holds && (lead < rivalMargin || rival.withholds && lead < withheldMargin) {
			return unsure
		}
	}
	return transcript{text: best.Text, free: free.Text, sure: true}
}
