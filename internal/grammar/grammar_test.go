package grammar

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"voiced/internal/intent"
	"voiced/internal/numeral"
	"voiced/internal/testenv"
)

func sampleGrammar(t testing.TB) *Grammar { return testenv.Must(New(testenv.Site(t)))(t) }

// brief writes a meaning as the files in testdata do.
func brief(m intent.Meaning) string {
	words := func(parts ...string) string { return strings.Join(strings.Fields(strings.Join(parts, " ")), " ") }
	switch m.Outcome {
	case intent.OutcomeCommand:
		var commands []string
		for _, c := range m.Commands {
			encoded, _ := json.Marshal(c)
			_, values, _ := strings.Cut(string(encoded), "]")
			commands = append(commands, words(string(c.Action), strings.Join(c.Vehicles, ","), strings.NewReplacer(`"`, "", ":", "=", ",", " ", "}", "").Replace(values)))
		}
		return strings.Join(commands, "; ")
	case intent.OutcomeQuery:
		return words(string(m.Query.Kind), strings.Join(m.Query.Vehicles, ","), strings.Join(m.Query.Places, ","))
	case intent.OutcomeRecord:
		var records []string
		for _, r := range m.Records {
			records = append(records, strings.TrimSuffix(words(r.Kind, r.Label, r.Text, fmt.Sprint(r.Amount)), " 0"))
		}
		return strings.Join(records, "; ")
	case intent.OutcomeAsk, intent.OutcomeNone:
		return words(string(m.Outcome), string(m.Why))
	default:
		return words(string(m.Outcome), strings.Join(m.Named, ","))
	}
}

func TestSentences(t *testing.T) {
	g := sampleGrammar(t)
	for _, path := range testenv.Must(filepath.Glob("testdata/*.txt"))(t) {
		for line := range strings.Lines(string(testenv.Must(os.ReadFile(path))(t))) {
			text, want, isCase := strings.Cut(strings.TrimSpace(line), " => ")
			if m := g.Parse(text); isCase && !strings.HasPrefix(text, "#") && brief(m) != want && (want != "inert" || m.Acts()) {
				t.Errorf("%s => %s, want %s", text, brief(m), want)
			}
		}
	}
}

func TestHeardTextIsTrustedLess(t *testing.T) {
	g := sampleGrammar(t)
	if m := g.ParseHeard("一号机去东门，不对，是二号机去"); m.Acts() {
		t.Errorf("是二 may be 十二, but gave %s", brief(m))
	}
	if m := g.ParseHeard("一号机停?"); brief(m) != "hold uav-1" {
		t.Errorf("a stray question mark lost a hold: %s", brief(m))
	}
}

func TestPublicSentencesMoveNothing(t *testing.T) {
	g := sampleGrammar(t)
	var workers sync.WaitGroup
	defer workers.Wait()
	for rows := range slices.Chunk(testenv.Table(t, "text", "negatives.tsv"), 2000) {
		workers.Go(func() {
			for _, row := range rows {
				m := g.Parse(row[0])
				if _, holds := m.Holds(); m.Acts() && (!holds || len([]rune(row[0])) > 5) {
					t.Errorf("%s => %s", row[0], brief(m))
				}
			}
		})
	}
}

func TestSpokenValuesComeBackAndAnyMoodSpoilsThem(t *testing.T) {
	g, random := sampleGrammar(t), rand.New(rand.NewPCG(1, 1))
	pick := func(words ...string) string { return words[random.IntN(len(words))] }
	for range 500 {
		drone, place, n := g.site.Vehicles[random.IntN(5)], g.site.Places[random.IntN(len(g.site.Places))].Name, 1+random.IntN(3000)
		who := pick("", "让", "嗯，请") + pick(numeral.Spell(float64(drone.Number)), fmt.Sprint(drone.Number)) + pick("号机", "号无人机", "號機，")
		length := pick(numeral.Spell(float64(n)), fmt.Sprint(n)) + "米"
		for order, want := range map[string]string{
			pick("去", "飞往", "到") + place:       "goto %s place=" + place,
			pick("向西飞", "往西", "朝西边飞") + length: "move %s direction=west distance_m=" + fmt.Sprint(n),
			pick("高度", "升到", "下降到") + length:   "set_height %s height_m=" + fmt.Sprint(n),
			pick("返航", "赶紧回来"):                 "return %s",
		} {
			if got := brief(g.Parse(who + order)); got != fmt.Sprintf(want, drone.ID) {
				t.Fatalf("%s => %s", who+order, got)
			}
			for _, spoilt := range []string{
				who + pick("不要", "别", "不", "没", "先不", "不能", "禁止", "已经", "正在", "能不能") + order,
				who + order + pick("吗", "了吗", "？", "没有", "了", "的话", "行不行"),
				pick("如果", "他说", "不要", "别", "是不是", "等会儿再", "刚才") + who + order,
			} {
				if m := g.Parse(spoilt); m.Acts() {
					t.Fatalf("%s => %s", spoilt, brief(m))
				}
			}
		}
	}
}

func TestLongTextIsRefused(t *testing.T) {
	if m := sampleGrammar(t).Parse(strings.Repeat("起飞", MaxChars)); m.Why != intent.WhyTooLong {
		t.Errorf("got %s", brief(m))
	}
}

func TestBadPatternsAreNamed(t *testing.T) {
	rules, anything := ruleSet{}, func(string, *node) error { return nil }
	testenv.WantError(t, rules.add("my.yaml", []byte("version: 2\nrules:\n  a: ['(起飞', '{colour}', '@do=fly', 'a||b', '起飞)']"), anything),
		"version", "my.yaml:3: rules.a[0]: ')' is missing", "no slot {colour}", `@do cannot be "fly"`, "empty", "out of place")
	testenv.Check(t, rules.add("my.yaml", []byte("version: 1\nrules: {b: <c>, c: '[<b>] <d>'}"), anything))
	testenv.WantError(t, rules.link(), "leads back to itself", "<d>, which does not exist")
}

func TestTraditionalTableLinesUp(t *testing.T) {
	if len(traditional) != len(simplified) || spell(readSentence("確認長").letters) != "确认长" {
		t.Error("the two lists differ in length or order")
	}
}

func FuzzParse(f *testing.F) {
	g := sampleGrammar(f)
	for _, seed := range []string{"一号机去东门，不对，西门", "2号机向北飞1.5千米", "停.5", "除了猎鹰全体返航", "一二三号机高度一点"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		m := g.ParseHeard(text)
		if m.Outcome == intent.OutcomeCommand && (len(m.Commands) == 0 || slices.ContainsFunc(m.Commands, func(c intent.Command) bool {
			return c.Missing() != "" || c.Vehicles == nil || !slices.Contains(intent.Actions(), c.Action)
		})) {
			t.Errorf("%q gives an incomplete command: %+v", text, m)
		}
		if _, err := json.Marshal(m); err != nil {
			t.Errorf("%q: %v", text, err)
		}
	})
}

func TestPublicNumeralsInCommandsAndRecords(t *testing.T) {
	g, checked := sampleGrammar(t), 0
	for _, row := range append(testenv.Table(t, "text", "numerals.tsv"), testenv.Table(t, "text", "numerals_itn.tsv")...) {
		spoken := row[0]
		want, err := strconv.ParseFloat(row[1], 64)
		// Left out: dates, telephone numbers and the like, signs, and two bare digits, which are an estimate.
		if err != nil || want < 0.001 || want >= 1e8 || strings.Trim(spoken, "0123456789.点零一二两兩三四五六七八九十百千万幺壹贰叁肆伍陆柒捌玖拾佰仟廿元圆角分整正") != "" ||
			numeral.IsDigitByDigit(spoken) && len([]rune(spoken)) == 2 || strings.Contains(spoken, "分") && !strings.Contains(spoken, "角") {
			continue
		}
		checked++
		if m := g.Parse("打车" + spoken); len(m.Records) != 1 || m.Records[0].Amount != want {
			t.Errorf("打车%s => %s, want %v", spoken, brief(m), want)
		}
		if m := g.Parse("一号机向北飞" + spoken + "米"); !strings.ContainsAny(spoken, "元圆") && (!m.Acts() || *m.Commands[0].DistanceM != want) {
			t.Errorf("%s米 => %s, want %v", spoken, brief(m), want)
		}
	}
	if checked < 100 {
		t.Errorf("only %d rows were checked", checked)
	}
	for _, row := range testenv.Table(t, "text", "numerals_invalid.tsv") {
		if m := g.Parse("一号机向北飞" + row[0] + "米"); m.Acts() && !strings.Contains(row[1], "strict") {
			t.Errorf("%s米 => %s", row[0], brief(m))
		}
	}
}

func TestAnUnmatchedSentenceSaysWhereReadingStopped(t *testing.T) {
	if m := sampleGrammar(t).Parse("一号机向北飞五十米绕开电线"); m.Why != intent.WhyUnmatched || !strings.HasSuffix(m.Words, "开电线") {
		t.Errorf("got %+v", m)
	}
}

func TestATeamsOwnPhrasings(t *testing.T) {
	s := testenv.Site(t)
	s.Phrases.Path, s.Phrases.Data = "own.yaml", []byte("version: 1\nrules:\n  return: [收工]\n  goto: ['杀向 <destination>']\n  drone: 小蜜蜂")
	g := testenv.Must(New(s))(t)
	if got := brief(g.Parse("二号小蜜蜂杀向东门然后收工")); got != "goto uav-2 place=东门; return uav-2" || g.Parse("一号机别收工").Acts() || !accepts(g, "一号机收工") {
		t.Errorf("got %s", got)
	}
	s.Phrases.Data = []byte("version: 1\nrules:\n  confirm_word: 好\n  filler: 不要\n  land: ['[下来]', '落 @outcome=confirm', <bare_utterance>]")
	_, err := New(s)
	testenv.WantError(t, err, "own.yaml:3: rules.confirm_word[0]", "cannot be passed over", "not optional", "tags and slots", "<bare_utterance> is not one of")
}

func TestNamesThatSoundAlikeAreWarnedOfAndAskedAbout(t *testing.T) {
	s := testenv.Site(t)
	if warnings := testenv.Must(New(s))(t).Warnings(); warnings != nil {
		t.Errorf("the sample site has %q", warnings)
	}
	s.Places[0].Name, s.Places[1].Name, s.Places[2].Name = "张家村", "章家村", "反航"
	g := testenv.Must(New(s))(t)
	if got := strings.Join(g.Warnings(), "\n"); !strings.Contains(got, "张家村 and 章家村") || !strings.Contains(got, "反航 sounds like an order") {
		t.Errorf("warnings %q", got)
	}
	if typed, heard := brief(g.Parse("一号机去章家村")), brief(g.ParseHeard("一号机去章家村")); typed != "goto uav-1 place=章家村" || heard != "ask ambiguous" {
		t.Errorf("typed: %s; heard: %s", typed, heard)
	}
}

func accepts(g *Grammar, text string) bool {
	state := g.Start()
	for _, char := range text {
		if state = state.Next(char); state == nil {
			return false
		}
	}
	return state.Accepts()
}

func TestTheAutomatonLetsRivalsWinButNeverConfirms(t *testing.T) {
	g := sampleGrammar(t)
	for text, want := range map[string]bool{
		"派一号无人机去化工厂": true, "2号机向北飞250米": true, "一号机不要起飞": true, "十七号机起飞": true, "一号机起飞了吗": true, "停": true,
		"确认": false, "确定": false, "一号机去化肥厂": false, "一号机去化工": false,
	} {
		if accepts(g, text) != want {
			t.Errorf("%s: want %v", text, want)
		}
	}
	if alike := maps.Collect(g.Start().Next('一').Next('号').Alike('鸡')); alike['机'] != 1 || alike['起'] != 3 || maps.Collect(g.Start().Alike('四'))['十'] != 0 {
		t.Errorf("鸡 is like %v", alike)
	}
	random := rand.New(rand.NewPCG(1, 1))
	for range 300 {
		var text []rune
		for state := g.Start(); len(text) < 40 && len(state.Expected()) > 0 && (!state.Accepts() || random.IntN(4) > 0); state = state.Next(text[len(text)-1]) {
			text = append(text, state.Expected()[random.IntN(len(state.Expected()))])
		}
		if m := g.ParseHeard(string(text)); m.Outcome == intent.OutcomeConfirm {
			t.Fatalf("%s confirms", string(text))
		}
	}
}

func TestTheManualsExamples(t *testing.T) {
	g, manual := sampleGrammar(t), testenv.Must(os.ReadFile(filepath.Join(testenv.Root(), "docs", "language.md")))(t)
	rows := regexp.MustCompile("(?m)^\\| [A-Z[][^|]+ \\| ([^|`]+) \\| `(\\w+)` \\|$").FindAllStringSubmatch(string(manual), -1)
	for _, row := range rows {
		if m := g.Parse(row[1]); string(m.Outcome) != row[2] && !strings.HasPrefix(brief(m), row[2]+" ") {
			t.Errorf("%s => %s, and the manual says %s", row[1], brief(m), row[2])
		}
	}
	if len(rows) < 20 {
		t.Errorf("only %d examples were found", len(rows))
	}
}

func TestTheManualsQuestionsAreOfTheirKinds(t *testing.T) {
	g, manual := sampleGrammar(t), testenv.Must(os.ReadFile(filepath.Join(testenv.Root(), "docs", "answers.md")))(t)
	rows := regexp.MustCompile("(?m)^\\| `(\\w+)` \\| ([^|]+) \\| [^|]+ \\|$").FindAllStringSubmatch(string(manual), -1)
	for _, row := range rows {
		if m := g.Parse(row[2]); m.Query == nil || string(m.Query.Kind) != row[1] {
			t.Errorf("%s => %s, and the manual says %s", row[2], brief(m), row[1])
		}
	}
	if len(rows) < 16 {
		t.Errorf("only %d examples were found", len(rows))
	}
}
