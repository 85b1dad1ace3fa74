// Package demo runs voiced with an embedded broker, simulated vehicles and a sample site.
package demo

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"sync"

	"voiced/internal/broker"
	"voiced/internal/config"
	"voiced/internal/fleet"
	"voiced/internal/link"
	"voiced/internal/sim"
	"voiced/internal/site"
	"voiced/internal/site/sample"
)

// SpeedUp is how much faster than life the demo's vehicles move.
const SpeedUp = 20

// Stage is everything that the demo's daemon needs around it.
type Stage struct {
	// ConfigPath lets `voiced say` and `voiced log` reach the demo.
	ConfigPath string
	Config     *config.Config
	Site       *site.Site

	dir        string
	stopBroker func()
	stop       context.CancelFunc
	running    sync.WaitGroup
}

// NewStage starts a broker on a free loopback port, and the simulator. Without sound, replies are only printed.
func NewStage(ctx context.Context, sound bool, log *slog.Logger) (*Stage, error) {
	dir, err := os.MkdirTemp("", "voiced-demo-")
	if err != nil {
		return nil, err
	}
	s := &Stage{dir: dir, ConfigPath: filepath.Join(dir, "voiced.yaml"), stopBroker: func() {}}
	ctx, s.stop = context.WithCancel(ctx)
	if err := s.start(ctx, sound, log); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Stage) start(ctx context.Context, sound bool, log *slog.Logger) error {
	address, stopBroker, err := broker.Start("127.0.0.1:0", "", "")
	if err != nil {
		return err
	}
	s.stopBroker = stopBroker
	settings := "mqtt: {url: \"tcp://" + address + "\"}\n"
	settings += "handbook: handbook\nconsole: {listen: \"127.0.0.1:0\"}\n"
	if !sound {
		settings += "audio: {input: none, output: none}\n"
	}
	sitePath, err := sample.Write(s.dir)
	if err := errors.Join(err, os.WriteFile(s.ConfigPath, []byte(settings), 0o600)); err != nil {
		return err
	}
	if s.Config, err = config.Load(s.ConfigPath); err != nil {
		return err
	}
	if cache, err := os.UserCacheDir(); err == nil {
		s.Config.CacheDir = filepath.Join(cache, "voiced", "demo") // so that the next demo speaks at once
	}
	if s.Site, err = site.Load(sitePath); err != nil {
		return err
	}
	usual, err := s.Config.MQTT.Broker()
	if err != nil {
		return err
	}
	connection := link.New(usual, log)
	vehicles := sim.New(s.Site, s.Site.Places[0].Point, SpeedUp, func(site.Vehicle) fleet.Transport { return connection }, log)
	s.running.Go(func() { connection.Run(ctx) })
	s.running.Go(func() { vehicles.Run(ctx) })
	return nil
}

// Close stops the broker and the simulator, and removes the demo's files.
func (s *Stage) Close() {
	s.stop()
	s.running.Wait()
	s.stopBroker()
	_ = os.RemoveAll(s.dir)
}
