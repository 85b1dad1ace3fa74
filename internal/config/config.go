// Package config reads voiced's configuration file. docs/configuration.md describes every key.
package config

import (
	"maps"
	"runtime"
	"slices"
	"time"

	"voiced/aggregator"
	"voiced/audio/device"
	"voiced/internal/console"
	"voiced/internal/listen"
	"voiced/internal/models"
	"voiced/internal/router"
	"voiced/internal/strictyaml"
	"voiced/internal/textfile"
)

// None is the name that turns off audio input, audio output, the second opinion or the console.
const None = "none"

// The listening modes.
const (
	PushToTalk = "ptt"
	OpenMic    = "open"
)

// Config is the whole configuration, with paths resolved.
type Config struct {
	Site                string `yaml:"site"`
	DataDir             string `yaml:"data_dir"`
	CacheDir            string `yaml:"cache_dir"`
	ModelsDir           string `yaml:"models_dir"`
	Handbook            string `yaml:"handbook"`
	RobotCommandEnabled bool   `yaml:"robot_command_enabled"`
	Threads             int    `yaml:"threads"`
	Recogniser          struct {
		Model         string `yaml:"model"`
		SecondOpinion string `yaml:"second_opinion"`
	} `yaml:"recogniser"`
	Audio struct {
		Input  string `yaml:"input"`
		Output string `yaml:"output"`
	} `yaml:"audio"`
	Listen struct {
		Mode      string      `yaml:"mode"`
		KeyDevice string      `yaml:"key_device"`
		Key       string      `yaml:"key"`
		GPIO      listen.GPIO `yaml:"gpio"`
	} `yaml:"listen"`
	Confirm struct {
		Timeout time.Duration `yaml:"timeout"`
	} `yaml:"confirm"`
	Aggregator struct {
		Capacity int `yaml:"capacity"`
	} `yaml:"aggregator"`
	Router   router.Settings `yaml:"router"`
	MQTT     MQTT            `yaml:"mqtt"`
	Brokers  map[string]MQTT `yaml:"brokers"`
	Handlers Handlers        `yaml:"handlers"`
	// ServeMQTT is where voiced's own broker listens, or empty.
	ServeMQTT string           `yaml:"serve_mqtt"`
	Console   console.Settings `yaml:"console"`
	LLM       LLM              `yaml:"llm"`
}

// Default is the configuration of an empty file.
func Default() *Config {
	c := &Config{Site: "site.yaml", DataDir: "data", RobotCommandEnabled: true, Threads: min(runtime.NumCPU(), 4)}
	c.Audio.Input, c.Audio.Output = device.Default, device.Default
	c.Listen.Mode, c.Listen.Key = PushToTalk, listen.AnyKey
	c.Confirm.Timeout = 30 * time.Second
	c.Aggregator.Capacity = aggregator.DefaultCapacity
	c.Router = router.DefaultSettings()
	c.Recogniser.Model, c.Recogniser.SecondOpinion = models.WhisperBase, models.WhisperSmall
	c.MQTT.URL = "tcp://127.0.0.1:1883"
	c.Handlers, c.LLM = defaultHandlers(), defaultLLM()
	c.Console.Listen = "127.0.0.1:8750"
	return c
}

// Load reads a file. The error lists every problem, and comes with the configuration if the file could be read at all.
func Load(path string) (*Config, error) {
	c := Default()
	doc, err := strictyaml.Load(path, c)
	if err != nil {
		return nil, err
	}
	for _, field := range [][2]string{{"site", c.Site}, {"data_dir", c.DataDir}, {"audio.input", c.Audio.Input}, {"audio.output", c.Audio.Output}} {
		if field[1] == "" {
			doc.Problem(field[0], "cannot be empty")
		}
	}
	notification := &c.Handlers.Notification
	for _, field := range slices.Concat(c.MQTT.files(), notification.MQTT.files(), []*string{
		&c.Site, &c.DataDir, &c.CacheDir, &c.ModelsDir, &c.Handbook, &c.Router.File, &c.Listen.KeyDevice, &c.LLM.KeyFile, &notification.TokenFile,
		&c.Console.CertFile, &c.Console.KeyFile, &c.Console.Tiles,
	}) {
		*field = textfile.Beside(path, *field)
	}
	for name, broker := range c.Brokers {
		for _, field := range broker.files() {
			*field = textfile.Beside(path, *field)
		}
		c.Brokers[name] = broker
	}
	if c.Console.Listen == None {
		c.Console.Listen = ""
	}
	c.check(doc)
	return c, doc.Err()
}

// Recognisers names the main recogniser, and then the one for a second opinion if there is one.
func (c *Config) Recognisers() []string {
	if second := c.Recogniser.SecondOpinion; second != None && second != c.Recogniser.Model {
		return []string{c.Recogniser.Model, second}
	}
	return []string{c.Recogniser.Model}
}

func (c *Config) check(doc *strictyaml.Document) {
	strictyaml.Within(doc, "threads", c.Threads, 1, 64)
	recognisers := []string{models.WhisperBase, models.WhisperSmall, models.SenseVoice}
	strictyaml.OneOf(doc, "recogniser.model", c.Recogniser.Model, recognisers...)
	strictyaml.OneOf(doc, "recogniser.second_opinion", c.Recogniser.SecondOpinion, append(recognisers, None)...)
	strictyaml.Within(doc, "router.margin", c.Router.Margin, 0, 1)
	if err := c.Router.CheckFile(); err != nil {
		doc.Problem("router.file", "%v", err)
	}
	strictyaml.OneOf(doc, "listen.mode", c.Listen.Mode, PushToTalk, OpenMic)
	strictyaml.Within(doc, "confirm.timeout", c.Confirm.Timeout, 100*time.Millisecond, 10*time.Minute)
	strictyaml.Within(doc, "aggregator.capacity", c.Aggregator.Capacity, 1, aggregator.MaxCapacity)
	c.Handlers.check(doc)
	c.LLM.check(doc)
	if _, err := listen.KeyCode(c.Listen.Key); err != nil {
		doc.Problem("listen.key", "%v", err)
	}
	for _, route := range slices.Sorted(maps.Keys(c.Router.Thresholds)) {
		key := "router.thresholds." + string(route)
		strictyaml.OneOf(doc, key, route, slices.Sorted(maps.Keys(router.DefaultSettings().Thresholds))...)
		strictyaml.Within(doc, key, c.Router.Thresholds[route], 0, 1)
	}
	c.vehicleBrokers(func(key string, err error) { doc.Problem(key, "%v", err) })
	if doc.Has("listen.gpio") && (c.Listen.GPIO.Chip == "" || !doc.Has("listen.gpio.line") || c.Listen.GPIO.Line < 0) {
		doc.Problem("listen.gpio", "needs a chip such as gpiochip0, and a line")
	}
	c.checkServers(doc)
}
