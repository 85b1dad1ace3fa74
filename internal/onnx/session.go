// Package onnx runs models on ONNX Runtime and writes ONNX graphs.
package onnx

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"sync"

	// Links the one copy of libonnxruntime.so that every binding shares.
	_ "github.com/k2-fsa/sherpa-onnx-go-linux"
	ort "github.com/yalue/onnxruntime_go"
)

// Start loads the runtime, which exists once in a process. Open calls it.
var Start = sync.OnceValue(func() error {
	// A path instead of the bare name would load a second copy.
	ort.SetSharedLibraryPath("libonnxruntime.so")
	if err := ort.InitializeEnvironment(ort.WithLogLevelError()); err != nil {
		return fmt.Errorf("start ONNX Runtime: %w", err)
	}
	return ort.DisableTelemetry()
})

// Session is a loaded model. Runs may be concurrent, and Close waits for them.
type Session struct {
	mu      sync.RWMutex
	session *ort.DynamicAdvancedSession
	outputs int
}

// Options say what a model may use.
type Options struct {
	Threads int
	// Seldom is set for a model that should keep no scratch memory between runs, although that makes them slower.
	Seldom bool
}

// Open loads the model at path. Every output must be float32.
func Open(path string, use Options, inputs, outputs []string) (*Session, error) {
	if err := Start(); err != nil {
		return nil, err
	}
	options, err := ort.NewSessionOptions()
	if err != nil {
		return nil, err
	}
	defer func() { _ = options.Destroy() }()
	err = errors.Join(
		options.SetIntraOpNumThreads(use.Threads),
		options.SetCpuMemArena(!use.Seldom),
		options.SetInterOpNumThreads(1),
		// Memory patterns are kept for each input shape, and ours vary without end.
		options.SetMemPattern(false),
		// A spinning pool takes a whole core between runs.
		options.AddSessionConfigEntry("session.intra_op.allow_spinning", "0"),
	)
	if err != nil {
		return nil, err
	}
	session, err := ort.NewDynamicAdvancedSession(path, inputs, outputs, options)
	if err != nil {
		return nil, fmt.Errorf("load %s: %w", filepath.Base(path), err)
	}
	return &Session{session: session, outputs: len(outputs)}, nil
}

// Input is a tensor that borrows its data for the length of a run.
type Input func() (ort.Value, error)

// Tensor makes an Input of the given shape.
func Tensor[T float32 | int64](data []T, shape ...int) Input {
	dims := make(ort.Shape, len(shape))
	for i, size := range shape {
		dims[i] = int64(size)
	}
	return func() (ort.Value, error) { return ort.NewTensor(dims, data) }
}

// Run returns each output, flattened. It stops early when ctx ends.
func (s *Session) Run(ctx context.Context, inputs ...Input) ([][]float32, error) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	if s.session == nil {
		return nil, errors.New("the model is closed")
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	in, out := make([]ort.Value, len(inputs)), make([]ort.Value, s.outputs)
	defer destroy(in)
	defer destroy(out)
	for i, input := range inputs {
		value, err := input()
		if err != nil {
			return nil, err
		}
		in[i] = value
	}
	if err := s.runUntilDone(ctx, in, out); err != nil {
		return nil, err
	}
	results := make([][]float32, len(out))
	for i, value := range out {
		tensor, ok := value.(*ort.Tensor[float32])
		if !ok {
			return nil, fmt.Errorf("output %d is not float32", i)
		}
		results[i] = tensor.GetData()
	}
	return results, nil
}

func (s *Session) runUntilDone(ctx context.Context, in, out []ort.Value) error {
	if ctx.Done() == nil {
		return s.session.Run(in, out)
	}
	options, err := ort.NewRunOptions()
	if err != nil {
		return err
	}
	defer func() { _ = options.Destroy() }()
	terminated := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		_ = options.Terminate()
		close(terminated)
	})
	err = s.session.RunWithOptions(in, out, options)
	if !stop() {
		<-terminated
		return ctx.Err()
	}
	return err
}

func destroy(values []ort.Value) {
	for _, value := range values {
		if value != nil {
			_ = value.Destroy()
		}
	}
}

// Close frees the model.
func (s *Session) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.session != nil {
		_ = s.session.Destroy()
		s.session = nil
		Trim()
	}
}
