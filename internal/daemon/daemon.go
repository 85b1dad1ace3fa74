// Package daemon wires voiced's parts together. It decides nothing.
package daemon

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"voiced/commander"
	"voiced/internal/alarm"
	"voiced/internal/answer"
	"voiced/internal/broker"
	"voiced/internal/config"
	"voiced/internal/console"
	"voiced/internal/dialog"
	"voiced/internal/event"
	"voiced/internal/fleet/mixed"
	"voiced/internal/handler"
	"voiced/internal/health"
	"voiced/internal/listen"
	"voiced/internal/metrics"
	"voiced/internal/models"
	"voiced/internal/plan"
	"voiced/internal/site"
	"voiced/internal/speak"
	"voiced/internal/understand"
	"voiced/store"
)

const drainLimit = time.Second

// Daemon is voiced, running.
type Daemon struct {
	Dialog *dialog.Dialog
	Bus    *event.Bus

	config  *config.Config
	log     *slog.Logger
	models  models.Folder
	engines *understand.Engines
	news    *dialog.News
	alarms  *alarm.Watcher
	// incident is nil if its file could not be opened.
	incident *incident
	// embedding stops the indexing of the handbook.
	embedding atomic.Pointer[context.CancelFunc]
	commander *commander.Commander
	brokers   mixed.Brokers
	fleet     *mixed.Fleet
	voice     *speak.Voice
	listener  *listen.Listener
	meter     listen.Meter
	console   atomic.Pointer[console.Console]
	metrics   *metrics.Metrics
	pulse     health.Pulse
	// devices says of each attached one whether it works.
	devices sync.Map

	ctx     context.Context
	running sync.WaitGroup
	// closers run in reverse, once everything running has stopped.
	closers []func()
	stop    context.CancelFunc
	// handling outlasts ctx, so that the handlers get the last events.
	handling     context.Context
	stopHandling context.CancelFunc
}

// Start returns once the daemon takes commands. A missing model, microphone, speaker or broker is only a warning.
// The conversation is printed to transcript, unless that is nil.
func Start(ctx context.Context, c *config.Config, s *site.Site, transcript io.Writer, log *slog.Logger) (*Daemon, error) {
	d := &Daemon{Bus: event.NewBus(log), config: c, log: log, engines: understand.NewEngines(), news: dialog.NewNews(log), metrics: metrics.New()}
	d.ctx, d.stop = context.WithCancel(ctx)
	d.handling, d.stopHandling = context.WithCancel(context.WithoutCancel(ctx))
	d.alarms = alarm.NewWatcher(d.news.Alarm)
	if transcript != nil {
		d.subscribe("transcript", 0, handler.Transcript(transcript))
	}
	if err := d.start(s); err != nil {
		d.Close()
		return nil, err
	}
	return d, nil
}

func (d *Daemon) start(s *site.Site) (err error) {
	if d.models, err = models.Locate(d.config.ModelsDir); err != nil {
		return err
	}
	journal, err := store.OpenJournal(d.config.DataDir)
	if err != nil {
		return err
	}
	d.closers = append(d.closers, func() { _ = journal.Close() }, d.engines.Close)
	if s, err = withChanges(s, journal); err != nil {
		return err
	}
	records := d.openIncident()
	if err := errors.Join(d.startHandlers(), d.startCommander(s, journal), d.loadEngines()); err != nil {
		return err
	}
	understander, err := understand.New(s, d.engines)
	if err != nil {
		return err
	}
	d.Dialog, err = dialog.New(dialog.Options{
		Understander: understander, Commander: d.commander, News: d.news, Speaker: d.startSpeaking(),
		Answerer: answer.Answerer{Fleet: d.commander, Alarms: d.alarms, Ledger: records}, Journal: journal, LLM: d.engines.LLM, SiteChanged: d.siteChanged,
		Screens: d.screens, Bus: d.Bus, Capacity: d.config.Aggregator.Capacity, Log: d.log,
	})
	if err != nil {
		return err
	}
	d.siteChanged(understander)
	d.loadHandbook()
	beat := d.pulse.Watch("dialog")
	d.run(func(ctx context.Context) { d.Dialog.Run(ctx, beat) })
	d.startWatching()
	d.startListening()
	d.startTidying()
	d.startConsole(journal, records)
	return d.startControl(journal)
}

func (d *Daemon) run(work func(context.Context)) { d.running.Go(func() { work(d.ctx) }) }

func (d *Daemon) subscribe(name string, priority int, handle event.Handler) {
	d.metrics.Drops("handler_"+name, d.Bus.Subscribe(d.handling, name, priority, handle).Lost)
}

func (d *Daemon) startCommander(s *site.Site, journal *store.Journal) error {
	var err error
	if d.brokers, err = d.config.VehicleBrokers(); err != nil {
		return err
	}
	if err := d.brokers.Check(s); err != nil {
		return err
	}
	if address, login := d.config.ServeMQTT, d.brokers[""]; address != "" {
		if _, stop, err := broker.Start(address, login.Username, login.Password); err != nil {
			d.log.Error("cannot serve MQTT; is another broker running?", "error", err)
		} else {
			d.closers = append(d.closers, stop)
		}
	}
	d.fleet = mixed.New(d.brokers, d.log)
	d.commander, err = commander.New(commander.Options{
		Site: s, Enabled: d.config.RobotCommandEnabled, ConfirmTimeout: d.config.Confirm.Timeout,
		Journal: journal, Link: d.fleet, Log: d.log, Beat: d.pulse.Watch("commander"),
		Report: func(r plan.Report) {
			d.alarms.Reported(r, time.Now())
			d.news.Report(r)
		},
	})
	if err != nil {
		return err
	}
	d.closers = append(d.closers, d.commander.Close, d.fleet.Close)
	d.fleet.Listener, d.fleet.OnChange = d.commander, func(anyCut bool) {
		d.alarms.Set(alarm.Link, anyCut, time.Now())
		d.commander.LinkChanged()
	}
	d.fleet.Serve(s.Vehicles)
	return nil
}

// Close stops everything, and closes the journal last.
func (d *Daemon) Close() {
	d.stop()
	d.running.Wait()
	d.Bus.Drain(drainLimit)
	d.stopHandling()
	for _, closer := range slices.Backward(d.closers) {
		closer()
	}
}

func (d *Daemon) every(interval time.Duration, work func()) {
	d.run(func(ctx context.Context) {
		ticker := time.NewTicker(interval)
		defer ticker.Stop()
		for ctx.Err() == nil {
			work()
			select {
			case <-ticker.C:
			case <-ctx.Done():
			}
		}
	})
}
