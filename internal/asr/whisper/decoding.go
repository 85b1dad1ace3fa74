package whisper

import (
	"context"
	"math"
	"slices"

	"voiced/internal/onnx"
)

const masked = -1e9

// node is a token that follows an earlier node. The nodes of one decoding form a tree,
// and each path from its root is a hypothesis.
type node struct {
	token  int
	parent int // an index into decoding.nodes, or root
}

const root = -1

// decoding is the decoder's memory for one utterance.
type decoding struct {
	engine *Engine
	audio  []onnx.Input
	// settled holds the keys and values of the tokens that every node follows, laid out by head.
	settled       []onnx.Input
	settledTokens int
	nodes         []node
	past          [][]float32
}

func (e *Engine) newDecoding(audio []onnx.Input) *decoding {
	d := &decoding{engine: e, audio: audio, past: make([][]float32, 2*e.dims.Layers)}
	d.settle()
	return d
}

// nothing has an address, which even an empty tensor needs.
func nothing() []float32 { return make([]float32, 0, 1) }

// settle makes the nodes so far, which must be one chain, the root of all later ones. It can be done once.
func (d *decoding) settle() {
	heads := d.engine.dims.heads()
	d.settled, d.settledTokens, d.nodes = nil, len(d.nodes), nil
	for i, byToken := range d.past {
		byHead := make([]float32, 0, len(byToken)+1)
		for head := range heads {
			for token := range d.settledTokens {
				byHead = append(byHead, byToken[(token*heads+head)*headWidth:][:headWidth]...)
			}
		}
		d.settled, d.past[i] = append(d.settled, onnx.Tensor(byHead, 1, heads, d.settledTokens, headWidth)), nothing()
	}
}

// chain makes the nodes that append tokens after parent, if they are the next to be added.
func (d *decoding) chain(parent int, tokens []int) []node {
	nodes := make([]node, len(tokens))
	for i, token := range tokens {
		nodes[i] = node{token, parent}
		parent = len(d.nodes) + i
	}
	return nodes
}

// extend adds nodes in one run, and returns the logits that follow each of the last wanted of them.
func (d *decoding) extend(ctx context.Context, added []node, wanted int) ([][]float32, error) {
	known := len(d.nodes)
	d.nodes = append(d.nodes, added...)
	tokens, positions, rows := make([]int64, len(added)), make([]int64, len(added)), make([]int64, wanted)
	seen := d.settledTokens + len(d.nodes)
	mask := make([]float32, len(added)*seen)
	for i, n := range added {
		tokens[i], positions[i] = int64(n.token), int64(d.settledTokens-1)
		sees := mask[i*seen+d.settledTokens:][:len(d.nodes)]
		for other := range sees {
			sees[other] = masked
		}
		for earlier := known + i; earlier != root; earlier = d.nodes[earlier].parent {
			sees[earlier] = 0
			positions[i]++
		}
	}
	for i := range rows {
		rows[i] = int64(len(added) - wanted + i)
	}
	inputs := slices.Concat([]onnx.Input{
		onnx.Tensor(tokens, 1, len(added)), onnx.Tensor(positions, 1, len(added)),
		onnx.Tensor(mask, 1, 1, len(added), seen), onnx.Tensor(rows, wanted),
	}, d.audio, d.settled)
	for _, past := range d.past {
		inputs = append(inputs, onnx.Tensor(past, 1, known, d.engine.dims.Width))
	}
	outputs, err := d.engine.decoder.Run(ctx, inputs...)
	if err != nil {
		return nil, err
	}
	for i := range d.past {
		if known == 0 {
			d.past[i] = outputs[1+i]
		} else {
			d.past[i] = append(d.past[i], outputs[1+i]...)
		}
	}
	logits := slices.Collect(slices.Chunk(outputs[0], len(d.engine.vocabulary.pieces)))
	for _, row := range logits {
		for special := range endOfText {
			row[special] = masked
		}
	}
	return logits, nil
}

// likeliest returns the best token, and the amount that turns any logit into a log-probability.
func likeliest(logits []float32) (token int, normaliser float64) {
	for i, logit := range logits {
		if logit > logits[token] {
			token = i
		}
	}
	const negligible = -16
	var sum float64
	for _, logit := range logits {
		if gap := logit - logits[token]; gap > negligible {
			sum += math.Exp(float64(gap))
		}
	}
	return token, float64(logits[token]) + math.Log(sum)
}
