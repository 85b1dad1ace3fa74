package whisper

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"voiced/internal/asr"
)

const (
	// A path is dropped once it trails, by this much log-probability, one that has got as far.
	beamDepth = 8
	beamSize  = 4
	maxPaths  = 24
	// Sentences that trail the best by more than this are no rivals.
	rivalDepth = 4.5
	// Besides the tokens that spell what the automaton expects, this many of the model's own favourites are tried by sound.
	maxFavourites = 32
	maxReadings   = 16
)

// mishearing is the log-probability that it costs to take a character for one at each distance.
var mishearing = [...]float64{0, 0.3, 1, 2.5, 4.5}

// path is one hypothesis: the model's tokens, and the automaton's sentence that they sound like.
type path struct {
	*prefix
	state asr.State
	// words is the sentence alone, and text has the model's punctuation too.
	words, text string
	// partial is the start of a character that the next token must finish.
	partial string
	paused  bool
	score   float64
}

// progress orders paths by how much they have read, since tokens differ in length.
func (p path) progress() int {
	const perChar = 8
	progress := perChar*utf8.RuneCountInString(p.words) + 2*len(p.partial)
	if p.paused {
		progress++
	}
	return progress
}

// search is one steered reading.
type search struct {
	*hearing
	asr.Bounds
	open     map[int]spellings
	finished spellings
}

// Steer implements asr.Hearing with a beam search. Each round extends, in one run, the paths that have read least.
func (h *hearing) Steer(ctx context.Context, start asr.State, bounds asr.Bounds) ([]asr.Reading, error) {
	s := &search{hearing: h, Bounds: bounds, open: map[int]spellings{0: {"": {prefix: h.start, state: start}}}, finished: spellings{}}
	for len(s.open) > 0 {
		beam := s.nextBeam()
		prefixes := make([]*prefix, len(beam))
		for i, p := range beam {
			prefixes[i] = p.prefix
		}
		if err := h.decode(ctx, prefixes...); err != nil {
			return nil, err
		}
		for _, p := range beam {
			s.expand(p)
		}
	}
	var readings []asr.Reading
	for _, p := range s.finished.best(maxReadings) {
		readings = append(readings, asr.Reading{Text: p.text, LogProb: p.score})
	}
	return readings, nil
}

// spellings holds one path for each sentence.
type spellings map[string]path

func (s spellings) best(count int) []path {
	paths := slices.SortedFunc(maps.Values(s), func(a, b path) int {
		return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.words, b.words), cmp.Compare(a.partial, b.partial))
	})
	return paths[:min(len(paths), count)]
}

func (s *search) nextBeam() []path {
	least, floor := slices.Min(slices.Collect(maps.Keys(s.open))), s.Floor
	for _, p := range s.finished {
		floor = max(floor, p.score-rivalDepth)
	}
	for _, paths := range s.open {
		for _, p := range paths {
			if p.partial == "" { // half a character has not yet paid for itself
				floor = max(floor, p.score-beamDepth)
			}
		}
	}
	beam := slices.DeleteFunc(s.open[least].best(maxPaths), func(p path) bool { return p.score < floor })
	delete(s.open, least)
	// Paths that read the same tokens differently share one place in the beam, because they cost one decoding.
	decoded := map[*prefix]bool{}
	return slices.DeleteFunc(beam, func(p path) bool {
		if len(decoded) < beamSize {
			decoded[p.prefix] = true
		}
		return !decoded[p.prefix]
	})
}

func (s *search) expand(p path) {
	if end := p; p.partial == "" && utf8.RuneCountInString(p.words) >= max(1, s.MinChars) && p.state.Accepts() {
		if end.pay(endOfText); end.score >= s.Floor {
			s.finished.merge(end)
		}
	}
	if p.length >= s.maxTokens || utf8.RuneCountInString(p.words) > s.MaxChars {
		return
	}
	for _, token := range s.candidates(p) {
		next := p
		if next.pay(token); next.score < s.Floor {
			continue
		}
		next.prefix = p.then(token)
		for _, read := range next.read(p.partial+s.engine.vocabulary.pieces[token], s.Floor) {
			if progress := read.progress(); progress > p.progress() && read.score >= s.Floor {
				if s.open[progress] == nil {
					s.open[progress] = spellings{}
				}
				s.open[progress].merge(read)
			}
		}
	}
}

func (p *path) pay(token int) { p.score += p.next(token) }

// merge adds together the spellings of one sentence, and goes on with the likeliest.
func (s spellings) merge(p path) {
	key := p.words + p.partial
	if other, known := s[key]; known {
		if other.score > p.score {
			p, other = other, p
		}
		p.score += math.Log1p(math.Exp(other.score - p.score))
	}
	s[key] = p
}

func (p *prefix) favourites() []int {
	if p.liked == nil {
		cutoff := p.logits[p.best] - beamDepth
		for token, logit := range p.logits {
			if logit > cutoff && token != endOfText {
				p.liked = append(p.liked, token)
			}
		}
		slices.SortFunc(p.liked, func(a, b int) int { return cmp.Compare(p.logits[b], p.logits[a]) })
	}
	return p.liked[:min(len(p.liked), maxFavourites)]
}

func (s *search) candidates(p path) []int {
	tokens := slices.Clone(p.favourites())
	for _, char := range append([]rune("。"), p.state.Expected()...) {
		rest, continues := strings.CutPrefix(string(unicode.ToUpper(char)), p.partial)
		// A character that has no token of its own is spelt in bytes, as few as may be.
		for end := len(rest); continues && end > 0; end-- {
			if token, known := s.engine.vocabulary.tokens[rest[:end]]; known {
				if p.score+p.next(token) >= s.Floor {
					tokens = append(tokens, token)
				}
				break
			}
		}
	}
	slices.Sort(tokens)
	return slices.Compact(tokens)
}

// read gives each way in which the automaton can take some bytes.
func (p path) read(bytes string, floor float64) (paths []path) {
	if !utf8.FullRuneInString(bytes) {
		p.partial = bytes
		return []path{p}
	}
	char, size := utf8.DecodeRuneInString(bytes)
	if char == '.' && strings.TrimRight(p.text, "0123456789") != p.text {
		paths = p.read("点"+bytes[size:], floor)
	}
	if unicode.IsSpace(char) && p.words == "" {
		return p.read(bytes[size:], floor)
	}
	if unicode.IsSpace(char) || p.words != "" && strings.ContainsRune("，,。.、！!？?", char) {
		p.text, p.paused = p.text+string(char), true
		return append(paths, p.read(bytes[size:], floor)...)
	}
	for expected, distance := range p.state.Alike(char) {
		next := p
		if next.score -= mishearing[distance]; next.score < floor {
			continue
		}
		next.state, next.words, next.text, next.paused = p.state.Next(expected), p.words+string(expected), p.text+string(expected), false
		paths = append(paths, next.read(bytes[size:], floor)...)
	}
	return paths
}
