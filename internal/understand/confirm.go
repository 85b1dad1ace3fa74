package understand

import (
	"context"
	"iter"
	"math"
	"slices"
	"strings"

	"voiced/internal/asr"
	"voiced/internal/intent"
	"voiced/internal/pinyin"
)

// longestWord is the most characters that a lone word is read as.
const longestWord = 4

func confirms(ctx context.Context, hearing asr.Hearing, o opinion) (bool, error) {
	if o.meaning.Outcome != intent.OutcomeConfirm || o.free.LogProb < confirmFloor {
		return false, nil
	}
	return isUnquestioned(ctx, hearing, o)
}

// anyWords is an automaton that takes every text as it is, and so favours none.
type anyWords struct{}

func (anyWords) Accepts() bool       { return true }
func (anyWords) Expected() []rune    { return nil }
func (anyWords) Next(rune) asr.State { return anyWords{} }

func (anyWords) Alike(char rune) iter.Seq2[rune, int] {
	return func(yield func(rune, int) bool) { yield(char, 0) }
}

// likeliestWordConfirms reads a lone word again, as freely as before but more widely: a reading that takes the likeliest
// token at each step can go wrong at the first, and split a word's chances among its spellings. It gives the word if that confirms.
func (u *Understander) likeliestWordConfirms(ctx context.Context, greedy opinion, hearing asr.Hearing) (string, error) {
	if hearing == nil || spokenChars(greedy.free.Text) > longestWord || isCertain(greedy.free) || u.grammar.Withholds(greedy.free.Text) {
		return "", nil
	}
	readings, err := hearing.Steer(ctx, anyWords{}, asr.Bounds{Floor: confirmFloor - 3, MinChars: 1, MaxChars: longestWord})
	if err != nil {
		return "", err
	}
	var words []asr.Reading
	for _, r := range readings {
		if i := slices.IndexFunc(words, func(word asr.Reading) bool { return soundAlike(word.Text, r.Text) }); i >= 0 {
			words[i].LogProb += math.Log1p(math.Exp(r.LogProb - words[i].LogProb))
		} else {
			words = append(words, r)
		}
	}
	best := opinion{free: asr.Reading{LogProb: greedy.free.LogProb}}
	for _, word := range words {
		if word.LogProb >= best.free.LogProb {
			best = opinion{free: word, meaning: u.grammar.ParseHeard(word.Text)}
		}
	}
	if stands, err := confirms(ctx, hearing, best); !stands {
		return "", err
	}
	return strings.TrimSpace(best.free.Text), nil
}

func soundAlike(a, b string) bool { return pinyin.Near(a, b, 0) && pinyin.Near(b, a, 0) }
