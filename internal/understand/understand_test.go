package understand

import (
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
		testenv.Check(t, engines.LoadRouter(t.Context(), folder, router.DefaultSettings()))
	}
	if recognisers := slices.DeleteFunc(slices.Clone(needs), func(name string) bool { return !models.IsWhisper(name) }); len(recognisers) > 0 {
		testenv.Check(t, engines.LoadRecognisers(folder, 2, recognisers...)())
	}
	return testenv.Must(New(testenv.Site(t), engines))(t)
}

func TestTheRouterPlacesWhatTheGrammarLeavesAndNeverCommands(t *testing.T) {
	u, routed := understander(t, models.BGESmallZh), 0
	for text, want := range map[string]intent.Route{
		"帮我量一量猎鹰到水库有多远": intent.RouteSpatial, "给我讲讲学校旁边都有些什么": intent.RouteSpatial,
		"七号机的电池是不是快用完了": intent.RouteStatus, "任务的进度给我讲讲": intent.RouteStatus,
		"你好啊，辛苦啦": intent.RouteChitchat, "让二号机顺着河边飞一段": intent.RouteCommand, "帮我订个晚上的外卖": intent.RouteNone,
	} {
		m := testenv.Must(u.Text(t.Context(), text))(t)
		if m.Acts() || m.Route != want && m.Route != intent.RouteNone || m.Query != nil && len(m.Query.Vehicles) != strings.Count(text, "号机")+strings.Count(text, "猎鹰") {
			t.Errorf("%s: got %+v, want %s", text, m, want)
		}
		if m.By == intent.ByEmbedding {
			routed++
		}
	}
	if routed < 4 { // it may be unsure, but not of most
		t.Errorf("only %d were routed", routed)
	}
}

func TestHumanWordsConfirmCancelAndHold(t *testing.T) {
	u, needless := understander(t, models.SileroVAD, models.WhisperBase), []string{}
	for _, row := range testenv.Table(t, "speech", "transcripts.tsv") {
		if word := row[1]; strings.HasPrefix(row[0], "words/") {
			m := testenv.Must(u.Recording(t.Context(), testenv.Recording(t, "speech", row[0])))(t)
			_, holds := m.Holds()
			meansHold := word == "停" || word == "停止"
			if holds && !meansHold {
				needless = append(needless, word)
			}
			if (m.Outcome == intent.OutcomeConfirm) != (word == "确认" || word == "确定") || meansHold && !holds ||
				word == "取消" && m.Outcome != intent.OutcomeCancel {
				t.Errorf("%s was heard as %s: %s", word, m.Text, m.Outcome)
			}
		}
	}
	// In doubt voiced holds, so a word that rhymes with 停 may stop the fleet. That must stay rare.
	if t.Logf("needless holds: %v", needless); len(needless) > 2 {
		t.Error("too many words hold")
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
