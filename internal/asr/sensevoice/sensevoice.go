// Package sensevoice recognises Mandarin with SenseVoice, through sherpa-onnx. No other package calls that library.
package sensevoice

import (
	"context"
	"errors"
	"fmt"
	"sync"

	sherpa "github.com/k2-fsa/sherpa-onnx-go-linux"

	"voiced/audio"
	"voiced/internal/asr"
	"voiced/internal/models"
	"voiced/internal/onnx"
)

const (
	melBands = 80
	// The library cannot take less than one window of stacked frames.
	minSamples = audio.Rate / 4
)

// Engine is the loaded model. It gives a free reading only, with no score.
type Engine struct {
	mu         sync.RWMutex
	recogniser *sherpa.OfflineRecognizer
}

// Open verifies the files before loading them: the library ends the process on a damaged or unsuitable one.
func Open(folder models.Folder, threads int) (*Engine, error) {
	modelPath, modelErr := folder.Verified(models.SenseVoice, "model.int8.onnx")
	tokensPath, tokensErr := folder.Verified(models.SenseVoice, "tokens.txt")
	if err := errors.Join(modelErr, tokensErr); err != nil {
		return nil, err
	}
	return load(modelPath, tokensPath, threads)
}

func load(modelPath, tokensPath string, threads int) (*Engine, error) {
	if err := onnx.Start(); err != nil {
		return nil, err
	}
	recogniser := sherpa.NewOfflineRecognizer(&sherpa.OfflineRecognizerConfig{
		FeatConfig:     sherpa.FeatureConfig{SampleRate: audio.Rate, FeatureDim: melBands},
		DecodingMethod: "greedy_search",
		ModelConfig: sherpa.OfflineModelConfig{
			// Numbers stay in words, because turning them into digits can split or merge them.
			SenseVoice: sherpa.OfflineSenseVoiceModelConfig{Model: modelPath, Language: "zh", UseInverseTextNormalization: 0},
			Tokens:     tokensPath, NumThreads: threads, Provider: "cpu",
		},
	})
	if recogniser == nil {
		return nil, fmt.Errorf("sherpa-onnx cannot load %s", modelPath)
	}
	return &Engine{recogniser: recogniser}, nil
}

// Recognise implements asr.Recogniser. It takes no hint, and cannot be stopped once begun.
func (e *Engine) Recognise(ctx context.Context, samples []float32, _ string) (asr.Reading, error) {
	e.mu.RLock()
	defer e.mu.RUnlock()
	switch {
	case e.recogniser == nil:
		return asr.Reading{}, errors.New("the model is closed")
	case ctx.Err() != nil || len(samples) < minSamples:
		return asr.Reading{}, ctx.Err()
	}
	stream := sherpa.NewOfflineStream(e.recogniser)
	defer sherpa.DeleteOfflineStream(stream)
	stream.AcceptWaveform(audio.Rate, samples)
	e.recogniser.Decode(stream)
	if result := stream.GetResult(); result != nil {
		return asr.Reading{Text: result.Text}, nil
	}
	return asr.Reading{}, nil
}

// Close frees the model.
func (e *Engine) Close() {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.recogniser != nil {
		sherpa.DeleteOfflineRecognizer(e.recogniser)
		e.recogniser = nil
	}
}
