// Package whisper recognises Mandarin with Whisper, converted to int8 ONNX graphs from its published checkpoint.
package whisper

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"voiced/audio"
	"voiced/internal/asr"
	"voiced/internal/models"
	"voiced/internal/onnx"
)

const (
	// Whisper was trained on windows of this many 20 ms steps, and takes the silence in their later part as the sign to stop.
	windowSteps = 1500
	// Of that silence only these steps are encoded: the first few, and a sample of the rest.
	nearSteps, farSteps = 25, 128
	// A lone word is heard better in an unbroken stretch.
	longestWord, wordSteps = 2500 * time.Millisecond, 400
	// No one speaks faster, so a longer reading is a loop.
	maxTokensPerSecond = 12
)

// Engine is a loaded Whisper model.
type Engine struct {
	encoder, decoder *onnx.Session
	vocabulary       *vocabulary
	dims             dimensions
	// prompted is the prompt that was last used, because tokenising one takes milliseconds.
	prompted atomic.Pointer[prompt]
}

// Open verifies and loads a model, converting it first if that has not been done.
func Open(folder models.Folder, model string, use onnx.Options) (*Engine, error) {
	dims, err := verifiedDimensions(folder, model)
	if errors.Is(err, models.ErrMissing) {
		if err = Prepare(folder, model); err == nil {
			dims, err = verifiedDimensions(folder, model)
		}
	}
	if err != nil {
		return nil, err
	}
	e := &Engine{dims: dims}
	if e.vocabulary, err = openVocabulary(folder, model); err != nil {
		return nil, err
	}
	dir := folder.Path(model, convertedFolder)
	e.encoder, err = onnx.Open(filepath.Join(dir, "encoder.onnx"), use, []string{"mel", "positions"}, dims.perLayer("audio"))
	if err != nil {
		return nil, err
	}
	e.decoder, err = onnx.Open(filepath.Join(dir, "decoder.onnx"), use,
		slices.Concat([]string{"tokens", "positions", "mask", "rows"}, dims.perLayer("audio"), dims.perLayer("prompt"), dims.perLayer("past")),
		append([]string{"logits"}, dims.perLayer("new")...))
	if err != nil {
		e.encoder.Close()
		return nil, err
	}
	return e, nil
}

// Close frees the model.
func (e *Engine) Close() {
	e.encoder.Close()
	e.decoder.Close()
}

// Recognise implements asr.Recogniser.
func (e *Engine) Recognise(ctx context.Context, samples []float32, hint string) (asr.Reading, error) {
	h, err := e.Hear(ctx, samples, hint)
	if err != nil {
		return asr.Reading{}, err
	}
	return h.Free(ctx)
}

// Hear implements asr.Listener.
func (e *Engine) Hear(ctx context.Context, samples []float32, hint string) (asr.Hearing, error) {
	length := audio.Duration(len(samples))
	if length > asr.MaxAudio {
		return nil, fmt.Errorf("the audio is too long: the limit is %v", asr.MaxAudio)
	}
	encoded, err := e.encode(ctx, samples)
	if err != nil {
		return nil, err
	}
	return e.newHearing(ctx, encoded, e.prompt(hint), int((length.Seconds()+1)*maxTokensPerSecond))
}

// positionsFor picks the steps of the window to encode.
func positionsFor(samples int) (positions []int64) {
	near, far := int64(samples/(2*hopSamples)+nearSteps), int64(farSteps)
	if audio.Duration(samples) <= longestWord {
		near, far = wordSteps, 0
	}
	for i := range near {
		positions = append(positions, i)
	}
	for i := range far {
		positions = append(positions, near+(i+1)*(windowSteps-1-near)/far)
	}
	return positions
}

// encode returns the keys and values of the audio, ready for the decoder.
func (e *Engine) encode(ctx context.Context, samples []float32) ([]onnx.Input, error) {
	positions := positionsFor(len(samples))
	steps := len(positions)
	outputs, err := e.encoder.Run(ctx, onnx.Tensor(logMel(samples, 2*steps), 1, melBands, 2*steps), onnx.Tensor(positions, 1, steps))
	if err != nil {
		return nil, err
	}
	var inputs []onnx.Input
	for pair := range slices.Chunk(outputs, 2) {
		inputs = append(inputs,
			onnx.Tensor(pair[0], 1, e.dims.heads(), headWidth, steps),
			onnx.Tensor(pair[1], 1, e.dims.heads(), steps, headWidth))
	}
	return inputs, nil
}
