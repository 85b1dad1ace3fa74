package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"
	"github.com/warthog618/go-gpiocdev"

	"voiced/audio/device"
	"voiced/internal/handler"
	"voiced/internal/listen"
)

func devicesCommand() *cobra.Command {
	command := &cobra.Command{Use: "devices", Short: "List microphones, speakers and keys", Args: cobra.NoArgs}
	press := command.Flags().Bool("press", false, "wait for the talk key to be pressed, and print its settings")
	command.RunE = func(command *cobra.Command, _ []string) error {
		var paths, keys []string
		for _, each := range listen.InputDevices() {
			paths, keys = append(paths, each.Path), append(keys, each.Path+"  ("+each.Name+")")
		}
		if *press {
			return printPressedKey(command.Context(), paths)
		}
		inputs, outputs, err := device.Names()
		if err != nil {
			fmt.Fprintln(os.Stderr, "voiced: warning:", err)
		}
		printDevices("Microphones (audio.input)", inputs)
		printDevices("Speakers (audio.output)", outputs)
		printDevices("Keys (listen.key_device; --press finds the one)", keys)
		printDevices("GPIO chips (listen.gpio.chip)", gpiocdev.Chips())
		return nil
	}
	return command
}

func printDevices(title string, names []string) {
	if fmt.Println(title + ":"); len(names) == 0 {
		names = []string{"none found"}
	}
	for _, name := range names {
		fmt.Println("  " + handler.Printable(name))
	}
}

func printPressedKey(ctx context.Context, paths []string) error {
	if len(paths) == 0 {
		return errors.New("no device with keys is plugged in")
	}
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	fmt.Fprintln(os.Stderr, "Press the talk key.")
	path, key, err := listen.AwaitPress(ctx, paths)
	if err != nil {
		return fmt.Errorf("no key was seen; reading keys needs root or the group input: %w", err)
	}
	_, err = fmt.Printf("listen:\n  key_device: %q\n  key: %s\n", path, key)
	return err
}
