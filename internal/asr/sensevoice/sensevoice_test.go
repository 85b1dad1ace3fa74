package sensevoice

import (
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"voiced/internal/models"
	"voiced/internal/onnx"
	"voiced/internal/testenv"
)

// standIn writes a model with SenseVoice's inputs and metadata. Whatever it hears, it says its vocabulary in order.
func standIn(t *testing.T, vocabulary ...string) (modelPath, tokensPath string) {
	const features = 7 * melBands
	g := onnx.NewGraph(io.Discard, "")
	g.Input("x", onnx.Float32, -1, -1, features)
	for _, name := range []string{"x_length", "language", "text_norm"} {
		g.Input(name, onnx.Int32, -1)
	}
	size, tokens := len(vocabulary), ""
	logits := make([]float32, size*size)
	for i, token := range vocabulary {
		logits[i*size+i], tokens = 1, tokens+fmt.Sprintln(token, i)
	}
	g.Output("logits", g.Op("Pad", g.Floats(logits, 1, size, size), g.Constant(0, 0, 0, 0, 100, 0)))
	for key, value := range map[string]string{
		"model_type": "sense_voice_ctc", "vocab_size": fmt.Sprint(size), "lfr_window_size": "7", "lfr_window_shift": "6", "normalize_samples": "0",
		"with_itn": "14", "without_itn": "15", "lang_auto": "0", "lang_zh": "3", "lang_en": "4", "lang_yue": "7", "lang_ja": "11", "lang_ko": "12",
		"neg_mean": strings.Repeat("0,", features-1) + "0", "inv_stddev": strings.Repeat("1,", features-1) + "1",
	} {
		g.Describe(key, value)
	}
	dir := t.TempDir()
	return testenv.WriteFile(t, dir, "model.onnx", string(testenv.Must(g.Model())(t))), testenv.WriteFile(t, dir, "tokens.txt", tokens)
}

func TestLoadsAndDecodesAModelOfTheSameInterface(t *testing.T) {
	modelPath, tokensPath := standIn(t, "<blank>", "<|zh|>", "<|NEUTRAL|>", "<|Speech|>", "<|woitn|>", "返", "航")
	e := testenv.Must(load(modelPath, tokensPath, 1))(t)
	if reading := testenv.Must(e.Recognise(t.Context(), testenv.Silence(time.Second), ""))(t); reading.Text != "返航" {
		t.Errorf("got %q", reading.Text)
	}
	if reading := testenv.Must(e.Recognise(t.Context(), nil, ""))(t); reading.Text != "" {
		t.Errorf("no audio gave %q", reading.Text)
	}
	e.Close()
	_, err := e.Recognise(t.Context(), testenv.Silence(time.Second), "")
	testenv.WantError(t, err, "closed")
}

func TestAnUnverifiedFileNeverReachesTheLibrary(t *testing.T) {
	folder := models.Folder(t.TempDir())
	testenv.Check(t, os.Mkdir(folder.Path(models.SenseVoice, ""), 0o700))
	testenv.WriteFile(t, folder.Path(models.SenseVoice, ""), "model.int8.onnx", "truncated")
	_, err := Open(folder, 1)
	testenv.WantError(t, err, "model.int8.onnx is damaged", "tokens.txt is missing")
}
