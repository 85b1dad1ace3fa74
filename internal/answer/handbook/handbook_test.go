package handbook

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"

	"voiced/embed"
	"voiced/internal/fleet"
	"voiced/internal/models"
	"voiced/internal/plan"
	"voiced/internal/testenv"
)

func sample(t *testing.T) *Handbook {
	h, problems := Open(filepath.Join(testenv.Root(), "internal", "site", "sample", "handbook"))
	testenv.Check(t, errors.Join(problems...))
	return h
}

func withMeanings(t *testing.T, h *Handbook) *Handbook {
	folder := testenv.Models(t, models.BGESmallZh)
	model := testenv.Must(embed.Open(folder.Path(models.BGESmallZh, "model_quantized.onnx"), folder.Path(models.BGESmallZh, "tokenizer.json")))(t)
	t.Cleanup(model.Close)
	testenv.Check(t, h.Embed(t.Context(), model))
	return h
}

func wantHeadings(t *testing.T, h *Handbook, cases map[string]string) {
	t.Helper()
	for question, want := range cases {
		if advice, _ := h.Find(t.Context(), question, nil); advice.Heading != want {
			t.Errorf("%s: got %q, want %q", question, advice.Heading, want)
		}
	}
}

// plainCases need no model. An empty heading means that the handbook has nothing.
func plainCases() map[string]string {
	return map[string]string{
		"氯气泄漏怎么处置": "氯气泄漏", "绿气泄露怎么办": "氯气泄漏", "骨折了怎么固定": "骨折固定", "有人溺水怎么急救": "溺水", "怎么止血": "止血",
		"发现余震应该怎么办": "余震", "电池鼓包了怎么处理": "电池鼓包", "夜间飞行要注意什么": "夜间飞行", "队员中暑了怎么办": "中暑",
		"氨气泄漏怎么处置": "", "煤气泄漏怎么办": "", "被蛇咬了怎么办": "", "触电怎么急救": "", "烧伤怎么处理": "", "红烧肉怎么做": "", "怎么办": "",
		"车陷在泥里怎么办": "", "对讲机坏了怎么办": "", "癫痫发作怎么急救": "", "泥石流来了怎么逃生": "", "一氧化碳中毒怎么救": "", "冻伤怎么处理": "",
	}
}

func TestKeywordsFindThePassageOrNothing(t *testing.T) { wantHeadings(t, sample(t), plainCases()) }

func TestMeaningsFindOtherWordings(t *testing.T) {
	h := withMeanings(t, sample(t))
	wantHeadings(t, h, plainCases())
	wantHeadings(t, h, map[string]string{"有人掉水里了怎么救": "溺水", "伤口一直出血怎么办": "止血", "电池发烫怎么处理": "电池鼓包", "噎住了怎么急救": "", "硫酸泄漏怎么处置": ""})
}

func TestRulesComeBeforeRetrieval(t *testing.T) {
	h := sample(t)
	vehicle := func(pct float64, age time.Duration) []plan.Status {
		return []plan.Status{{Telemetry: fleet.Telemetry{State: fleet.Hover, BatteryPct: &pct}, Age: age}}
	}
	for _, c := range []struct {
		question string
		vehicles []plan.Status
		source   string
	}{
		{"二号机掉线了怎么办", nil, "示例失联规则"}, {"大风里失联怎么办", nil, "示例失联规则"},
		{"二号机怎么办", vehicle(20, 0), "示例低电量规则"}, {"二号机怎么办", vehicle(80, 0), ""}, {"二号机怎么办", vehicle(20, time.Hour), ""},
		{"中暑怎么办", vehicle(20, 0), "示例现场手册"},
	} {
		if advice, _ := h.Find(t.Context(), c.question, c.vehicles); advice.Source != c.source {
			t.Errorf("%s: got %+v, want %q", c.question, advice, c.source)
		}
	}
}

func TestFilesAsPeopleSaveThemReadAlike(t *testing.T) {
	const text = "一、溺水\n不要贸然下水。\n用长杆施救。\n\n二、中暑\n移到阴凉处。\n"
	for name, content := range map[string]string{
		"plain.txt": text, "windows.TXT": "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n"),
		"gbk.txt":   testenv.Must(simplifiedchinese.GBK.NewEncoder().String(text))(t),
		"utf16.txt": testenv.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text))(t),
		"dense.txt": "溺水\n1. 不要贸然下水\n2. 用长杆施救\n中暑\n移到阴凉处。", "spaced.txt": "【溺水】\n\n　　不要贸然下水。\n\n　　用长杆施救。\n\n\n中暑：\n\n移到阴凉处。",
		"list.md":   "---\ntitle: x\n---\n# 手册\n##溺水\n- **不要**贸然下水\n- 用[长杆](http://a/b)施救~~或跳下去~~\n\n![图](a.png)\n```\ncode\n```\n## 中暑\n移到阴凉处。",
		"setext.md": "溺水\n---\n> 不要贸然下水。\n> 用长杆施救。\n\n<!-- 注释 -->\n\n中暑\n---\n移到阴凉处。",
	} {
		dir := t.TempDir()
		testenv.WriteFile(t, dir, name, content)
		h, problems := Open(dir)
		if advice, _ := h.Find(t.Context(), "溺水怎么救", nil); len(problems) > 0 || advice.Heading != "溺水" || advice.Text != "不要贸然下水。用长杆施救。" || advice.Partial {
			t.Errorf("%s: got %+v, %v", name, advice, problems)
		}
	}
}

func TestNumbersTablesAndLongSections(t *testing.T) {
	dir := t.TempDir()
	testenv.WriteFile(t, dir, "a.txt", "架梯\n1.5米以内不得站人。\n-5度以下不要用水。")
	testenv.WriteFile(t, dir, "b.md", "# 隔离\n|物质|距离|\n|-|-|\n|液氨|300米|\n# 触电\n## 处置\n"+strings.Repeat("先切断电源再靠近伤员。", 30))
	h, _ := Open(dir)
	for question, want := range map[string]string{"架梯要注意什么": "1.5米以内不得站人。-5度以下不要用水。", "液氨隔离距离是多少": "物质：液氨，距离：300米。"} {
		if advice, _ := h.Find(t.Context(), question, nil); advice.Text != want {
			t.Errorf("%s: got %+v", question, advice)
		}
	}
	if advice, _ := h.Find(t.Context(), "触电怎么处置", nil); !advice.Partial || advice.Heading != "触电处置" || advice.Text != strings.Repeat("先切断电源再靠近伤员。", 12) {
		t.Errorf("got %+v", advice)
	}
}

func TestAnUnreadableFileIsNamedAndSkipped(t *testing.T) {
	dir := t.TempDir()
	for name, content := range map[string]string{
		"good.md": "# 溺水\n不要贸然下水。", "binary.md": "\x00\x01\xff", "huge.txt": strings.Repeat("长", maxFileBytes), "empty.md": "", "scan.pdf": "%PDF",
		"nested.md": strings.Repeat(">", 5000) + "深", ".DS_Store": "\x00", "rules.yaml": "version: 1\nrules: [{name: a, answer: b}]",
	} {
		testenv.WriteFile(t, dir, name, content)
	}
	testenv.Check(t, errors.Join(os.Symlink("gone", filepath.Join(dir, "link.md")), syscall.Mkfifo(filepath.Join(dir, "pipe.md"), 0o600)))
	h, problems := Open(dir)
	testenv.WantError(t, errors.Join(problems...), "binary.md: not text", "huge.txt: the file is larger", "empty.md: it has no text", "scan.pdf: only Markdown",
		"nested.md: a line", "link.md", "pipe.md: not an ordinary file", "rules.yaml:2: rules[0]: a rule needs topics")
	if wantHeadings(t, h, map[string]string{"溺水怎么办": "溺水"}); len(problems) != 8 {
		t.Errorf("problems: %v", problems)
	}
	_, problems = Open(filepath.Join(dir, "absent"))
	testenv.WantError(t, errors.Join(problems...), "absent", "no such file")
}

func FuzzSections(f *testing.F) {
	f.Add("# 一\n## 处置\n- a\n\n|a|b|\n|-|-|\n|1|2|\n\n二、溺水\n  不要下水。")
	f.Fuzz(func(t *testing.T, text string) {
		for _, read := range []func([]byte) ([]section, error){markdownSections, textSections} {
			sections, _ := read([]byte(text))
			for _, s := range sections {
				for _, p := range s.passages("a") {
					if strings.ContainsAny(p.Text, "\n\x1b") {
						t.Errorf("%q gave %q", text, p.Text)
					}
				}
			}
		}
	})
}
