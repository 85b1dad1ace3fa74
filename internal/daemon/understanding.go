package daemon

import (
	"context"
	"sync"

	"voiced/internal/answer/handbook"
	"voiced/internal/llm"
	"voiced/internal/phrase"
	"voiced/internal/understand"
)

func (d *Daemon) loadEngines() error {
	if d.config.LLM.URL != "" {
		endpoint, err := d.config.LLM.Endpoint()
		if err != nil {
			return err
		}
		d.engines.LLM = llm.New(endpoint, d.log)
		d.run(d.engines.LLM.Run)
	}
	var loading sync.WaitGroup
	defer loading.Wait()
	loading.Go(func() {
		if err := d.engines.LoadRouter(d.ctx, d.models, d.config.Router); err != nil {
			d.log.Warn("no bge router: running on the grammar alone", "error", err)
		}
	})
	loadMore := d.engines.LoadRecognisers(d.models, d.config.Threads, d.config.Recognisers()...)
	if !d.engines.Hears() {
		d.log.Error("no recogniser: only typed text is understood", "error", loadMore())
		return nil
	}
	loading.Wait()
	// A second opinion is not worth keeping the operator waiting for.
	d.run(func(context.Context) {
		if err := loadMore(); err != nil {
			d.log.Warn("only one recogniser: noisy speech will be asked for again more often", "error", err)
		} else {
			d.log.Info("every recogniser is loaded")
		}
	})
	return nil
}

// siteChanged follows each reload and each change by voice.
func (d *Daemon) siteChanged(u *understand.Understander) {
	for _, warning := range u.Warnings() {
		d.log.Warn(warning)
	}
	if d.voice != nil {
		d.voice.Stock(phrase.Wording{Site: u.Site}.Stock())
	}
}

// loadHandbook has it searchable by keyword when it returns, and by meaning a little later.
func (d *Daemon) loadHandbook() {
	if d.config.Handbook == "" {
		return
	}
	book, problems := handbook.Open(d.config.Handbook)
	for _, problem := range problems {
		d.log.Warn("skipped part of the handbook", "error", problem)
	}
	d.Dialog.SetHandbook(book)
	embedder := d.engines.Embedder()
	if embedder == nil {
		return
	}
	ctx, cancel := context.WithCancel(d.ctx)
	if earlier := d.embedding.Swap(&cancel); earlier != nil {
		(*earlier)()
	}
	d.run(func(context.Context) {
		defer cancel()
		passages, rules := book.Size()
		if err := book.Embed(ctx, embedder); err == nil {
			d.log.Info("indexed the handbook", "passages", passages, "rules", rules)
		} else if ctx.Err() == nil {
			d.log.Warn("the handbook is searched by keyword alone", "error", err)
		}
	})
}
