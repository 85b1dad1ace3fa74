package daemon

import (
	"cmp"
	"context"

	"voiced/audio/device"
	"voiced/internal/config"
	"voiced/internal/dialog"
	"voiced/internal/handler"
	"voiced/internal/phrase"
	"voiced/internal/speak"
	"voiced/internal/tts"
	"voiced/internal/tts/espeak"
	"voiced/internal/tts/kokoro"
	"voiced/store"
)

const kokoroSpeaker = "zf_xiaoxiao"

// startSpeaking returns nil when replies are only to be printed.
func (d *Daemon) startSpeaking() dialog.Speaker {
	if d.config.Audio.Output == config.None {
		return nil
	}
	options := speak.VoiceOptions{
		Name: kokoro.Revision + "/" + kokoroSpeaker, Cache: d.openCache(), Log: d.log,
		Open: func() (tts.Engine, error) { return kokoro.Open(d.models, kokoroSpeaker, d.config.Threads) },
	}
	if standIn, err := espeak.Find(); err == nil {
		options.StandIn = standIn
	}
	d.voice = speak.NewVoice(options)
	d.run(d.voice.Run)

	player := device.NewPlayer(d.config.Audio.Output, tts.Rate)
	speaker := speak.NewSpeaker(d.voice, player, d.log)
	d.run(func(ctx context.Context) {
		defer player.Close()
		if err := player.Open(); err != nil {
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

// openCache returns nil if there can be none on the disk.
func (d *Daemon) openCache() speak.Cache {
	cache, err := store.OpenCache(cmp.Or(d.config.CacheDir, d.config.DataDir))
	if err != nil {
		d.log.Warn("phrases will not be kept between runs", "error", err)
		return nil
	}
	d.closers = append(d.closers, func() { _ = cache.Close() })
	return cache
}
