package whisper

import (
	"context"
	"math"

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
	nodes  []node
	past   [][]float32
}

func (e *Engine) newDecoding(audio []onnx.Input) *decoding {
	d := &decoding{engine: e, audio: audio, past: make([][]float32, 2*e.dims.Layers)}
	for i := range d.past {
		d.past[i] = make([]float32, 0, 128*e.dims.Width)
	}
	return d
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
	mask := make([]float32, len(added)*len(d.nodes))
	for i := range mask {
		mask[i] = masked
	}
	for i, n := range added {
		tokens[i], positions[i] = int64(n.token), -1
		for seen := known + i; seen != root; seen = d.nodes[seen].parent {
			mask[i*len(d.nodes)+seen] = 0
			positions[i]++
		}
	}
	for i := range rows {
		rows[i] = int64(len(added) - wanted + i)
	}
	inputs := append([]onnx.Input{
		onnx.Tensor(tokens, 1, len(added)), onnx.Tensor(positions, 1, len(added)),
		onnx.Tensor(mask, 1, 1, len(added), len(d.nodes)), onnx.Tensor(rows, wanted),
	}, d.audio...)
	for _, past := range d.past {
		inputs = append(inputs, onnx.Tensor(past, 1, known, d.engine.dims.Width))
	}
	outputs, err := d.engine.decoder.Run(ctx, inputs...)
	if err != nil {
		return nil, err
	}
	for i := range d.past {
		d.past[i] = append(d.past[i], outputs[1+i]...)
	}
	logits := make([][]float32, wanted)
	for i := range logits {
		logits[i] = outputs[0][i*vocabularySize:][:endOfText+1]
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
