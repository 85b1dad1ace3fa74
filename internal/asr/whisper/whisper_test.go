package whisper

import (
	"context"
	"errors"
	"math"
	"os"
	"slices"
	"testing"
	"time"

	"voiced/internal/models"
	"voiced/internal/onnx"
	"voiced/internal/pinyin"
	"voiced/internal/testenv"
)

func open(t *testing.T) *Engine {
	e := testenv.Must(Open(testenv.Models(t, models.WhisperBase), models.WhisperBase, onnx.Options{Threads: 2}))(t)
	t.Cleanup(e.Close)
	return e
}

func TestReadsHumanSentences(t *testing.T) {
	e, total, count := open(t), 0.0, 0.0
	for _, row := range testenv.Table(t, "speech", "transcripts.tsv") {
		if row[0][:8] == "aishell1" && count < 8 {
			reading := testenv.Must(e.Recognise(t.Context(), testenv.Recording(t, "speech", row[0]), ""))(t)
			total, count = total+pinyin.Resemblance(row[1], reading.Text), count+1
		}
	}
	if t.Logf("%.0f%% of syllables over %v sentences", 100*total/count, count); !(total/count > 0.7) { // a faulty graph gives next to none
		t.Error("too few syllables are right")
	}
}

func TestLimitsAndCancellation(t *testing.T) {
	e := open(t)
	_, err := e.Recognise(t.Context(), testenv.Silence(21*time.Second), "")
	testenv.WantError(t, err, "too long")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := e.Recognise(ctx, testenv.Silence(time.Second), ""); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if _, err := e.Recognise(t.Context(), nil, ""); err != nil {
		t.Errorf("no audio gave %v", err)
	}
}

func TestOnlyEchoesAreCut(t *testing.T) {
	for _, c := range []struct {
		text, want string
		cutOff     bool
	}{
		{"abc.", "abc.", false}, {"abc.abc.", "abc.", false}, {"abc.abc", "abc.", false}, {"abc.abc.abc.a", "abc.", true}, {"xy.abc.abc.ab", "xy.abc.", true},
		{"abc.ab", "abc.ab", false}, {"abc.abd.", "abc.abd.", false}, {"abc.abc.no.", "abc.abc.no.", false}, {"abc.abcd", "abc.abcd", false}, {"", "", false},
	} {
		var tokens []int
		for _, char := range c.text {
			tokens = append(tokens, int(char))
		}
		if got := c.text[:withoutEchoes(tokens, '.', c.cutOff)]; got != c.want {
			t.Errorf("%s: got %s, want %s", c.text, got, c.want)
		}
	}
}

// The prompt has tokens with huge activations, which must not blunt the others that are decoded in the same run.
func TestATokenScoresTheSameAloneAndWithThePrompt(t *testing.T) {
	e := open(t)
	encoded := testenv.Must(e.encode(t.Context(), testenv.Synthetic(t, "派一号无人机去化工厂")))(t)
	tokens := append(e.prompt("地点：东门、西门。"), e.vocabulary.encode("派一号无人机去")...)
	together, apart := e.newDecoding(encoded), e.newDecoding(encoded)
	all := testenv.Must(together.extend(t.Context(), together.chain(root, tokens), len(tokens)))(t)
	var drift float64
	for i, token := range tokens[:len(tokens)-1] {
		one := &prefix{}
		one.expect(testenv.Must(apart.extend(t.Context(), []node{{token, i - 1}}, 1))(t)[0])
		if same := (&prefix{}); i >= len(tokens)-7 {
			same.expect(all[i])
			drift += math.Abs(same.next(tokens[i+1]) - one.next(tokens[i+1]))
		}
	}
	if t.Log(drift); drift > 0.5 {
		t.Errorf("the log-probabilities differ by %.2f", drift)
	}
}

func TestVocabulary(t *testing.T) {
	v := open(t).vocabulary
	if got := v.encode(" the world"); len(got) != 2 || v.rows[got[0]] != 264 || v.rows[got[1]] != 1002 {
		t.Errorf("got %v", got)
	}
	if text := "猎鹰去滑坡点，A区 Matrice 80m。"; v.decode(v.encode(text)) != text {
		t.Errorf("got %s", v.decode(v.encode(text)))
	}
}

func TestBranchesOfOneDecodingDoNotSeeEachOther(t *testing.T) {
	e := open(t)
	encoded := testenv.Must(e.encode(t.Context(), testenv.Synthetic(t, "派一号无人机去化工厂")))(t)
	next := func(others int) float64 {
		d := e.newDecoding(encoded)
		testenv.Must(d.extend(t.Context(), d.chain(root, e.prompt("")), 1))(t)
		fork := len(d.nodes) - 1
		for token := range others {
			testenv.Must(d.extend(t.Context(), []node{{1000 + token, fork}}, 1))(t)
		}
		_, normaliser := likeliest(testenv.Must(d.extend(t.Context(), d.chain(fork, e.vocabulary.encode("派一")), 1))(t)[0])
		return normaliser
	}
	if alone, among := next(0), next(3); math.Abs(alone-among) > 0.2 {
		t.Errorf("%v alone, %v among others", alone, among)
	}
}

func TestConvertsFromTheCheckpointAndNoticesDamage(t *testing.T) {
	source, folder := testenv.Models(t, models.WhisperBase), models.Folder(t.TempDir())
	testenv.Check(t, os.Mkdir(folder.Path(models.WhisperBase, ""), 0o700))
	for _, name := range []string{"model.safetensors", "vocab.json"} {
		testenv.Check(t, os.Symlink(source.Path(models.WhisperBase, name), folder.Path(models.WhisperBase, name)))
	}
	e := testenv.Must(Open(folder, models.WhisperBase, onnx.Options{Threads: 2}))(t)
	const text = "派一号无人机去化工厂"
	reading := testenv.Must(e.Recognise(t.Context(), slices.Concat(testenv.Silence(300*time.Millisecond), testenv.Synthetic(t, text)), ""))(t)
	if e.Close(); pinyin.Resemblance(text, reading.Text) < 0.9 {
		t.Errorf("heard %s", reading.Text)
	}
	testenv.Check(t, os.Truncate(folder.Path(models.WhisperBase, convertedFolder+"/decoder.weights"), 1000))
	_, err := Open(folder, models.WhisperBase, onnx.Options{Threads: 2})
	testenv.WantError(t, err, "decoder.weights is damaged", "voiced models pull")
}
