package faults

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"voiced/internal/testenv"
)

// Each case builds the simulation with one rule taken out of the real source.
func TestTheCheckerCatchesABrokenRule(t *testing.T) {
	for _, c := range []struct {
		promise                    int
		name, file, rule, brokenAs string
	}{
		{1, "a confirmation binds before the read-back", "commander/proposal.go", " || p.deliveredAt.IsZero() || k.Began.Before(p.deliveredAt)", ""},
		{1, "a refused command leaves the proposal", "commander/proposal.go", `	result.Replaced = c.cancel("replaced")` + "\n", ""},
		{1, "no-fly zones are not checked", "commander/safety/safety.go", " noFly,", ""},
		{2, "a hold waits for earlier recognition", "internal/dialog/ear.go", "finish := prepare()\n\t\t<-previous\n", "<-previous\n\t\tfinish := prepare()\n"},
		{2, "a hold waits for the disk", "internal/dialog/hold.go", "t.held = new(", "d.mu.Lock(); d.mu.Unlock(); t.held = new("},
		{3, "an order does not wait for the journal", "commander/dispatch.go", "u.core.out.writes[len(u.core.out.writes)-1].gate = o", "o.journalled(true)"},
		{3, "an order is written twice", "commander/workers.go", "err := write()", "_, err := write(), write()"},
		{4, "an unknown outcome is not announced", "commander/order.go", "if !o.superseded {", "if kind == plan.NotStopped {"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			dir, path := t.TempDir(), filepath.Join(testenv.Root(), c.file)
			source := string(testenv.Must(os.ReadFile(path))(t))
			if strings.Count(source, c.rule) != 1 {
				t.Fatalf("%s does not have %q once", c.file, c.rule)
			}
			broken := testenv.WriteFile(t, dir, "broken.go", strings.Replace(source, c.rule, c.brokenAs, 1))
			overlay := testenv.Must(json.Marshal(map[string]any{"Replace": map[string]string{path: broken}}))(t)
			out, _ := exec.Command("go", "test", "-vet=off", "-overlay", testenv.WriteFile(t, dir, "overlay.json", string(overlay)),
				"-run", "TestThePromisesHoldUnderFaults", ".", "-args", "-seeds", "5000").CombinedOutput()
			if !strings.Contains(string(out), fmt.Sprintf("promise %d:", c.promise)) {
				t.Fatalf("promise %d was not found broken:\n%.3000s", c.promise, out)
			}
			t.Logf("%s", regexp.MustCompile(`seed \d+|promise .*`).FindAll(out, 2))
		})
	}
}
