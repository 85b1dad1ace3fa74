package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"voiced/internal/config"
	"voiced/internal/handler"
	"voiced/internal/intent"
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
	return command.Flags().String("config", "", "a configuration `FILE` to take settings from")
}

func configOrDefault(path string) (*config.Config, error) {
	if path == "" {
		return config.Default(), nil
	}
	return config.Load(path)
}

func (o offlineOptions) open(ctx context.Context, speech bool) (*understand.Understander, *understand.Engines, error) {
	c, err := configOrDefault(*o.configPath)
	if err != nil {
		return nil, nil, err
	}
	if *o.sitePath != "" {
		c.Site = *o.sitePath
	}
	s, err := site.Load(c.Site)
	if err != nil {
		return nil, nil, err
	}
	engines := understand.NewEngines()
	folder, err := models.Locate(c.ModelsDir)
	if speech {
		if err == nil {
			err = engines.LoadRecogniser(folder, c.Threads)
		}
		if err != nil {
			return nil, nil, err
		}
	}
	if err == nil {
		err = engines.LoadRouter(ctx, folder, c.Router.Thresholds)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "voiced: no bge router, so only the grammar is used:", err)
	}
	understander, err := understand.New(s, engines)
	return understander, engines, err
}

func (o offlineOptions) print(m intent.Meaning) error {
	if *o.asJSON {
		return printJSON(os.Stdout, m)
	}
	lines := []string{handler.Printable(m.Text), fmt.Sprintf("  %s (route %s, by %s, %.1f ms)", m.Outcome, m.Route, m.By, m.Millis["total"])}
	if m.Why != "" {
		lines = append(lines, strings.TrimRight(fmt.Sprintf("  why: %s %s", m.Why, handler.Printable(m.Words)), " "))
	}
	if m.Missing != "" {
		lines = append(lines, "  missing: "+string(m.Missing))
	}
	for _, command := range m.Commands {
		encoded, err := json.Marshal(command)
		if err != nil {
			return err
		}
		lines = append(lines, "  "+string(encoded))
	}
	_, err := fmt.Println(strings.Join(lines, "\n"))
	return err
}
