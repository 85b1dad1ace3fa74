package config

import (
	"cmp"
	"os"
	"strings"
	"time"
	"unicode"

	"voiced/internal/handler"
	"voiced/internal/link"
	"voiced/internal/strictyaml"
)

// Handlers are the settings of what is done with events. A lower priority is offered each event sooner.
type Handlers struct {
	VoiceReply struct {
		Enabled  bool `yaml:"enabled"`
		Priority int  `yaml:"priority"`
		MaxChars int  `yaml:"max_chars"`
	} `yaml:"voice_reply"`
	Memory struct {
		Enabled   bool          `yaml:"enabled"`
		Priority  int           `yaml:"priority"`
		Retention time.Duration `yaml:"retention"`
	} `yaml:"memory"`
	Analytics struct {
		Enabled  bool `yaml:"enabled"`
		Priority int  `yaml:"priority"`
	} `yaml:"analytics"`
	Notification Notification `yaml:"notification"`
	Audio        struct {
		Enabled   bool          `yaml:"enabled"`
		Priority  int           `yaml:"priority"`
		Retention time.Duration `yaml:"retention"`
		MaxMB     int           `yaml:"max_mb"`
	} `yaml:"audio"`
}

// Notification says where news of the box is sent.
type Notification struct {
	Enabled  bool     `yaml:"enabled"`
	Priority int      `yaml:"priority"`
	Box      string   `yaml:"box"`
	Types    []string `yaml:"types"`
	// Topic may hold {box}. It is None for no MQTT.
	Topic     string `yaml:"topic"`
	MQTT      MQTT   `yaml:"mqtt"`
	Webhook   string `yaml:"webhook"`
	TokenFile string `yaml:"token_file"`
	Outbox    int    `yaml:"outbox"`
}

func defaultHandlers() (h Handlers) {
	h.VoiceReply.Enabled, h.VoiceReply.Priority, h.VoiceReply.MaxChars = true, 10, 240
	h.Memory.Enabled, h.Memory.Priority, h.Memory.Retention = true, 20, 30*24*time.Hour
	h.Analytics.Enabled, h.Analytics.Priority = true, 30
	h.Audio.Priority, h.Audio.Retention, h.Audio.MaxMB = 50, 7*24*time.Hour, 200
	host, _ := os.Hostname()
	h.Notification = Notification{
		Priority: 40, Box: cmp.Or(host, "voiced"), Types: handler.NoticeTypes(), Topic: "voiced/v1/boxes/{box}/events", Outbox: 10_000,
	}
	return h
}

// BoxTopic is Topic with the box's name in it.
func (n Notification) BoxTopic() string { return strings.ReplaceAll(n.Topic, "{box}", n.Box) }

// Broker is the notification's own, or else that of the vehicles under another client id.
func (n Notification) Broker(vehicles MQTT) (link.Broker, error) {
	if n.MQTT.URL != "" {
		return n.MQTT.Broker()
	}
	vehicles.ClientID = ""
	return vehicles.Broker()
}

// Token is the webhook's bearer token, or empty.
func (n Notification) Token() (string, error) { return readToken(n.TokenFile, "") }

func (h Handlers) check(doc *strictyaml.Document) {
	strictyaml.Within(doc, "handlers.voice_reply.max_chars", h.VoiceReply.MaxChars, 2, 1000)
	strictyaml.Within(doc, "handlers.memory.retention", h.Memory.Retention, time.Second, 100*365*24*time.Hour)
	strictyaml.Within(doc, "handlers.audio.retention", h.Audio.Retention, time.Second, 100*365*24*time.Hour)
	strictyaml.Within(doc, "handlers.audio.max_mb", h.Audio.MaxMB, 1, 2000)
	const key = "handlers.notification."
	n := h.Notification
	strictyaml.Within(doc, key+"outbox", n.Outbox, 1, 1_000_000)
	checkHTTP(doc, key+"webhook", n.Webhook)
	for _, name := range n.Types {
		strictyaml.OneOf(doc, key+"types", name, handler.NoticeTypes()...)
	}
	switch topic := n.BoxTopic(); {
	case n.Box == "" || strings.ContainsAny(n.Box, "/+#"):
		doc.Problem(key+"box", "expected a name with no /, + or #")
	case topic == "" || strings.ContainsAny(topic, "+#") || strings.ContainsFunc(topic, unicode.IsControl) || strings.HasPrefix(topic, "voiced/v1/vehicles/"):
		doc.Problem(key+"topic", "expected none, or a topic with no wildcard that is not a vehicle's")
	case n.Enabled && topic == None && n.Webhook == "":
		doc.Problem(key+"enabled", "there is neither a topic nor a webhook")
	}
	if n.MQTT != (MQTT{}) {
		n.MQTT.broker(func(field string, err error) { doc.Problem(key+"mqtt."+field, "%v", err) })
	}
	if _, err := n.Token(); err != nil {
		doc.Problem(key+"token_file", "%v", err)
	}
}
