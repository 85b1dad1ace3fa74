package understand

import (
	"encoding/json"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"voiced/internal/intent"
	"voiced/internal/models"
	"voiced/internal/router"
	"voiced/internal/testenv"
)

func understander(t *testing.T, needs ...string) *Understander {
	engines, folder := NewEngines(), testenv.Models(t, needs...)
	t.Cleanup(engines.Close)
	if slices.Contains(needs, models.BGESmallZh) {
		testenv.Check(t, engines.LoadRouter(t.Context(), folder, router.DefaultThresholds()))
	}
	if slices.Contains(needs, models.WhisperBase) {
		testenv.Check(t, engines.LoadRecogniser(folder, 2))
	}
	return testenv.Must(New(testenv.Site(t), engines))(t)
}

func acts(m intent.Meaning) bool {
	return m.Outcome == intent.OutcomeCommand || m.Outcome == intent.OutcomeConfirm
}

// The sentences are model-written and model-labelled.
func TestReferenceSentences(t *testing.T) {
	u := understander(t)
	for line := range strings.Lines(string(testenv.Must(os.ReadFile("testdata/phrases.jsonl"))(t))) {
		var (
			c struct {
				Text string
				Want map[string]any
			}
			got map[string]any
		)
		testenv.Check(t, json.Unmarshal([]byte(line), &c))
		m := testenv.Must(u.Text(t.Context(), c.Text))(t)
		testenv.Check(t, json.Unmarshal(testenv.Must(json.Marshal(m))(t), &got))
		switch c.Want["outcome"] {
		case "command", "confirm", "cancel":
			if got["outcome"] != c.Want["outcome"] || !reflect.DeepEqual(got["commands"], c.Want["commands"]) {
				t.Errorf("%s: got %v, want %v", c.Text, got, c.Want)
			}
		default:
			if acts(m) {
				t.Errorf("%s: got %v", c.Text, got)
			}
		}
	}
}

func TestTheRouterPlacesWhatTheGrammarLeavesAndNeverCommands(t *testing.T) {
	u := understander(t, models.BGESmallZh)
	for text, want := range map[string]intent.Route{
		"猎鹰距离水库还有多远": intent.RouteSpatial, "学校旁边都有些什么": intent.RouteSpatial,
		"七号机剩下的电还多不多": intent.RouteStatus, "现在任务完成多少了": intent.RouteStatus,
		"你好啊，辛苦啦": intent.RouteChitchat, "把探照灯给我打开": intent.RouteCommand, "帮我订个晚上的外卖": intent.RouteNone,
	} {
		if m := testenv.Must(u.Text(t.Context(), text))(t); m.Route != want || acts(m) || (m.By == intent.ByEmbedding) == (want == intent.RouteNone) {
			t.Errorf("%s: got %+v, want %s", text, m, want)
		}
	}
}

func TestOnlyTheHumanWordsThatMeanItConfirmOrHold(t *testing.T) {
	u := understander(t, models.SileroVAD, models.WhisperBase)
	for _, row := range testenv.Table(t, "speech", "transcripts.tsv") {
		if word := row[1]; strings.HasPrefix(row[0], "words/") {
			m := testenv.Must(u.Recording(t.Context(), testenv.Recording(t, "speech", row[0])))(t)
			_, holds := m.Holds()
			if (m.Outcome == intent.OutcomeConfirm) != (word == "确认" || word == "确定") || holds != (word == "停" || word == "停止") ||
				word == "取消" && m.Outcome != intent.OutcomeCancel {
				t.Errorf("%s was heard as %s: %s", word, m.Text, m.Outcome)
			}
		}
	}
}

func TestSilenceIsNotRecognised(t *testing.T) {
	m := testenv.Must(understander(t, models.SileroVAD, models.WhisperBase).Recording(t.Context(), testenv.Silence(3*time.Second)))(t)
	if m.Text != "" || m.Outcome != intent.OutcomeNone || m.Why != intent.WhyNoSpeech {
		t.Errorf("got %+v", m)
	}
}

func TestTheHintNeverLeadsTowardsConfirming(t *testing.T) {
	s := testenv.Site(t)
	s.Places[0].Name = "雀仁村"
	if hint := hintFor(s); strings.Contains(hint, "雀") || !strings.Contains(hint, "化工厂") {
		t.Errorf("hint %s", hint)
	}
}
