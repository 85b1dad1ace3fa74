package main

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"voiced/internal/config"
	"voiced/internal/fleet"
	"voiced/internal/geo"
	"voiced/internal/link"
	"voiced/internal/sim"
	"voiced/internal/site"
)

func simCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "sim",
		Short: "Simulate a site's JSON vehicles on their brokers",
		Long: "Simulate a site's JSON vehicles on their brokers. Never use a broker that real vehicles with the same ids use.\n\n" +
			"A fault is none, reject, silent, mute, failsafe, manual or battery=PERCENT.\n" +
			"To give one while it runs, publish it to voiced/v1/sim/ID/fault.",
		Example: "  voiced sim --config voiced.yaml --speed 10 --fault uav-2:reject",
		Args:    cobra.NoArgs,
	}
	flags := command.Flags()
	var (
		configPath = optionalConfigFlag(command)
		sitePath   = flags.String("site", "", "the site `FILE` (default that of the configuration, or site.yaml)")
		brokerURL  = flags.String("broker", "", "the broker's `URL` (default that of the configuration)")
		home       = flags.Float64Slice("home", nil, "`LAT,LON` of the first vehicle (default the site's first place)")
		speedUp    = flags.Float64("speed", 1, "how many times faster than life the vehicles move")
		faults     = flags.StringArray("fault", nil, "start a vehicle with a fault, as `ID:FAULT`")
	)
	command.RunE = func(command *cobra.Command, _ []string) error {
		c, err := config.Default(), error(nil)
		if *configPath != "" { // never the installed one unasked, whose vehicles are real
			c, err = config.Load(*configPath)
		}
		if err != nil {
			return err
		}
		c.MQTT.URL = cmp.Or(*brokerURL, c.MQTT.URL)
		brokers, brokerErr := c.VehicleBrokers()
		s, err := site.Load(cmp.Or(*sitePath, c.Site))
		if err := errors.Join(brokerErr, err); err != nil {
			return err
		}
		if err := brokers.Check(s); err != nil {
			return err
		}
		start, err := simHome(s, *home)
		if err != nil {
			return err
		}
		if !(*speedUp > 0 && *speedUp <= 1000) {
			return errors.New("--speed must be above 0 and at most 1000")
		}
		log := newLogger(slog.LevelInfo)
		connections := map[string]*link.Conn{}
		vehicles := sim.New(s, start, *speedUp, func(v site.Vehicle) fleet.Transport {
			if broker := brokers[v.Broker]; connections[v.Broker] == nil {
				broker.ClientID = "" // the daemon's own would disconnect it
				connections[v.Broker] = link.New(broker, log)
			}
			return connections[v.Broker]
		}, log)
		if len(connections) == 0 {
			return errors.New("the site has no vehicle with the json protocol, which is the only one simulated")
		}
		for _, text := range *faults {
			id, fault, _ := strings.Cut(text, ":")
			if err := vehicles.Inject(id, fault); err != nil {
				return fmt.Errorf("--fault %s: %w", text, err)
			}
		}
		var running sync.WaitGroup
		defer running.Wait()
		for _, connection := range connections {
			running.Go(func() { connection.Run(command.Context()) })
		}
		vehicles.Run(command.Context())
		return nil
	}
	return command
}

func simHome(s *site.Site, given []float64) (geo.Point, error) {
	switch {
	case len(given) == 0 && len(s.Places) > 0:
		return s.Places[0].Point, nil
	case len(given) == 2 && (geo.Point{Lat: given[0], Lon: given[1]}).Valid():
		return geo.Point{Lat: given[0], Lon: given[1]}, nil
	}
	return geo.Point{}, errors.New("give a valid position with --home LAT,LON")
}
