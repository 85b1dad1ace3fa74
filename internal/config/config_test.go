package config

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"voiced/internal/intent"
	"voiced/internal/testenv"
)

func TestDefaultsAndRelativePaths(t *testing.T) {
	dir := t.TempDir()
	testenv.WriteFile(t, dir, "secret", "hunter2\r\n")
	c := testenv.Must(Load(testenv.WriteFile(t, dir, "voiced.yaml",
		"\uFEFF---\r\naudio:\r\nrouter: {thresholds: {chitchat: 0.5}}\r\nmqtt: {username: box, password_file: secret}\r\n")))(t)
	if c.Site != filepath.Join(dir, "site.yaml") || c.DataDir != filepath.Join(dir, "data") || c.Confirm.Timeout != 30*time.Second || c.Audio.Input != "default" {
		t.Errorf("loaded %+v", c)
	}
	if th := c.Router.Thresholds; th[intent.RouteChitchat] != 0.5 || th[intent.RouteCommand] != 0.85 {
		t.Errorf("thresholds %v", th)
	}
	if b := testenv.Must(c.MQTT.Broker())(t); b.Password != "hunter2" || b.URL.Host != "127.0.0.1:1883" {
		t.Errorf("broker %+v", b)
	}
}

func TestEveryProblemHasItsFileLineKeyAndCause(t *testing.T) {
	_, err := Load(testenv.WriteFile(t, t.TempDir(), "voiced.yaml", `robot_command_enable: false
listen: {mode: always, key: KEY_TALK}
confirm: {timeout: 30}
aggregator: {capacity: 101}
mqtt: {url: "http://box:secret@broker"}
audio: none
threads: 1
threads: 2
router: {thresholds: {weather: 0.5, chitchat: 2}}
console: {listen: nowhere}
`))
	testenv.WantError(t, err, "voiced.yaml:1: robot_command_enable: unknown key", ":2: listen.mode", ":2: listen.key", ":3: confirm.timeout: expected a duration",
		":4: aggregator.capacity: 101 is outside 1 to 100", ":5: mqtt.url", ":6: audio: expected keys", ":8: threads: given twice",
		"router.thresholds.weather", "router.thresholds.chitchat", ":10: console.listen")
	if strings.Contains(err.Error(), "secret") {
		t.Error("the error shows the password")
	}
}

func TestFilesThatAreNotConfiguration(t *testing.T) {
	bomb := "a0: &a0 {threads: 1}\n"
	for i := 1; i < 40; i++ {
		bomb += fmt.Sprintf("a%d: &a%[1]d {<<: *a%d, <<: *a%[2]d}\n", i, i-1)
	}
	for content, want := range map[string]string{
		"a: [":                        "not valid YAML",
		"threads: 1\n---\nthreads: 2": "second YAML document",
		"\x00\x01\x02":                "not text",
		"- a list":                    "expected keys",
		strings.Repeat("#", 2<<20):    "larger than the limit",
		bomb + "<<: *a39":             "values",
		"&self {<<: *self}":           "values",
	} {
		_, err := Load(testenv.WriteFile(t, t.TempDir(), "voiced.yaml", content))
		testenv.WantError(t, err, "voiced.yaml", want)
	}
}
