package daemon

import (
	"cmp"
	"context"
	"errors"
	"io/fs"

	"voiced/audio/device"
	"voiced/internal/config"
	"voiced/internal/dialog"
	"voiced/internal/handler"
	"voiced/internal/health"
	"voiced/internal/phrase"
	"voiced/internal/speak"
	"voiced/internal/tts"
	"voiced/internal/tts/espeak"
	"voiced/internal/tts/kokoro"
	"voiced/store"
)

// startSpeaking returns nil when replies are only to be printed.
func (d *Daemon) startSpeaking() dialog.Speaker {
	if d.config.Audio.Output == config.None {
		return nil
	}
	options := speak.VoiceOptions{
		Name: kokoro.VoiceName, Log: d.log,
		Open: func() (tts.Engine, error) { return kokoro.Open(d.models, kokoro.BoxSpeaker, d.config.Threads) },
	}
	options.Cache, options.Seed = d.openCaches()
	if standIn, err := espeak.Find(); err == nil {
		options.StandIn = standIn
	}
	d.voice = speak.NewVoice(options)
	d.run(d.voice.Run)

	player := watchedPlayer{device.NewPlayer(d.config.Audio.Output, tts.Rate), func(err error) {
		d.devices.Store(attached{health.Speaker, d.config.Audio.Output}, err == nil)
	}}
	speaker := speak.NewSpeaker(d.voice, player, d.log)
	d.run(func(ctx context.Context) {
		defer player.Close()
		err := player.Open()
		if player.note(err); err != nil {
			d.log.Warn("no speaker: a spoken command cannot be confirmed until there is one", "device", d.config.Audio.Output, "error", err)
		}
		speaker.Run(ctx)
	})
	if reply := d.config.Handlers.VoiceReply; reply.Enabled {
		d.subscribe("voice_reply", reply.Priority, handler.VoiceReply(reply.MaxChars, func(line phrase.Line) {
			speaker.Say(speak.Speech{Line: line, Priority: speak.Chat})
		}))
	}
	return speaker
}

// watchedPlayer knows how the speaker was when it last spoke.
type watchedPlayer struct {
	*device.Player
	note func(error)
}

func (p watchedPlayer) Play(ctx context.Context, samples []float32) error {
	err := p.Player.Play(ctx, samples)
	if ctx.Err() == nil {
		p.note(err)
	}
	return err
}

// openCaches gives the box's own phrases, and those that came with the models. Either may be nil.
func (d *Daemon) openCaches() (own, seed speak.Cache) {
	if cache, err := store.OpenCache(cmp.Or(d.config.CacheDir, d.config.DataDir)); err != nil {
		d.log.Warn("phrases will not be kept between runs", "error", err)
	} else {
		own, d.closers = cache, append(d.closers, func() { _ = cache.Close() })
	}
	if cache, err := store.ReadCache(d.models.Phrases()); err == nil {
		seed, d.closers = cache, append(d.closers, func() { _ = cache.Close() })
	} else if !errors.Is(err, fs.ErrNotExist) {
		d.log.Warn("the phrases that came with the models will be made again", "error", err)
	}
	return own, seed
}
