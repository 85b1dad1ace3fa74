package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"text/tabwriter"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"voiced/internal/asr/whisper"
	"voiced/internal/bundle"
	"voiced/internal/models"
)

func modelsCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "models",
		Short: "Fetch, list, verify and carry the models",
		Long:  "Models are kept in $VOICED_MODELS, else the configuration's models_dir, else the user's cache folder.",
		Args:  cobra.NoArgs,
		RunE:  func(command *cobra.Command, _ []string) error { return command.Help() },
	}
	pull := &cobra.Command{
		Use:   "pull [MODEL...]",
		Short: "Fetch what is missing or damaged, and convert Whisper",
		Long:  "Fetch what is missing or damaged, and convert Whisper. An interrupted download resumes.\nHF_ENDPOINT names a mirror of huggingface.co.",
	}
	from := pull.Flags().String("from", "", "take the files from anywhere under `DIR`, and use no network")
	command.AddCommand(
		overModels(pull, func(ctx context.Context, folder models.Folder, m models.Model) (string, error) {
			return "ready", pullModel(ctx, folder, m, *from)
		}),
		overModels(&cobra.Command{Use: "verify [MODEL...]", Short: "Check every file against its SHA-256"}, verifyModel),
		listCommand(), exportCommand(), importCommand(),
	)
	return command
}

func modelFolder(configPath string) (models.Folder, error) {
	c, err := configOrDefault(configPath)
	if err != nil {
		return "", err
	}
	return models.Locate(c.ModelsDir)
}

// overModels makes a command that does something to each model named, or to all but the extra ones never fetched.
// An optional model that was not asked for by name and is merely absent does not fail it.
func overModels(command *cobra.Command, do func(context.Context, models.Folder, models.Model) (string, error)) *cobra.Command {
	configPath := optionalConfigFlag(command)
	for _, m := range models.Catalog() {
		command.ValidArgs = append(command.ValidArgs, m.Name)
	}
	command.RunE = func(command *cobra.Command, names []string) error {
		folder, err := modelFolder(*configPath)
		if err != nil {
			return err
		}
		if err := checkModelNames(names); err != nil {
			return err
		}
		var problems []error
		for _, m := range models.Catalog() {
			wanted := slices.Contains(names, m.Name) || len(names) == 0 && (!m.Extra || folder.Begun(m))
			if !wanted || command.Context().Err() != nil {
				continue
			}
			switch state, err := do(command.Context(), folder, m); {
			case err == nil:
				fmt.Printf("%s: %s\n", m.Name, state)
			case m.Without != "" && len(names) == 0 && !errors.Is(folder.Verify(m), models.ErrDamaged):
				fmt.Fprintf(os.Stderr, "%s: absent, so %s: %v\n", m.Name, m.Without, err)
			default:
				problems = append(problems, fmt.Errorf("%s: %w", m.Name, err))
			}
		}
		return errors.Join(append(problems, command.Context().Err())...)
	}
	return command
}

func checkModelNames(names []string) error {
	for _, name := range names {
		if !slices.ContainsFunc(models.Catalog(), func(m models.Model) bool { return m.Name == name }) {
			return fmt.Errorf("there is no model %q; see `voiced models list`", name)
		}
	}
	return nil
}

func pullModel(ctx context.Context, folder models.Folder, m models.Model, from string) (err error) {
	if from != "" {
		err = folder.CopyFrom(from, m)
	} else {
		err = folder.Download(ctx, m, progressBars(m))
	}
	if err == nil && models.IsWhisper(m.Name) {
		return whisper.Prepare(folder, m.Name)
	}
	return err
}

func progressBars(m models.Model) models.Progress {
	bars, interval := map[string]*progressbar.ProgressBar{}, 100*time.Millisecond
	if !isTerminal(os.Stderr) {
		interval = 5 * time.Second
	}
	return func(file models.File, done int64) {
		if bars[file.Name] == nil {
			bars[file.Name] = progressbar.NewOptions64(file.Size,
				progressbar.OptionSetDescription(m.Name+"/"+file.Name), progressbar.OptionSetWriter(os.Stderr),
				progressbar.OptionShowBytes(true), progressbar.OptionShowCount(), progressbar.OptionSetWidth(15), progressbar.OptionThrottle(interval),
				progressbar.OptionOnCompletion(func() { fmt.Fprintln(os.Stderr) }))
		}
		_ = bars[file.Name].Set64(done)
	}
}

func verifyModel(_ context.Context, folder models.Folder, m models.Model) (string, error) {
	return "intact", bundle.Verify(folder, m)
}

func listCommand() *cobra.Command {
	command := &cobra.Command{Use: "list", Short: "List the models, and which are present", Args: cobra.NoArgs}
	configPath := optionalConfigFlag(command)
	command.RunE = func(*cobra.Command, []string) error {
		folder, err := modelFolder(*configPath)
		if err != nil {
			return err
		}
		table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
		_, _ = fmt.Fprintf(table, "In %s:\nMODEL\tROLE\tSIZE\tLICENCE\tSTATE\n", folder)
		for _, m := range models.Catalog() {
			state := "missing"
			if folder.Present(m) {
				state = "present"
			}
			_, _ = fmt.Fprintf(table, "%s\t%s\t%.0f MB\t%s\t%s\n", m.Name, m.Role, float64(m.Size())/1e6, m.Licence, state)
		}
		return table.Flush()
	}
	return command
}
