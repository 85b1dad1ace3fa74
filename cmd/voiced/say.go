package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"voiced/internal/control"
	"voiced/internal/dialog"
	"voiced/internal/handler"
)

func sayCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "say TEXT | --wav FILE",
		Short:   "Give text or audio to the running daemon as one turn, and print the reply",
		Example: "  voiced say 派一号无人机去化工厂\n  voiced say 确认",
	}
	path, asJSON := configFlag(command), jsonFlag(command)
	wav := command.Flags().String("wav", "", "a recording, in a WAV `FILE`, to give instead of text")
	command.RunE = func(command *cobra.Command, args []string) error {
		if (*wav == "") == (len(args) == 0) {
			return errors.New("give either TEXT or --wav FILE")
		}
		dataDir, err := daemonDir(*path)
		if err != nil {
			return err
		}
		var (
			client    = control.Client{DataDir: dataDir}
			reply     dialog.Reply
			recording []float32
		)
		if *wav == "" {
			reply, err = client.Type(command.Context(), strings.Join(args, " "))
		} else if recording, err = readRecording(*wav); err == nil {
			reply, err = client.Play(command.Context(), recording)
		}
		switch {
		case err != nil:
			return err
		case *asJSON:
			return printJSON(os.Stdout, reply)
		}
		_, err = fmt.Println(handler.Printable(reply.Reply))
		return err
	}
	return command
}
