package dji

import (
	"time"

	"voiced/internal/fleet"
	"voiced/internal/fleet/drive"
)

const (
	drcLife       = 3 * time.Second
	drcRetry      = 10 * time.Second
	drcOpenWithin = 10 * time.Second
)

// drc is the gateway's second connection, which the stop, the landing and an RC's camera need.
type drc struct {
	password string
	// wanted is set from voiced's first command of a flight. Entering sooner could take the link from another platform.
	wanted           bool
	heardAt, askedAt time.Time
	seq              int
	// calls has the last of each method.
	calls map[string]*call
}

func (l drc) open() bool { return time.Since(l.heardAt) < drcLife }

func (d *driver) sendDRC(method string, data object) (*call, error) {
	d.drc.seq++
	// A reply need not carry the sequence number, so a repeat shares the call that still waits.
	if earlier := d.drc.calls[method]; earlier == nil || earlier.answered() {
		d.drc.calls[method] = &call{method: method}
	}
	return d.drc.calls[method], d.PublishJSON(d.topic("drc/down"), object{"method": method, "seq": d.drc.seq, "data": data})
}

func (d *driver) hearDRC(m message) error {
	d.drc.heardAt = time.Now()
	if c := d.drc.calls[m.Method]; c != nil && !c.answered() && m.Method != "heart_beat" {
		return c.take(m.Data)
	}
	return nil
}

func (d *driver) requestDRC() (*call, error) {
	settings := d.Vehicle.DRC
	d.drc.askedAt = time.Now()
	return d.service("drc_mode_enter", object{"osd_frequency": 1, "hsi_frequency": 1, "mqtt_broker": object{
		"address": settings.Address, "client_id": "drc-" + d.Vehicle.GatewaySN, "username": settings.Username, "password": d.drc.password,
		"expire_time": time.Now().Add(24 * time.Hour).Unix(), "enable_tls": settings.TLS,
	}})
}

func (d *driver) beat() { _, _ = d.sendDRC("heart_beat", object{"timestamp": time.Now().UnixMilli()}) }

// keepDRC has the link open before a hold needs it. Without heartbeats the gateway closes it by itself.
func (d *driver) keepDRC() {
	if d.Is(fleet.Ground) && !d.Busy() || d.Is(fleet.Manual) {
		d.drc.wanted = false
	}
	if !d.drc.wanted || d.Vehicle.DRC.Address == "" {
		return
	}
	if !d.drc.open() && time.Since(d.drc.askedAt) > drcRetry {
		_, _ = d.requestDRC() // asked again if lost
	}
	d.beat()
}

func (d *driver) enterDRC(e *drive.Errand) error {
	if d.drc.wanted = true; d.drc.open() {
		return nil
	}
	if err := ask(e, d.requestDRC, nil); err != nil {
		return err
	}
	d.beat()
	if err := e.AwaitFor(drcOpenWithin, func() bool { return d.drc.open() }); err != nil || d.drc.open() {
		return err
	}
	return drive.Refusal("远程控制链路连不上")
}
