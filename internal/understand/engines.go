package understand

import (
	"context"
	"errors"
	"sync"

	"voiced/embed"
	"voiced/internal/asr"
	"voiced/internal/asr/whisper"
	"voiced/internal/listen"
	"voiced/internal/models"
	"voiced/internal/router"
	"voiced/vad"
)

// Engines are the models behind understanding. They outlive any one site. Load them before use.
type Engines struct {
	embedder *embed.Model
	router   *router.Router

	recogniser asr.Recogniser
	gateMu     sync.Mutex
	gate       *vad.Detector
	// deaf is why speech cannot be understood.
	deaf error
}

// NewEngines returns engines with nothing loaded, which is enough for the grammar.
func NewEngines() *Engines { return &Engines{deaf: errors.New("no recogniser is loaded")} }

// LoadRouter loads bge-small-zh.
func (e *Engines) LoadRouter(ctx context.Context, folder models.Folder, thresholds router.Thresholds) error {
	modelPath, err := folder.Verified(models.BGESmallZh, "model_quantized.onnx")
	if err != nil {
		return err
	}
	tokenizerPath, err := folder.Verified(models.BGESmallZh, "tokenizer.json")
	if err != nil {
		return err
	}
	if e.embedder, err = embed.Open(modelPath, tokenizerPath); err != nil {
		return err
	}
	e.router, err = router.New(ctx, e.embedder, thresholds)
	return err
}

// LoadRecogniser loads Whisper, and the detector that gates recordings. It may run beside LoadRouter.
func (e *Engines) LoadRecogniser(folder models.Folder, threads int) error {
	if e.gate, e.deaf = OpenDetector(folder); e.deaf != nil {
		return e.deaf
	}
	engine, err := whisper.Open(folder, models.WhisperBase, threads)
	if e.deaf = err; err == nil {
		e.recogniser = engine
	}
	return err
}

// OpenDetector verifies and loads a speech detector for package listen.
func OpenDetector(folder models.Folder) (*vad.Detector, error) {
	path, err := folder.Verified(models.SileroVAD, "silero_vad.onnx")
	if err != nil {
		return nil, err
	}
	return vad.Open(path, listen.Pause)
}

func (e *Engines) press(recording []float32) ([]float32, error) {
	e.gateMu.Lock()
	defer e.gateMu.Unlock()
	if e.gate == nil || e.recogniser == nil {
		return nil, e.deaf
	}
	return listen.Press(e.gate, recording)
}

// Close frees the models.
func (e *Engines) Close() {
	if e.embedder != nil {
		e.embedder.Close()
	}
	if e.recogniser != nil {
		e.recogniser.Close()
	}
	e.gateMu.Lock()
	defer e.gateMu.Unlock()
	if e.gate != nil {
		e.gate.Close()
		e.gate = nil
	}
}
