package e2e

import (
	"encoding/json"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"voiced/internal/models"
	"voiced/internal/testenv"
)

func TestEveryCommandHasHelpAndAVersion(t *testing.T) {
	b := newBox(t)
	for _, name := range []string{"", "run", "demo", "say", "parse", "hear", "check", "log", "models", "sim", "eval", "fit", "report", "analytics", "init", "devices", "doctor", "console", "backup"} {
		for flag, want := range map[string]string{"--help": "Usage:", "--version": "voiced "} {
			if out := testenv.Must(b.voiced(strings.Fields(name + " " + flag)...))(t); !strings.Contains(out, want) {
				t.Errorf("%s %s printed %s", name, flag, out)
			}
		}
	}
}

func TestParseGivesOneLineForEachInput(t *testing.T) {
	command := newBox(t).command("parse", "--site", "site.yaml", "--json")
	command.Stdin = strings.NewReader("\uFEFF派一号无人机去化工厂\r\n\n" + strings.Repeat("长", 100000) + "\n\xff\xfe\n返航")
	var outcomes []string
	out := string(testenv.Must(command.Output())(t))
	for line := range strings.Lines(out) {
		var m struct{ Outcome string }
		testenv.Check(t, json.Unmarshal([]byte(line), &m))
		outcomes = append(outcomes, m.Outcome)
	}
	const first = `{"text":"派一号无人机去化工厂","route":"robot_command","by":"grammar","outcome":"command","commands":[{"action":"goto","vehicles":["uav-1"],"place":"化工厂"}],"ms":{`
	if !strings.HasPrefix(out, first) || !slices.Equal(outcomes, []string{"command", "none", "none", "none", "command"}) {
		t.Errorf("printed %s", out)
	}
}

func TestCheckListsProblemsOfBothFiles(t *testing.T) {
	b := newBox(t)
	testenv.WriteFile(t, b.dir, "voiced.yaml", "")
	if out := testenv.Must(b.voiced("check", "--json"))(t); !strings.Contains(out, `{"lat":30.905412,"lon":103.70523,"name":"化工厂"}`) || !strings.Contains(out, `{"id":"dog-1"}`) {
		t.Errorf("printed %s", out)
	}
	testenv.WriteFile(t, b.dir, "voiced.yaml", "listen: {mode: loud}")
	testenv.WriteFile(t, b.dir, "zones.geojson", "{")
	_, err := b.voiced("check")
	testenv.WantError(t, err, "exit status 1", "voiced.yaml:1: listen.mode", "zones.geojson: not valid GeoJSON")
}

func TestDemoPlaysItsTourAndExits(t *testing.T) {
	out, err := newBox(t).withModels(models.SileroVAD, models.WhisperBase, models.Kokoro, models.KokoroVoices).voiced("demo")
	for _, want := range []string{"已到达化工厂", "禁飞区", "一号机已停住", "控制台：http://127.0.0.1:"} {
		if err != nil || !strings.Contains(out, want) {
			t.Fatalf("no %s: %v\n%s", want, err, out)
		}
	}
}

func TestImportsPointOneWay(t *testing.T) {
	domain := []string{"intent", "geo", "site", "fleet", "plan", "event", "pinyin", "numeral", "strictyaml", "textfile", "geofile", "alarm", "ledger", "track", "health"}
	understanding := []string{
		"grammar", "router", "understand", "conversation", "phrase", "listen", "speak", "handler",
		"llm", "answer", "answer/handbook", "report", "outbox", "metrics",
	}
	listing := testenv.Must(exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Deps " "}}`, "voiced/...").Output())(t)
	checked := 0
	for line := range strings.Lines(strings.ReplaceAll(string(listing), "voiced/internal/", "voiced/")) {
		paths := strings.Fields(line)
		name := strings.TrimPrefix(paths[0], "voiced/")
		for _, path := range paths[1:] {
			switch dependency, own := strings.CutPrefix(path, "voiced/"); {
			case !own:
				continue
			case slices.Contains(domain, name) && !slices.Contains(domain, dependency):
				t.Errorf("%s holds the domain's values, but depends on %s", name, dependency)
			case slices.Contains(understanding, name) && (dependency == "commander" || dependency == "link" || strings.HasPrefix(dependency, "fleet/")):
				t.Errorf("%s must not be able to reach a vehicle, but depends on %s", name, dependency)
			case name == "aggregator", dependency == "testenv" && name != "testenv/peer":
				t.Errorf("%s depends on %s", name, dependency)
			}
			checked++
		}
	}
	if checked < 100 {
		t.Errorf("only %d imports were seen", checked)
	}
}
