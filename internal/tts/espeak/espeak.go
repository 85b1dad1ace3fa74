// Package espeak speaks Mandarin with the espeak-ng program: crudely, but at once.
package espeak

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"voiced/audio"
	"voiced/internal/tts"
)

const (
	timeout   = 5 * time.Second
	maxSpeech = time.Minute
)

// Engine runs espeak-ng once for each text.
type Engine struct{ program string }

// Find returns an engine if espeak-ng is installed.
func Find() (*Engine, error) {
	program, err := exec.LookPath("espeak-ng")
	if err != nil {
		return nil, err
	}
	return &Engine{program}, nil
}

// Synthesise implements tts.Engine.
func (e *Engine) Synthesise(ctx context.Context, text string) ([]float32, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	// The plain cmn voice reads the pinyin that it derives as English.
	command := exec.CommandContext(ctx, e.program, "-v", "cmn-latn-pinyin", "-b", "1", "--stdout")
	command.Stdin = strings.NewReader(strings.ReplaceAll(text, "[[", "")) // [[ would start raw phonemes
	wav, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("espeak-ng: %w", err)
	}
	samples, err := audio.ReadWAV(bytes.NewReader(wav), maxSpeech)
	if err != nil {
		return nil, fmt.Errorf("espeak-ng: %w", err)
	}
	return tts.Trim(audio.Resample(samples, audio.Rate, tts.Rate)), nil
}

// Close implements tts.Engine.
func (e *Engine) Close() {}
