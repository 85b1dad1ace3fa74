package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"voiced/internal/config"
	"voiced/internal/grammar"
	"voiced/internal/handler"
	"voiced/internal/intent"
	"voiced/internal/llm"
	"voiced/internal/models"
	"voiced/internal/site"
	"voiced/internal/understand"
)

// offlineOptions are the flags of the commands that understand without a daemon.
type offlineOptions struct {
	sitePath, configPath *string
	asJSON               *bool
}

func newOfflineOptions(command *cobra.Command) offlineOptions {
	return offlineOptions{
		sitePath:   command.Flags().String("site", "", "the site `FILE` (default that of the configuration, or site.yaml)"),
		configPath: optionalConfigFlag(command),
		asJSON:     jsonFlag(command),
	}
}

func optionalConfigFlag(command *cobra.Command) *string {
	defer func() { _ = command.MarkFlagFilename("config", "yaml", "yml") }()
	return command.Flags().String("config", "", "a configuration `FILE` to take settings from")
}

func configOrDefault(path string) (*config.Config, error) {
	if path == "" && usualConfig() == installedConfig { // on a box, the models are where the package keeps them
		if c, err := config.Load(installedConfig); !errors.Is(err, fs.ErrPermission) {
			return c, err
		}
	}
	if path == "" {
		return config.Default(), nil
	}
	return config.Load(path)
}

func (o offlineOptions) load() (*config.Config, *site.Site, error) {
	c, err := configOrDefault(*o.configPath)
	if err != nil {
		return nil, nil, err
	}
	s, err := site.Load(cmp.Or(*o.sitePath, c.Site))
	return c, s, err
}

func (o offlineOptions) open(ctx context.Context, speech bool) (*understand.Understander, *understand.Engines, error) {
	c, s, err := o.load()
	if err != nil {
		return nil, nil, err
	}
	engines := understand.NewEngines()
	folder, err := models.Locate(c.ModelsDir)
	if speech {
		if err == nil {
			err = engines.LoadRecognisers(folder, c.Threads, c.Recognisers()...)()
		}
		if !engines.Hears() {
			return nil, nil, err
		}
		if err != nil {
			fmt.Fprintln(os.Stderr, "voiced: only one recogniser is used:", err)
			err = nil
		}
	}
	if err == nil {
		err = engines.LoadRouter(ctx, folder, c.Router)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "voiced: no bge router, so only the grammar is used:", err)
	}
	if endpoint, err := c.LLM.Endpoint(); c.LLM.URL != "" && err == nil {
		engines.LLM = llm.New(endpoint, newLogger(slog.LevelWarn))
		if err := engines.LLM.Probe(ctx); err != nil {
			fmt.Fprintln(os.Stderr, "voiced: the LLM is not reachable:", err)
		}
	}
	understander, err := newUnderstander(s, engines)
	return understander, engines, err
}

func explain(m intent.Meaning) string {
	reason := map[intent.Why]string{
		intent.WhyNoSpeech: "there are no words", intent.WhyTooLong: fmt.Sprintf("it is longer than %d characters", grammar.MaxChars),
		intent.WhyNegated: "it is negated", intent.WhyQuestion: "it is a question", intent.WhyAcknowledged: "an acknowledgement does not confirm",
		intent.WhyUnknownVehicle: "the site has no such vehicle", intent.WhyUnknownPlace: "the site has no such place",
		intent.WhyDoubtfulNumber: "a number can be read more than one way", intent.WhyAmbiguous: "it can be read more than one way",
		intent.WhyIncomplete: "something is missing", intent.WhyUnsupported: "voiced cannot ask that of a vehicle",
		intent.WhyUnsure: "the recogniser is unsure", intent.WhyUnmatched: "no pattern accounts for every word",
	}[m.Why]
	if m.Words != "" {
		reason += ", at " + handler.Printable(m.Words)
	}
	return reason
}

func (o offlineOptions) print(m intent.Meaning) error {
	if *o.asJSON {
		return printJSON(os.Stdout, m)
	}
	lines := []string{handler.Printable(m.Text), fmt.Sprintf("  %s (route %s, by %s, %.1f ms)", m.Outcome, m.Route, m.By, m.Millis["total"])}
	if m.Why != "" {
		lines = append(lines, "  why: "+explain(m))
	}
	if m.Missing != "" {
		lines = append(lines, "  missing: "+string(m.Missing))
	}
	if m.Heard != "" {
		lines = append(lines, "  steered from: "+handler.Printable(m.Heard))
	}
	var parts []any
	for _, command := range m.Commands {
		parts = append(parts, command)
	}
	for _, record := range m.Records {
		parts = append(parts, record)
	}
	if m.Query != nil {
		parts = append(parts, m.Query)
	}
	if m.Site != nil {
		parts = append(parts, m.Site)
	}
	for _, part := range parts {
		encoded, err := json.Marshal(part)
		if err != nil {
			return err
		}
		lines = append(lines, "  "+string(encoded))
	}
	_, err := fmt.Println(strings.Join(lines, "\n"))
	return err
}
