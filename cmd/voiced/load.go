package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"voiced/audio"
	"voiced/internal/asr"
	"voiced/internal/config"
	"voiced/internal/control"
	"voiced/internal/site"
	"voiced/internal/understand"
	"voiced/store"
)

const localConfig, installedConfig = "voiced.yaml", "/etc/voiced/voiced.yaml"

// usualConfig is the package's, unless this folder has one of its own.
func usualConfig() string {
	if _, err := os.Lstat(localConfig); errors.Is(err, fs.ErrNotExist) {
		if _, err := os.Lstat(installedConfig); err == nil || errors.Is(err, fs.ErrPermission) {
			return installedConfig
		}
	}
	return localConfig
}

func configFlag(command *cobra.Command) *string {
	return addConfigFlag(command, usualConfig(), "the configuration `FILE`")
}

func addConfigFlag(command *cobra.Command, usual, usage string) *string {
	defer func() { _ = command.MarkFlagFilename("config", "yaml", "yml") }()
	return command.Flags().String("config", usual, usage)
}

// loadAll reports the problems of the configuration and its site together.
func loadAll(path string) (*config.Config, *site.Site, error) {
	c, configErr := config.Load(path)
	if c == nil || c.Site == "" {
		return nil, nil, configErr
	}
	if _, err := os.Stat(c.Site); err != nil {
		return c, nil, errors.Join(configErr, fmt.Errorf("%s: site: %w", path, err))
	}
	s, siteErr := site.Load(c.Site)
	if brokers, err := c.VehicleBrokers(); err == nil && siteErr == nil {
		siteErr = brokers.Check(s)
	}
	return c, s, errors.Join(configErr, siteErr)
}

// newUnderstander also prints the site's warnings.
func newUnderstander(s *site.Site, engines *understand.Engines) (*understand.Understander, error) {
	understander, err := understand.New(s, engines)
	if err != nil {
		return nil, err
	}
	for _, warning := range understander.Warnings() {
		fmt.Fprintln(os.Stderr, "voiced: warning:", warning)
	}
	return understander, nil
}

// daemonDir finds the running daemon's folder even if its configuration has since been spoilt: 停 must still reach it.
func daemonDir(path string) (string, error) {
	c, err := config.Load(path)
	if c == nil {
		return "", err
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "voiced: warning:", err)
	}
	return c.DataDir, nil
}

func readTable[T any](ctx context.Context, client control.Client, table store.Table) ([]T, error) {
	rows, err := client.Rows(ctx, table)
	if err != nil {
		return nil, err
	}
	return store.Decode[T](rows)
}

func readRecording(path string) ([]float32, error) { return audio.ReadWAVFile(path, asr.MaxAudio) }

func optionalConfigFlag(command *cobra.Command) *string {
	return addConfigFlag(command, "", "a configuration `FILE` to take settings from")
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
