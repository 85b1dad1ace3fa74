package embed

import (
	"bytes"
	"encoding/json"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"voiced/internal/models"
	"voiced/internal/testenv"
)

func open(t *testing.T) (m *Model, modelPath, tokenizerPath string) {
	folder := testenv.Models(t, models.BGESmallZh)
	modelPath, tokenizerPath = folder.Path(models.BGESmallZh, "model_quantized.onnx"), folder.Path(models.BGESmallZh, "tokenizer.json")
	m = testenv.Must(Open(modelPath, tokenizerPath))(t)
	t.Cleanup(m.Close)
	return m, modelPath, tokenizerPath
}

func compareWithPython(t *testing.T, sentences []string) {
	m, modelPath, tokenizerPath := open(t)
	if exec.Command("python3", "-c", "import onnxruntime, tokenizers").Run() != nil {
		testenv.Missing(t, "the Python packages of scripts/requirements.txt")
	}
	python := exec.Command("python3", filepath.Join(testenv.Root(), "scripts", "bge_reference.py"), modelPath, tokenizerPath)
	python.Stdin, python.Stderr = bytes.NewReader(testenv.Must(json.Marshal(sentences))(t)), t.Output()
	var reference []struct {
		IDs    []int64
		Vector []float32
	}
	testenv.Check(t, json.Unmarshal(testenv.Must(python.Output())(t), &reference))
	least := 1.0
	for i, sentence := range sentences {
		if ids := m.tokenizer.encode(sentence); !slices.Equal(ids, reference[i].IDs) {
			t.Errorf("%q: ids %v, Python's %v", sentence, ids, reference[i].IDs)
		}
		least = min(least, Similarity(testenv.Must(m.Embed(t.Context(), sentence))(t), reference[i].Vector))
	}
	// Two builds of the runtime round int8 products differently.
	if t.Logf("least cosine over %d sentences: %.5f", len(sentences), least); least < 0.99 {
		t.Error("the vectors differ from Python's")
	}
}

func TestMatchesPythonOnAwkwardText(t *testing.T) {
	compareWithPython(t, []string{
		"", "派一号无人机去化工厂", "去A区，高度80m！", "機器狗去倉庫", "unbelievable DJI-M30T's telemetry", "３号机　１００％", "二〇二六年 ⺀ 𠮷",
		"a\tb\nc\u200bd\x00e\uFFFDf\u00a0g", "café naïve Привет こんにちは 한국어", "🚁起飞$5+3<=8^`|~", strings.Repeat("x", 101), strings.Repeat("飞", 600),
	})
}

func TestMatchesPythonOnPublicSentences(t *testing.T) {
	var sentences []string
	for rows := range slices.Chunk(testenv.Table(t, "text", "negatives.tsv"), 40) {
		sentences = append(sentences, rows[0][0])
	}
	compareWithPython(t, sentences)
}

func TestSimilarityFollowsMeaningAndSeesCapitals(t *testing.T) {
	m, _, _ := open(t)
	similarity := func(a, b string) float64 {
		return Similarity(testenv.Must(m.Embed(t.Context(), a))(t), testenv.Must(m.Embed(t.Context(), b))(t))
	}
	if near, far := similarity("电量还有多少", "还剩多少电"), similarity("电量还有多少", "今天吃面条"); near < far+0.2 {
		t.Errorf("a paraphrase scores %.2f, and an unrelated sentence %.2f", near, far)
	}
	if same := similarity("去A区", "去B区"); same > 0.99 {
		t.Errorf("A区 and B区 score %.3f", same)
	}
}
