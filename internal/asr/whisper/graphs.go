package whisper

import (
	"fmt"
	"math"

	"voiced/internal/onnx"
)

// perLayer names a key and a value tensor for each decoder layer.
func (d dimensions) perLayer(prefix string) (names []string) {
	for layer := range d.Layers {
		names = append(names, fmt.Sprintf("%s_keys_%d", prefix, layer), fmt.Sprintf("%s_values_%d", prefix, layer))
	}
	return names
}

// encoder maps a spectrogram of any length to the keys and values that each decoder layer attends to.
func (n network) encoder() {
	x := n.convolve(n.Input("mel", onnx.Float32, 1, melBands, -1), "encoder.conv1", 1)
	x = n.transpose(n.convolve(x, "encoder.conv2", 2), 0, 2, 1)
	x = n.Op("Add", x, n.Op("Gather", n.floats("encoder.embed_positions.weight"), n.Input("positions", onnx.Int64, 1, -1)))
	for i := 0; n.weights.has(fmt.Sprintf("encoder.layers.%d.fc1.bias", i)); i++ {
		layer := fmt.Sprintf("encoder.layers.%d.", i)
		normed, attention := n.norm(x, layer+"self_attn_layer_norm"), layer+"self_attn."
		attended := n.attend(n.linear(normed, attention+"q_proj"), n.linear(normed, attention+"k_proj"), n.linear(normed, attention+"v_proj"), "")
		x = n.feedForward(n.Op("Add", x, n.linear(attended, attention+"out_proj")), layer, n.linear)
	}
	x = n.norm(x, "encoder.layer_norm")

	// Scaling and laying these out here saves doing so at every decoder step.
	names, scale := n.dims.perLayer("audio"), n.Floats([]float32{float32(1 / math.Sqrt(headWidth))})
	for i := range n.dims.Layers {
		attention := fmt.Sprintf("decoder.layers.%d.encoder_attn.", i)
		n.Output(names[2*i], n.splitHeads(n.Op("Mul", n.linear(x, attention+"k_proj"), scale), 0, 2, 3, 1))
		n.Output(names[2*i+1], n.splitHeads(n.linear(x, attention+"v_proj"), 0, 2, 1, 3))
	}
}

// decoder takes any number of new tokens at once. The mask says which earlier tokens each may see, those of the prompt first,
// so one run can extend several hypotheses. Logits are computed only for the tokens listed in rows.
func (n network) decoder() {
	heads, width := n.dims.heads(), n.dims.Width
	x := n.Op("Add",
		n.lookUp(embeddings, n.Input("tokens", onnx.Int64, 1, -1)),
		n.Op("Gather", n.floats("decoder.embed_positions.weight"), n.Input("positions", onnx.Int64, 1, -1)))
	mask := n.Input("mask", onnx.Float32, 1, 1, -1, -1)
	audio, prompt, past, fresh := n.dims.perLayer("audio"), n.dims.perLayer("prompt"), n.dims.perLayer("past"), n.dims.perLayer("new")
	for i := range n.dims.Layers {
		layer := fmt.Sprintf("decoder.layers.%d.", i)

		normed, attention := n.norm(x, layer+"self_attn_layer_norm"), layer+"self_attn."
		var all [2]string
		for j, projection := range []string{"k_proj", "v_proj"} {
			projected := n.linear(normed, attention+projection)
			n.Output(fresh[2*i+j], projected)
			read := n.Node("Concat", []string{n.Input(past[2*i+j], onnx.Float32, 1, -1, width), projected}, onnx.Int("axis", 1))
			all[j] = n.Node("Concat", []string{n.Input(prompt[2*i+j], onnx.Float32, 1, heads, -1, headWidth), n.splitHeads(read, 0, 2, 1, 3)}, onnx.Int("axis", 2))
		}
		if i == n.dims.Layers-1 { // from here on, nothing that is worked out for a token is seen by another
			rows := n.Input("rows", onnx.Int64, -1)
			pick := func(x string, axis int) string { return n.Node("Gather", []string{x, rows}, onnx.Int("axis", axis)) }
			x, normed, mask = pick(x, 1), pick(normed, 1), pick(mask, 2)
		}
		attended := n.attend(n.linear(normed, attention+"q_proj"), all[0], all[1], mask)
		x = n.Op("Add", x, n.linear(attended, attention+"out_proj"))

		attention = layer + "encoder_attn."
		query := n.splitHeads(n.linear(n.norm(x, layer+"encoder_attn_layer_norm"), attention+"q_proj"), 0, 2, 1, 3)
		scores := n.Op("Softmax", n.Op("MatMul", query, n.Input(audio[2*i], onnx.Float32, 1, heads, headWidth, -1)))
		attended = n.transpose(n.Op("MatMul", scores, n.Input(audio[2*i+1], onnx.Float32, 1, heads, -1, headWidth)), 0, 2, 1, 3)
		x = n.Op("Add", x, n.linear(n.Op("Reshape", attended, n.Constant(1, -1, int64(width))), attention+"out_proj"))

		x = n.feedForward(x, layer, n.linearByToken)
	}
	n.Output("logits", n.linear(n.norm(x, "decoder.layer_norm"), "decoder.embed_tokens"))
}
