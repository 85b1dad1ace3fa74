package vad

import (
	"context"

	"voiced/audio"
	"voiced/internal/onnx"
)

const (
	contextSamples = 64
	stateWidth     = 128
)

// direct runs Silero on ONNX Runtime with no other library.
type direct struct {
	session   *onnx.Session
	state     []float32
	input     []float32
	triggered bool
}

func openDirect(modelPath string) (engine, error) {
	session, err := onnx.Open(modelPath, onnx.Options{Threads: 1}, []string{"input", "state", "sr"}, []string{"output", "stateN"})
	if err != nil {
		return nil, err
	}
	d := &direct{session: session}
	return d, d.reset()
}

func (d *direct) speaking(frame []float32) (bool, error) {
	// The end of the last frame comes first. As in silero-vad-go, the first frame has nothing before it.
	carried := copy(d.input, d.input[max(0, len(d.input)-contextSamples):])
	d.input = append(d.input[:carried], frame...)
	outputs, err := d.session.Run(context.Background(),
		onnx.Tensor(d.input, 1, len(d.input)), onnx.Tensor(d.state, 2, 1, stateWidth), onnx.Tensor([]int64{audio.Rate}, 1))
	if err != nil {
		return false, err
	}
	probability := outputs[0][0]
	d.state, d.triggered = outputs[1], probability >= onThreshold || d.triggered && probability >= offThreshold
	return d.triggered, nil
}

func (d *direct) reset() error {
	d.state, d.input, d.triggered = make([]float32, 2*stateWidth), nil, false
	return nil
}

func (d *direct) close() { d.session.Close() }
