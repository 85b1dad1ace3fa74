package main

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"os"

	"github.com/spf13/cobra"

	"voiced/internal/config"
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
