// Package daemon wires voiced's parts together. It decides nothing.
package daemon

import (
	"context"
	"io"
	"log/slog"
	"slices"
	"sync"

	"voiced/commander"
	"voiced/internal/config"
	"voiced/internal/control"
	"voiced/internal/dialog"
	"voiced/internal/event"
	"voiced/internal/fleet/jsonproto"
	"voiced/internal/handler"
	"voiced/internal/link"
	"voiced/internal/listen"
	"voiced/internal/models"
	"voiced/internal/phrase"
	"voiced/internal/site"
	"voiced/internal/speak"
	"voiced/internal/understand"
	"voiced/store"
)

// Daemon is voiced, running.
type Daemon struct {
	Dialog *dialog.Dialog
	Bus    *event.Bus

	config    *config.Config
	log       *slog.Logger
	models    models.Folder
	engines   *understand.Engines
	news      *dialog.News
	commander *commander.Commander
	voice     *speak.Voice
	listener  *listen.Listener

	ctx     context.Context
	running sync.WaitGroup
	// closers run in reverse, once everything running has stopped.
	closers []func()
	stop    context.CancelFunc
}

// Start returns once the daemon takes commands. A missing model, microphone, speaker or broker is only a warning.
// The conversation is printed to transcript, unless that is nil.
func Start(ctx context.Context, c *config.Config, s *site.Site, transcript io.Writer, log *slog.Logger) (*Daemon, error) {
	d := &Daemon{Bus: event.NewBus(log), config: c, log: log, engines: understand.NewEngines(), news: dialog.NewNews(log)}
	d.ctx, d.stop = context.WithCancel(ctx)
	if transcript != nil {
		d.Bus.Subscribe(d.ctx, "transcript", 0, handler.Transcript(transcript))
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
	if err := d.startCommander(s, journal); err != nil {
		return err
	}
	d.loadEngines()
	understander, err := d.understander(s)
	if err != nil {
		return err
	}
	d.Dialog, err = dialog.New(dialog.Options{
		Understander: understander, Commander: d.commander, News: d.news, Speaker: d.startSpeaking(s),
		Bus: d.Bus, Capacity: d.config.Aggregator.Capacity, Log: d.log,
	})
	if err != nil {
		return err
	}
	d.run(d.Dialog.Run)
	d.startListening()
	server, err := control.Listen(d.config.DataDir, d.Dialog, journal)
	if err != nil {
		return err
	}
	d.run(server.Run)
	if d.config.LLM.URL != "" {
		d.log.Warn("llm.url is set, but this version uses no LLM")
	}
	return nil
}

func (d *Daemon) run(work func(context.Context)) { d.running.Go(func() { work(d.ctx) }) }

func (d *Daemon) startCommander(s *site.Site, journal *store.Journal) error {
	broker, err := d.config.MQTT.Broker()
	if err != nil {
		return err
	}
	connection := link.NewMQTT(broker, d.log)
	adapter := jsonproto.New(connection, d.log)
	d.commander, err = commander.New(commander.Options{
		Site: s, Enabled: d.config.RobotCommandEnabled, ConfirmTimeout: d.config.Confirm.Timeout,
		Journal: journal, Link: adapter, Report: d.news.Report, Log: d.log,
	})
	if err != nil {
		return err
	}
	d.closers = append(d.closers, d.commander.Close)
	adapter.Listen(d.commander)
	health := d.watch(phrase.LinkLost, phrase.LinkBack)
	connection.OnChange = func(connected bool) {
		health.set(connected)
		d.commander.LinkChanged()
	}
	d.run(connection.Run)
	return nil
}

func (d *Daemon) loadEngines() {
	var loading sync.WaitGroup
	defer loading.Wait()
	loading.Go(func() {
		if err := d.engines.LoadRouter(d.ctx, d.models, d.config.Router); err != nil {
			d.log.Warn("no bge router: running on the grammar alone", "error", err)
		}
	})
	if err := d.engines.LoadRecognisers(d.models, d.config.Threads, d.config.Recognisers()...); err != nil {
		d.log.Error("a recogniser is missing", "typed_text_only", !d.engines.Hears(), "error", err)
	}
}

func (d *Daemon) understander(s *site.Site) (*understand.Understander, error) {
	understander, err := understand.New(s, d.engines)
	if err == nil {
		for _, warning := range understander.Warnings() {
			d.log.Warn(warning)
		}
	}
	return understander, err
}

// Reload reads the site again. On any error the old site stays.
func (d *Daemon) Reload() {
	if err := d.reload(); err != nil {
		d.log.Error("kept the old site", "error", err)
		d.news.Notice(phrase.ReloadFailed)
		return
	}
	d.log.Info("reloaded the site")
	d.news.Notice(phrase.Reloaded)
}

func (d *Daemon) reload() error {
	s, err := site.Load(d.config.Site)
	if err != nil {
		return err
	}
	understander, err := d.understander(s)
	if err != nil {
		return err
	}
	if err := d.Dialog.Reload(understander); err != nil {
		return err
	}
	if d.voice != nil {
		d.voice.Stock(phrase.Wording{Site: s}.Stock())
	}
	return nil
}

// Close stops everything, and closes the journal last.
func (d *Daemon) Close() {
	d.stop()
	d.running.Wait()
	for _, closer := range slices.Backward(d.closers) {
		closer()
	}
}
