package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"voiced/internal/bundle"
	"voiced/internal/config"
	"voiced/internal/models"
	"voiced/internal/phrase"
	"voiced/internal/site"
	"voiced/internal/site/sample"
	"voiced/internal/speak"
	"voiced/internal/tts"
	"voiced/internal/tts/kokoro"
	"voiced/store"
)

func exportCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "export FILE [MODEL...]",
		Short: "Write the models and the phrase cache as one file, for a box with no network",
		Long: "Write the named models, or all that are present, with the phrases of the configuration's site or else of the sample.\n" +
			"Phrases that are not yet cached are made now, which takes some minutes.",
		Args: cobra.MinimumNArgs(1),
	}
	configPath := optionalConfigFlag(command)
	limit := command.Flags().Int("phrases", -1, "take only the `N` most needed phrases (default all)")
	command.Flags().Lookup("phrases").DefValue = "0"
	command.RunE = func(command *cobra.Command, args []string) error {
		c, err := configOrDefault(*configPath)
		if err != nil {
			return err
		}
		folder, err := models.Locate(c.ModelsDir)
		if err := errors.Join(err, checkModelNames(args[1:])); err != nil {
			return err
		}
		chosen := slices.DeleteFunc(models.Catalog(), func(m models.Model) bool {
			return len(args) > 1 && !slices.Contains(args[1:], m.Name) || len(args) == 1 && !folder.Begun(m) && (m.Extra || m.Without != "")
		})
		for _, m := range chosen {
			err = errors.Join(err, bundle.Verify(folder, m))
		}
		scratch, scratchErr := os.MkdirTemp("", "voiced-export")
		defer func() { _ = os.RemoveAll(scratch) }()
		if err = errors.Join(err, scratchErr); err != nil {
			return err
		}
		phrases := ""
		if *limit != 0 {
			phrases, err = scratch, fillPhrases(command.Context(), c, folder, scratch, *limit)
		}
		if err == nil {
			err = bundle.Export(command.Context(), args[0], folder, chosen, phrases)
		}
		if err == nil {
			fmt.Printf("Wrote %s. On the box: voiced models import FILE\n", args[0])
		}
		return err
	}
	return command
}

// fillPhrases makes a new cache, which unlike the box's own holds nothing that was said during an incident.
func fillPhrases(ctx context.Context, c *config.Config, folder models.Folder, dir string, limit int) (err error) {
	sitePath := c.Site
	if _, err := os.Stat(sitePath); err != nil {
		if sitePath, err = sample.Write(dir); err != nil {
			return err
		}
	}
	s, err := site.Load(sitePath)
	if err != nil {
		return err
	}
	cache, err := store.OpenCache(dir)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, cache.Close()) }()
	options := speak.VoiceOptions{Name: kokoro.VoiceName, Cache: cache, Open: func() (tts.Engine, error) { return kokoro.Open(folder, kokoro.BoxSpeaker, c.Threads) }}
	for _, source := range []string{cmp.Or(c.CacheDir, c.DataDir), folder.Phrases()} {
		if seed, err := store.ReadCache(source); err == nil && options.Seed == nil {
			defer func() { _ = seed.Close() }()
			options.Seed = seed
		} else if errors.Is(err, store.ErrLocked) {
			fmt.Fprintln(os.Stderr, "voiced: warning: the daemon is using its phrases; stop it to save making them again")
		}
	}
	texts := phrase.Wording{Site: s}.Stock()
	if limit > 0 {
		texts = texts[:min(len(texts), limit)]
	}
	bar := progressbar.NewOptions(len(texts), progressbar.OptionSetDescription("phrases"), progressbar.OptionSetWriter(os.Stderr), progressbar.OptionShowCount(),
		progressbar.OptionThrottle(time.Second), progressbar.OptionOnCompletion(func() { fmt.Fprintln(os.Stderr) }))
	return speak.NewVoice(options).Fill(ctx, texts, func() { _ = bar.Add(1) })
}

func importCommand() *cobra.Command {
	command := &cobra.Command{Use: "import FILE", Short: "Take the models and phrases of an exported file, once all of it is checked", Args: cobra.ExactArgs(1)}
	configPath := optionalConfigFlag(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		folder, err := modelFolder(*configPath)
		if err != nil {
			return err
		}
		brought, err := bundle.Import(command.Context(), args[0], folder)
		if err == nil {
			fmt.Printf("Imported %s into %s. A running daemon needs a restart to use them.\n", strings.Join(brought, ", "), folder)
		}
		return err
	}
	return command
}
