// Package whisper recognises Mandarin with Whisper, converted to int8 ONNX graphs from its published checkpoint.
package whisper

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"voiced/audio"
	"voiced/internal/asr"
	"voiced/internal/models"
	"voiced/internal/onnx"
)

const (
	// Whisper was trained on 30 s windows. Shorter ones are much quicker, but below this it repeats itself.
	minContext      = 8 * time.Second
	trailingSilence = 2 * time.Second
	maxHintTokens   = 223
	// No one speaks faster, so a longer reading is a loop.
	maxTokensPerSecond = 12
)

// Engine is a loaded Whisper model.
type Engine struct {
	encoder, decoder *onnx.Session
	vocabulary       *vocabulary
	dims             dimensions
}

// Open verifies and loads a model, converting it first if that has not been done.
func Open(folder models.Folder, model string, threads int) (*Engine, error) {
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
	path, err := folder.Verified(model, "vocab.json")
	if err != nil {
		return nil, err
	}
	if e.vocabulary, err = loadVocabulary(path); err != nil {
		return nil, err
	}
	dir := folder.Path(model, convertedFolder)
	e.encoder, err = onnx.Open(filepath.Join(dir, "encoder.onnx"), threads, []string{"mel", "positions"}, dims.perLayer("audio"))
	if err != nil {
		return nil, err
	}
	e.decoder, err = onnx.Open(filepath.Join(dir, "decoder.onnx"), threads,
		slices.Concat([]string{"tokens", "positions", "mask", "rows"}, dims.perLayer("audio"), dims.perLayer("past")),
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
	return e.newHearing(ctx, encoded, hint, int((length.Seconds()+1)*maxTokensPerSecond))
}

func (e *Engine) prompt(hint string) []int {
	task := []int{startTranscript, languageChinese, taskTranscribe, noTimestamps}
	if hint == "" {
		return task
	}
	tokens := e.vocabulary.encode(" " + hint)
	return slices.Concat([]int{startOfPrevious}, tokens[max(0, len(tokens)-maxHintTokens):], task)
}

// encode returns the keys and values of the audio, ready for the decoder.
func (e *Engine) encode(ctx context.Context, samples []float32) ([]onnx.Input, error) {
	steps := max(audio.Samples(minContext), len(samples)+audio.Samples(trailingSilence)) / (2 * hopSamples)
	positions := make([]int64, steps)
	for i := range positions {
		positions[i] = int64(i)
	}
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
