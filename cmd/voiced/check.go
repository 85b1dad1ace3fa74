package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"voiced/internal/answer/handbook"
	"voiced/internal/site"
	"voiced/internal/understand"
)

func checkCommand() *cobra.Command {
	command := &cobra.Command{Use: "check", Short: "Validate the configuration and its site, and list every error", Args: cobra.NoArgs}
	path, asJSON := configFlag(command), jsonFlag(command)
	command.RunE = func(*cobra.Command, []string) error {
		c, s, err := loadAll(*path)
		if c != nil && c.Handbook != "" {
			_, problems := handbook.Open(c.Handbook)
			for _, problem := range problems {
				fmt.Fprintln(os.Stderr, "voiced: warning: skipped part of the handbook:", problem)
			}
		}
		if c != nil {
			err = errors.Join(err, c.Console.CheckTiles())
		}
		if s != nil {
			_, phrasesErr := newUnderstander(s, understand.NewEngines())
			err = errors.Join(err, phrasesErr)
		}
		switch {
		case err != nil:
			return err
		case *asJSON:
			return printJSON(os.Stdout, describeSite(s))
		}
		_, err = fmt.Printf("%s is valid. Vehicles: %d, places: %d, zones: %d.\n", *path, len(s.Vehicles), len(s.Places), len(s.Zones))
		return err
	}
	return command
}

func describeSite(s *site.Site) map[string][]map[string]any {
	description := map[string][]map[string]any{"places": {}, "zones": {}, "vehicles": {}}
	for _, p := range s.Places {
		description["places"] = append(description["places"], map[string]any{"name": p.Name, "lat": p.Lat, "lon": p.Lon})
	}
	for _, z := range s.Zones {
		description["zones"] = append(description["zones"], map[string]any{"name": z.Name, "kind": z.Kind})
	}
	for _, v := range s.Vehicles {
		description["vehicles"] = append(description["vehicles"], map[string]any{"id": v.ID})
	}
	return description
}
