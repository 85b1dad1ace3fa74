package main

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"voiced/audio/device"
	"voiced/internal/eval"
	"voiced/vad"
)

func recordCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "record DIR",
		Short: "Prompt an operator through a script, and save the recordings for eval",
		Long:  "Prompt an operator through a script, and save the recordings in DIR. Run it again to go on where it stopped.",
		Args:  cobra.ExactArgs(1),
	}
	options := newOfflineOptions(command)
	scriptPath := command.Flags().String("script", "", "a `FILE` of cases to read out (default one made from the site)")
	command.RunE = func(command *cobra.Command, args []string) error {
		c, s, err := options.load()
		if err != nil {
			return err
		}
		script := eval.Script(s)
		if *scriptPath != "" {
			if script, _, err = eval.Load(*scriptPath); err != nil {
				return err
			}
		}
		ctx, cancel := context.WithCancel(command.Context())
		defer cancel()
		recorder, ended := &eval.Recorder{In: os.Stdin, Out: os.Stdout, Dir: args[0]}, make(chan error, 2)
		go func() { ended <- recorder.Run(ctx, script) }()
		go func() {
			ended <- fmt.Errorf("microphone %s: %w", c.Audio.Input, device.Capture(ctx, c.Audio.Input, vad.FrameSamples, recorder.Frame))
		}()
		if err := <-ended; ctx.Err() == nil {
			return err
		}
		return nil
	}
	return command
}
