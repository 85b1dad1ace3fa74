package whisper

import (
	"context"
	"math"
	"slices"

	"voiced/internal/asr"
	"voiced/internal/onnx"
)

// hearing explores readings of one utterance. Each prefix is decoded once, whichever reading needs it first.
type hearing struct {
	*decoding
	prompt    []int
	start     *prefix
	maxTokens int
}

// prefix is some tokens after the prompt, and what the model expects after them.
type prefix struct {
	parent  *prefix
	token   int
	length  int
	longer  map[int]*prefix
	node    int
	logits  []float32 // nil until decoded
	best    int
	logNorm float64
	liked   []int // the likeliest tokens, once asked for
}

func (e *Engine) newHearing(ctx context.Context, encoded []onnx.Input, prompt []int, maxTokens int) (*hearing, error) {
	h := &hearing{decoding: e.newDecoding(encoded), prompt: prompt, start: &prefix{}, maxTokens: maxTokens}
	logits, err := h.extend(ctx, h.chain(root, prompt), 1)
	if err != nil {
		return nil, err
	}
	h.settle()
	h.start.node = root
	h.start.expect(logits[0])
	return h, nil
}

func (p *prefix) expect(logits []float32) {
	p.logits = logits
	p.best, p.logNorm = likeliest(logits)
}

func (p *prefix) then(token int) *prefix {
	if p.longer[token] == nil {
		if p.longer == nil {
			p.longer = map[int]*prefix{}
		}
		p.longer[token] = &prefix{parent: p, token: token, length: p.length + 1}
	}
	return p.longer[token]
}

func (p *prefix) next(token int) float64 { return float64(p.logits[token]) - p.logNorm }

// logProb needs every shorter prefix to have been decoded.
func (p *prefix) logProb() (sum float64) {
	for ; p.parent != nil; p = p.parent {
		sum += p.parent.next(p.token)
	}
	return sum
}

func (p *prefix) tokens() []int {
	tokens := make([]int, p.length)
	for ; p.parent != nil; p = p.parent {
		tokens[p.length-1] = p.token
	}
	return tokens
}

// decode works out, in one run, whatever of the prefixes and their own prefixes is not yet known.
func (h *hearing) decode(ctx context.Context, prefixes ...*prefix) error {
	var (
		added   []node
		pending []*prefix
		queued  = map[*prefix]bool{}
		add     func(*prefix)
	)
	add = func(p *prefix) {
		if p.logits == nil && !queued[p] {
			add(p.parent)
			p.node, queued[p] = len(h.nodes)+len(added), true
			added, pending = append(added, node{p.token, p.parent.node}), append(pending, p)
		}
	}
	for _, p := range prefixes {
		add(p)
	}
	if len(added) == 0 {
		return nil
	}
	logits, err := h.extend(ctx, added, len(added))
	for i := range logits {
		pending[i].expect(logits[i])
	}
	return err
}

// Free implements asr.Hearing with a greedy reading.
func (h *hearing) Free(ctx context.Context) (asr.Reading, error) {
	p := h.start
	for p.best != endOfText && p.length < h.maxTokens {
		if p = p.then(p.best); p.logits != nil {
			continue
		}
		ahead := p
		for _, token := range guess(h.prompt, p.tokens()) {
			ahead = ahead.then(token)
		}
		if err := h.decode(ctx, ahead); err != nil {
			return asr.Reading{}, err
		}
	}
	for once := withoutEchoes(p.tokens(), h.engine.vocabulary.tokens["。"], p.best != endOfText); p.length > once; {
		p = p.parent
	}
	return asr.Reading{Text: h.engine.vocabulary.decode(p.tokens()), LogProb: p.logProb() + p.next(endOfText)}, nil
}

// withoutEchoes gives a reading's length less the repeats of its last sentence, which Whisper is apt to add.
// The last repeat may lack its full stop, or any amount if the reading was cut off.
func withoutEchoes(tokens []int, stop int, cutOff bool) int {
	for start := 0; ; {
		length := slices.Index(tokens[start:], stop) + 1
		if length == 0 {
			return len(tokens)
		}
		rest := tokens[start+length:]
		whole := len(rest) >= length-1 && (cutOff || len(rest)%length == 0 || len(rest)%length == length-1)
		if whole && slices.Equal(rest, tokens[start:][:len(rest)]) {
			return start + length
		}
		start += length
	}
}

// Score implements asr.Hearing. A text may end with a full stop.
func (h *hearing) Score(ctx context.Context, texts []string) (float64, error) {
	stop := h.engine.vocabulary.tokens["。"]
	var ends []*prefix
	for _, text := range texts {
		p := h.start
		for _, token := range h.engine.vocabulary.encode(text) {
			p = p.then(token)
		}
		ends = append(ends, p, p.then(stop))
	}
	if err := h.decode(ctx, ends...); err != nil {
		return 0, err
	}
	var sum float64
	for _, p := range ends {
		sum += math.Exp(p.logProb() + p.next(endOfText))
	}
	return math.Log(sum), nil
}
