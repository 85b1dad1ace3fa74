package understand

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"voiced/embed"
	"voiced/internal/asr"
	"voiced/internal/asr/sensevoice"
	"voiced/internal/asr/whisper"
	"voiced/internal/listen"
	"voiced/internal/llm"
	"voiced/internal/models"
	"voiced/internal/onnx"
	"voiced/internal/router"
	"voiced/vad"
)

// Engines are the models behind understanding. They outlive any one site. Load them before use.
type Engines struct {
	// LLM is nil if none is configured.
	LLM *llm.Client

	embedder *embed.Model
	router   *router.Router

	// recognisers has the main one, and then any for a second opinion.
	recognisers atomic.Pointer[[]asr.Recogniser]
	turns       turns
	gateMu      sync.Mutex
	gate        *vad.Detector
	// deaf is why speech cannot be understood.
	deaf error
}

// NewEngines returns engines that have only the given recognisers, if any. The grammar needs nothing more.
func NewEngines(recognisers ...asr.Recogniser) *Engines {
	e := &Engines{deaf: errors.New("no recogniser is loaded")}
	e.recognisers.Store(&recognisers)
	return e
}

// LoadRouter loads bge-small-zh.
func (e *Engines) LoadRouter(ctx context.Context, folder models.Folder, settings router.Settings) (err error) {
	if e.embedder, err = OpenEmbedder(folder); err == nil {
		e.router, err = router.New(ctx, e.embedder, settings)
	}
	return err
}

// Embedder is nil if bge-small-zh is not loaded.
func (e *Engines) Embedder() *embed.Model { return e.embedder }

// OpenEmbedder verifies and loads bge-small-zh.
func OpenEmbedder(folder models.Folder) (*embed.Model, error) {
	modelPath, err := folder.Verified(models.BGESmallZh, "model_quantized.onnx")
	if err != nil {
		return nil, err
	}
	tokenizerPath, err := folder.Verified(models.BGESmallZh, "tokenizer.json")
	if err != nil {
		return nil, err
	}
	return embed.Open(modelPath, tokenizerPath)
}

// LoadRecognisers loads the first of the named models that it can, and the detector that gates recordings.
// It may run beside LoadRouter. The rest are loaded by more, which may run while speech is being understood.
func (e *Engines) LoadRecognisers(folder models.Folder, threads int, names ...string) (more func() error) {
	var problems []error
	load := func(all bool) {
		for ; len(names) > 0 && e.gate != nil && (all || !e.Hears()); names = names[1:] {
			recogniser, err := openRecogniser(folder, names[0], onnx.Options{Threads: threads, Seldom: e.Hears()})
			if problems = append(problems, err); err == nil {
				e.recognisers.Store(new(append(slices.Clone(e.loaded()), recogniser)))
			}
		}
	}
	var err error
	e.gate, err = OpenDetector(folder)
	problems = append(problems, err)
	load(false)
	e.deaf = errors.Join(problems...)
	return func() error {
		load(true)
		return errors.Join(problems...)
	}
}

func (e *Engines) loaded() []asr.Recogniser { return *e.recognisers.Load() }

func openRecogniser(folder models.Folder, name string, use onnx.Options) (asr.Recogniser, error) {
	if models.IsWhisper(name) {
		return whisper.Open(folder, name, use)
	}
	return sensevoice.Open(folder, use.Threads)
}

// Hears reports whether speech can be understood.
func (e *Engines) Hears() bool { return len(e.loaded()) > 0 }

// Busy reports whether speech is being recognised.
func (e *Engines) Busy() bool { return e.turns.busy() }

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
	if e.gate == nil || !e.Hears() {
		return nil, e.deaf
	}
	return listen.Press(e.gate, recording)
}

// Close frees the models.
func (e *Engines) Close() {
	if e.embedder != nil {
		e.embedder.Close()
	}
	for _, recogniser := range e.loaded() {
		recogniser.Close()
	}
	e.gateMu.Lock()
	defer e.gateMu.Unlock()
	if e.gate != nil {
		e.gate.Close()
		e.gate = nil
	}
}
