package grammar

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"voiced/internal/intent"
	"voiced/internal/numeral"
	"voiced/internal/testenv"
)

func sampleGrammar(t testing.TB) *Grammar { return testenv.Must(New(testenv.Site(t)))(t) }

func acts(m intent.Meaning) bool {
	return m.Outcome == intent.OutcomeCommand || m.Outcome == intent.OutcomeConfirm
}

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
			if m := g.Parse(text); isCase && !strings.HasPrefix(text, "#") && brief(m) != want && (want != "inert" || acts(m)) {
				t.Errorf("%s => %s, want %s", text, brief(m), want)
			}
		}
	}
}

func TestHeardTextIsTrustedLess(t *testing.T) {
	g := sampleGrammar(t)
	if m := g.ParseHeard("一号机去东门，不对，是二号机去"); acts(m) {
		t.Errorf("是二 may be 十二, but gave %s", brief(m))
	}
	if m := g.ParseHeard("一号机停?"); brief(m) != "hold uav-1" {
		t.Errorf("a stray question mark lost a hold: %s", brief(m))
	}
}

func TestPublicSentencesMoveNothing(t *testing.T) {
	g := sampleGrammar(t)
	for _, row := range testenv.Table(t, "text", "negatives.tsv") {
		m := g.Parse(row[0])
		if _, holds := m.Holds(); acts(m) && (!holds || len([]rune(row[0])) > 5) {
			t.Errorf("%s => %s", row[0], brief(m))
		}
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
				if m := g.Parse(spoilt); acts(m) {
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
	rules := ruleSet{}
	testenv.WantError(t, rules.add("my.yaml", []byte("version: 2\nrules:\n  a: ['(起飞', '{colour}', '@do=fly', 'a||b', '起飞)']")),
		"version", "my.yaml:3: rules.a[0]: ')' is missing", "no slot {colour}", `@do cannot be "fly"`, "empty", "out of place")
	testenv.Check(t, rules.add("my.yaml", []byte("version: 1\nrules: {b: <c>, c: '[<b>] <d>'}")))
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
