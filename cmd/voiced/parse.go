package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"voiced/internal/grammar"
	"voiced/internal/textfile"
)

func parseCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "parse [TEXT...]",
		Short:   "Show how text is understood",
		Long:    "Show how each TEXT, or each line of standard input, is understood.\nIt needs no daemon, has no effect, and keeps no context.",
		Example: "  voiced parse --site site.yaml 派一号无人机去化工厂",
	}
	options := newOfflineOptions(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		ctx := command.Context()
		understander, engines, err := options.open(ctx, false)
		if err != nil {
			return err
		}
		defer engines.Close()
		parse := func(text string) error {
			meaning, err := understander.Text(ctx, text)
			return errors.Join(err, options.print(understander.Fallback(ctx, meaning)))
		}
		if len(args) == 0 {
			return eachLine(ctx, os.Stdin, parse)
		}
		for _, text := range args {
			if err := parse(text); err != nil {
				return err
			}
		}
		return nil
	}
	return command
}

// eachLine keeps only the start of a line that is too long to be read anyway. It returns at once when ctx ends.
func eachLine(ctx context.Context, in io.Reader, use func(string) error) error {
	finished := make(chan error, 1)
	go func() {
		reader := bufio.NewReaderSize(transform.NewReader(in, unicode.BOMOverride(transform.Nop)), 8*grammar.MaxChars)
		for {
			start, more, err := reader.ReadLine()
			line := textfile.Decode(start)
			for more && err == nil {
				_, more, _ = reader.ReadLine()
			}
			if err == nil {
				err = use(strings.TrimSuffix(line, "\r"))
			}
			if err != nil {
				finished <- err
				return
			}
		}
	}()
	select {
	case <-ctx.Done():
		return fmt.Errorf("interrupted: %w", ctx.Err())
	case err := <-finished:
		if errors.Is(err, io.EOF) {
			return nil
		}
		return err
	}
}
