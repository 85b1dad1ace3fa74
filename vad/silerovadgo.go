//go:build silerovadgo

package vad

import (
	"github.com/streamer45/silero-vad-go/speech"

	"voiced/audio"
	"voiced/internal/onnx"
)

// library runs Silero through silero-vad-go, which needs a header path that only the Makefile gives.
type library struct {
	detector  *speech.Detector
	padded    [FrameSamples + 1]float32
	triggered bool
}

func openEngine(modelPath string) (engine, error) {
	// Whoever starts the runtime first sets its options.
	if err := onnx.Start(); err != nil {
		return nil, err
	}
	detector, err := speech.NewDetector(speech.DetectorConfig{
		ModelPath: modelPath, SampleRate: audio.Rate, Threshold: onThreshold, LogLevel: speech.LogLevelError,
	})
	if err != nil {
		return nil, err
	}
	return &library{detector: detector}, nil
}

func (l *library) speaking(frame []float32) (bool, error) {
	// Detect stops short of its input's last window, so the frame needs one more sample.
	copy(l.padded[:], frame)
	started, err := l.detector.Detect(l.padded[:])
	switch {
	case err != nil && err.Error() == "unexpected speech end": // its only sign of an end whose start was in an earlier call
		l.triggered = false
	case err != nil:
		return false, err
	case len(started) > 0:
		l.triggered = true
	}
	return l.triggered, nil
}

func (l *library) reset() error {
	l.triggered = false
	return l.detector.Reset()
}

func (l *library) close() { _ = l.detector.Destroy() }
