package whisper

import (
	"fmt"
	"math"

	"voiced/internal/onnx"
)

const (
	headWidth = 64 // in every size of Whisper
	// On processors without VNNI, products of full-range int8 weights saturate.
	matMulLimit = 63
	embeddings  = "decoder.embed_tokens.weight"
)

// network writes Whisper's layers into a graph.
type network struct {
	*onnx.Graph
	weights *checkpoint
	dims    dimensions
}

type dimensions struct {
	Width  int `json:"width"`
	Layers int `json:"layers"`
}

func (d dimensions) heads() int { return d.Width / headWidth }

func measure(weights *checkpoint) dimensions {
	dims := dimensions{Width: weights.shape("decoder.layer_norm.bias")[0]}
	for weights.has(fmt.Sprintf("decoder.layers.%d.fc1.bias", dims.Layers)) {
		dims.Layers++
	}
	return dims
}

func (n network) floats(name string) string {
	return n.Floats(n.weights.whole(name), n.weights.shape(name)...)
}

// quantise turns a matrix into int8 with one scale for each row. place gives a value's index in the result.
func (n network) quantise(name string, limit float32, place func(row, column int) int) (values []byte, scales []float32) {
	shape := n.weights.shape(name)
	values, scales = make([]byte, shape[0]*shape[1]), make([]float32, shape[0])
	for row := range scales {
		weights := n.weights.row(name, row)
		peak := float32(1e-12)
		for _, weight := range weights {
			peak = max(peak, weight, -weight)
		}
		scales[row] = peak / limit
		for column, weight := range weights {
			values[place(row, column)] = byte(int8(math.Round(float64(weight / scales[row]))))
		}
	}
	return values, scales
}

func (n network) multiply(x, name string, more ...string) string {
	shape := n.weights.shape(name)
	values, scales := n.quantise(name, matMulLimit, func(row, column int) int { return column*shape[0] + row })
	inputs := []string{x, n.Weights(onnx.Int8, values, shape[1], shape[0]), n.Floats(scales, shape[0])}
	return n.Node("com.microsoft.DynamicQuantizeMatMul", append(inputs, more...))
}

func (n network) linear(x, name string) string {
	if !n.weights.has(name + ".bias") {
		return n.multiply(x, name+".weight")
	}
	return n.multiply(x, name+".weight", "", n.floats(name+".bias"))
}

// linearByToken gives each token its own scale. The runtime picks one for a whole run, and a few of the decoder's tokens
// have activations so large that they would leave the others next to no precision.
func (n network) linearByToken(x, name string) string {
	scales := n.Node("ReduceMax", []string{n.Op("Abs", x)}, onnx.Ints("axes", -1))
	product := n.multiply(n.Op("Div", x, scales), name+".weight")
	return n.Op("Add", n.Op("Mul", product, scales), n.floats(name+".bias"))
}

// lookUp gathers rows of a table kept as int8.
func (n network) lookUp(name, rows string) string {
	shape := n.weights.shape(name)
	values, scales := n.quantise(name, math.MaxInt8, func(row, column int) int { return row*shape[1] + column })
	gathered := n.Op("Gather", n.Weights(onnx.Int8, values, shape...), rows)
	return n.Op("Mul",
		n.Node("Cast", []string{gathered}, onnx.Int("to", int(onnx.Float32))),
		n.Op("Gather", n.Floats(scales, shape[0], 1), rows))
}

// norm normalises twice x, which comes to the same, because that operator is several times as fast as LayerNormalization.
func (n network) norm(x, name string) string {
	const epsilon = 1e-5
	return n.Node("com.microsoft.SkipLayerNormalization", []string{x, x, n.floats(name + ".weight"), n.floats(name + ".bias")}, onnx.Float("epsilon", 4*epsilon))
}

func (n network) gelu(x string) string { return n.Op("com.microsoft.Gelu", x) }

func (n network) convolve(x, name string, stride int) string {
	inputs := []string{x, n.floats(name + ".weight"), n.floats(name + ".bias")}
	return n.gelu(n.Node("Conv", inputs, onnx.Ints("pads", 1, 1), onnx.Ints("strides", stride)))
}

func (n network) feedForward(x, layer string, narrow func(x, name string) string) string {
	hidden := n.gelu(n.linear(n.norm(x, layer+"final_layer_norm"), layer+"fc1"))
	return n.Op("Add", x, narrow(hidden, layer+"fc2"))
}

// splitHeads turns [1, length, width] into [1, length, heads, headWidth], then reorders its axes.
func (n network) splitHeads(x string, order ...int) string {
	return n.transpose(n.Op("Reshape", x, n.Constant(1, -1, int64(n.dims.heads()), headWidth)), order...)
}

func (n network) transpose(x string, order ...int) string {
	return n.Node("Transpose", []string{x}, onnx.Ints("perm", order...))
}

func (n network) attend(query, keys, values, mask string) string {
	inputs := []string{query, keys, values}
	if mask != "" {
		inputs = append(inputs, "", "", mask)
	}
	return n.Node("com.microsoft.MultiHeadAttention", inputs, onnx.Int("num_heads", n.dims.heads()))
}
