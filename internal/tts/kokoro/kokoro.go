// Package kokoro speaks Mandarin with the Kokoro-82M model.
package kokoro

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"voiced/internal/models"
	"voiced/internal/onnx"
	"voiced/internal/tts"
)

// Revision changes whenever the same text would sound different, which outdates cached clips.
const Revision = "kokoro-2"

// BoxSpeaker is the speaker that voiced talks with, and VoiceName what its clips are cached under.
const (
	BoxSpeaker = "zf_xiaoxiao"
	VoiceName  = Revision + "/" + BoxSpeaker
)

const (
	styleWidth = 256
	maxTokens  = 509 // a speaker has one style for each length up to this
)

// Engine is the loaded model with one speaker.
type Engine struct {
	session *onnx.Session
	tokens  map[string]int64
	styles  []float32
	// Speed multiplies the speaking rate. It starts at 1.
	Speed float32
}

// Open verifies and loads the model and a speaker, such as "zf_xiaoxiao".
func Open(folder models.Folder, speaker string, threads int) (*Engine, error) {
	styles, err := readVerified(folder, models.KokoroVoices, speaker+".bin")
	if err != nil {
		return nil, err
	}
	description, err := readVerified(folder, models.Kokoro, "tokenizer.json")
	if err != nil {
		return nil, err
	}
	var tokenizer struct {
		Model struct{ Vocab map[string]int64 }
	}
	if err := json.Unmarshal(description, &tokenizer); err != nil {
		return nil, err
	}
	path, err := folder.Verified(models.Kokoro, "model.onnx")
	if err != nil {
		return nil, err
	}
	e := &Engine{tokens: tokenizer.Model.Vocab, Speed: 1}
	if err := e.SetStyles(styles); err != nil {
		return nil, err
	}
	e.session, err = onnx.Open(path, onnx.Options{Threads: threads}, []string{"input_ids", "style", "speed"}, []string{"waveform"})
	if err != nil {
		return nil, err
	}
	return e, nil
}

func readVerified(folder models.Folder, model, file string) ([]byte, error) {
	path, err := folder.Verified(model, file)
	if err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}

// SetStyles changes the speaker to the one in the given speaker file.
func (e *Engine) SetStyles(file []byte) error {
	e.styles = make([]float32, (maxTokens+1)*styleWidth)
	_, err := binary.Decode(file, binary.LittleEndian, e.styles)
	return err
}

// Synthesise implements tts.Engine. Spaces in the text mark the boundaries of words.
func (e *Engine) Synthesise(ctx context.Context, text string) ([]float32, error) {
	var ids []int64
	for _, symbol := range closed(phonemes(text)) {
		if id, ok := e.tokens[string(symbol)]; ok {
			ids = append(ids, id)
		}
	}
	if len(ids) == 0 {
		return nil, nil
	}
	if len(ids) > maxTokens {
		return nil, fmt.Errorf("the text is too long to speak at once: %d sounds, and the limit is %d", len(ids), maxTokens)
	}
	style := e.styles[(len(ids)-1)*styleWidth:][:styleWidth]
	ids = append(append([]int64{0}, ids...), 0)
	outputs, err := e.session.Run(ctx, onnx.Tensor(ids, 1, len(ids)), onnx.Tensor(style, 1, styleWidth), onnx.Tensor([]float32{e.Speed}, 1))
	if err != nil {
		return nil, err
	}
	return tts.Trim(outputs[0]), nil
}

// closed ends speech with a full stop if it has no mark, because Kokoro otherwise swallows the last syllable: 确认吗 becomes 确认.
func closed(sounds string) string {
	if sounds == "" || strings.ContainsAny(sounds[len(sounds)-1:], ".,?!") {
		return sounds
	}
	return sounds + "."
}

// Close frees the model.
func (e *Engine) Close() { e.session.Close() }
