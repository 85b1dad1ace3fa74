package main

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"voiced/internal/intent"
)

func hearCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "hear WAV...",
		Short: "Show how recordings are understood",
		Long:  "Show how each recording is understood, as one press of the talk key.\nIt needs no daemon, has no effect, and keeps no context.",
		Args:  cobra.MinimumNArgs(1),
	}
	options := newOfflineOptions(command)
	command.RunE = func(command *cobra.Command, paths []string) error {
		understander, engines, err := options.open(command.Context(), true)
		if err != nil {
			return err
		}
		defer engines.Close()
		var problems []error
		for _, path := range paths {
			recording, err := readRecording(path)
			if err != nil {
				if problems = append(problems, err); *options.asJSON { // keeps one line for each file
					problems = append(problems, printJSON(os.Stdout, struct {
						intent.Meaning
						Error string `json:"error"`
					}{intent.Meaning{Route: intent.RouteNone, By: intent.ByNone, Outcome: intent.OutcomeNone, Millis: map[string]float64{"total": 0}}, err.Error()}))
				}
				continue
			}
			meaning, err := understander.Recording(command.Context(), recording)
			if err == nil {
				err = options.print(understander.Fallback(command.Context(), meaning))
			}
			if err != nil {
				return errors.Join(append(problems, err)...)
			}
		}
		return errors.Join(problems...)
	}
	return command
}
