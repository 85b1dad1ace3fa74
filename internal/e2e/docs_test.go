package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"voiced/internal/config"
	"voiced/internal/grammar"
	"voiced/internal/intent"
	"voiced/internal/site"
	"voiced/internal/starter"
	"voiced/internal/testenv"
)

func pages(t *testing.T) map[string]string {
	all := map[string]string{}
	for _, path := range append(testenv.Must(filepath.Glob(filepath.Join(testenv.Root(), "docs", "*.md")))(t), filepath.Join(testenv.Root(), "README.md")) {
		all[path] = string(testenv.Must(os.ReadFile(path))(t))
	}
	return all
}

// examples are what stands in 「」, in a table's Say or Ask column, or after `voiced say`.
func examples(page string) (sentences []string) {
	for _, found := range regexp.MustCompile(`「(.+?)」|voiced say (?:--config \S+ )?(\p{Han}[^\s`+"`"+`]*)`).FindAllStringSubmatch(page, -1) {
		sentences = append(sentences, found[1]+found[2])
	}
	column := -1
	for line := range strings.Lines(page) {
		cells := strings.Split(line, "|")
		if len(cells) < 3 {
			column = -1
		}
		for i, cell := range cells {
			if cell = strings.TrimSpace(cell); cell == "Say" || cell == "Ask" {
				column = i
			} else if i == column && !strings.HasPrefix(cell, "-") {
				sentences = append(sentences, regexp.MustCompile(`[,;] `).Split(cell, -1)...)
			}
		}
	}
	return sentences
}

func TestEveryExampleSentenceIsUnderstood(t *testing.T) {
	s := testenv.Site(t)
	marked := s.With(site.Change{Kind: intent.ChangePlace, Name: "发现点", Point: s.Places[0].Moved(0, 50)})
	grammars, count := []*grammar.Grammar{testenv.Must(grammar.New(s))(t), testenv.Must(grammar.New(marked))(t)}, 0
	for path, page := range pages(t) {
		for _, sentence := range examples(page) {
			understood := false
			for _, g := range grammars {
				m := g.Parse(sentence)
				understood = understood || m.Outcome != intent.OutcomeAsk && m.Outcome != intent.OutcomeNone && m.Outcome != intent.OutcomeChat
			}
			if count++; !understood {
				t.Errorf("%s: %s is not understood", filepath.Base(path), sentence)
			}
		}
	}
	if count < 90 {
		t.Errorf("only %d sentences were found", count)
	}
}

func TestEveryExampleConfigurationLoads(t *testing.T) {
	block := regexp.MustCompile("(?m)^    # (voiced|site).yaml\n((?:    .*\n)+)")
	testenv.Must(config.Load(filepath.Join(testenv.Root(), "examples", "voiced.yaml")))(t)
	dir := t.TempDir()
	testenv.Must(starter.Write(dir, false))(t)
	var all [][]string
	for _, name := range []string{"voiced", "site"} {
		text := string(testenv.Must(os.ReadFile(filepath.Join(dir, name+".yaml")))(t))
		all = append(all, []string{"the starter", name, regexp.MustCompile(`(?m)^( *)#(\S)`).ReplaceAllString(text, "$1$2")})
	}
	for path, page := range pages(t) {
		for _, found := range block.FindAllStringSubmatch(page, -1) {
			all = append(all, []string{filepath.Base(path), found[1], strings.ReplaceAll("\n"+found[2], "\n    ", "\n")})
		}
	}
	for _, example := range all {
		text := example[2]
		for _, named := range regexp.MustCompile(`[^\s:]+\.(password|secret|xlsx|plan|ovkml)`).FindAllString(text, -1) {
			content := "name,lat,lon\n"
			if strings.HasSuffix(named, ".plan") {
				content = `{"fileType": "Plan"}`
			}
			testenv.WriteFile(t, dir, named, content)
		}
		var err error
		if example[1] == "voiced" {
			_, err = config.Load(testenv.WriteFile(t, dir, "example.yaml", text))
		} else {
			if !strings.Contains(text, "vehicles:") {
				text += "vehicles: [{id: a, number: 1}]"
			}
			_, err = site.Load(testenv.WriteFile(t, dir, "example.yaml", text))
		}
		if err != nil {
			t.Errorf("%s: %v", example[0], err)
		}
	}
	if len(all) < 8 {
		t.Errorf("only %d examples were found", len(all))
	}
}

func TestEveryLinkInTheDocsLeadsSomewhere(t *testing.T) {
	all := pages(t)
	for path, page := range all {
		for _, link := range regexp.MustCompile(`\]\(([^)#:]*)(#[^)]*)?\)`).FindAllStringSubmatch(page, -1) {
			target := path
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(path), link[1])
			}
			headings := strings.NewReplacer("# ", "#", " ", "-", "`", "").Replace(strings.ToLower(all[target]))
			if _, err := os.Stat(target); err != nil || link[2] != "" && !strings.Contains(headings, link[2]+"\n") {
				t.Errorf("%s links to %s%s", filepath.Base(path), link[1], link[2])
			}
		}
	}
}
