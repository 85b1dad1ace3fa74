package daemon

import (
	"context"
	"path/filepath"
	"time"

	"voiced/internal/config"
	"voiced/internal/handler"
	"voiced/internal/link"
	"voiced/internal/outbox"
	"voiced/store"
)

// startHandlers starts those that keep something. The voice reply starts with the speaker.
func (d *Daemon) startHandlers() error {
	settings := d.config.Handlers
	d.subscribe("log", 0, handler.Log(d.log))
	d.subscribe("metrics", 0, d.metrics.Count)
	if audio := settings.Audio; audio.Enabled {
		dir, maxBytes := filepath.Join(d.config.DataDir, "audio"), int64(audio.MaxMB)<<20
		d.subscribe("audio", audio.Priority, handler.Audio(dir, audio.Retention, maxBytes))
		d.every(time.Hour, func() { _ = handler.TrimAudio(dir, audio.Retention, maxBytes) }) // the handler logs the same fault
	}
	if d.incident == nil {
		return nil
	}
	d.subscribe("alarm_log", 0, handler.AlarmLog(d.incident))
	if memory := settings.Memory; memory.Enabled {
		d.subscribe("memory", memory.Priority, handler.Memory(d.incident, memory.Retention))
	}
	if analytics := settings.Analytics; analytics.Enabled {
		d.subscribe("analytics", analytics.Priority, handler.Analytics(d.incident))
	}
	if settings.Notification.Enabled {
		return d.startNotification(settings.Notification)
	}
	return nil
}

func (d *Daemon) startNotification(n config.Notification) error {
	var outboxes []func(any) error
	log := d.log.With("handler", "notification")
	open := func(table store.Table, send func(context.Context, []byte) error) {
		box := outbox.New(d.incident, table, n.Outbox, send, log)
		d.run(box.Run)
		outboxes = append(outboxes, box.Put)
	}
	if topic := n.BoxTopic(); topic != config.None {
		broker, err := n.Broker(d.config.MQTT)
		if err != nil {
			return err
		}
		// With a connection of its own, no backlog of notices can stand in front of a hold.
		connection := link.NewDistantMQTT(broker, log)
		d.run(connection.Run)
		open(store.MQTTOutbox, func(ctx context.Context, payload []byte) error { return connection.Deliver(ctx, topic, payload) })
	}
	if n.Webhook != "" {
		token, err := n.Token()
		if err != nil {
			return err
		}
		open(store.WebhookOutbox, outbox.Webhook(n.Webhook, token))
	}
	d.subscribe("notification", n.Priority, handler.Notification(n.Box, n.Types, outboxes...))
	return nil
}
