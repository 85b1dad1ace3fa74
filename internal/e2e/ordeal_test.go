package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"voiced/internal/control"
	"voiced/internal/fleet"
	"voiced/internal/fleet/jsonproto"
	"voiced/internal/ledger"
	"voiced/internal/link"
	"voiced/internal/sim"
	"voiced/internal/site"
	"voiced/internal/testenv"
	"voiced/store"
)

// ordeal is a real daemon and broker, with vehicles that keep their own record, and an operator who notes what was acknowledged.
type ordeal struct {
	*box
	proxy  *testenv.Proxy
	client control.Client
	random *rand.Rand

	mu       sync.Mutex
	received []arrival
	replied  map[fleet.Reply]bool

	// confirmed has each proposal to which 确认 was said, and whether the box answered that it had sent it.
	confirmed map[string]bool
	notes     []string
}

type arrival struct {
	jsonproto.CommandMessage
	at time.Time
}

// newOrdeal has not yet started the daemon.
func newOrdeal(b *box, settings string) *ordeal {
	o := &ordeal{
		box: b, client: control.Client{DataDir: filepath.Join(b.dir, "data")}, random: rand.New(rand.NewPCG(1, 2)),
		replied: map[fleet.Reply]bool{}, confirmed: map[string]bool{},
	}
	b.broker = testenv.NewMosquitto(b.t, "")
	o.proxy = testenv.NewProxy(b.t, b.broker.Address)
	testenv.WriteFile(b.t, b.dir, "voiced.yaml", settings+"mqtt: {url: 'tcp://"+o.proxy.Address+"'}\n")
	s, log := testenv.Must(site.Load(filepath.Join(b.dir, "site.yaml")))(b.t), slog.New(slog.DiscardHandler)
	for i := range s.Vehicles {
		s.Vehicles[i].EnduranceMin = 1e6
	}
	b.spy = link.New(testenv.Must(link.ParseBroker("tcp://"+b.broker.Address))(b.t), log)
	vehicles := sim.New(s, s.Places[0].Point, 30, func(site.Vehicle) fleet.Transport { return o }, log)
	go b.spy.Run(b.t.Context())
	go vehicles.Run(b.t.Context())
	return o
}

// Subscribe and Publish are the vehicles' end of the link.
func (o *ordeal) Subscribe(filter string, handle func(string, []byte)) func() {
	return o.spy.Subscribe(filter, func(topic string, payload []byte) {
		if a := (arrival{at: time.Now()}); json.Unmarshal(payload, &a.CommandMessage) == nil {
			o.mu.Lock()
			o.received = append(o.received, a)
			o.mu.Unlock()
		}
		handle(topic, payload)
	})
}

func (o *ordeal) Publish(topic string, payload []byte) error {
	if r := (fleet.Reply{}); strings.HasSuffix(topic, jsonproto.ReplyTopic) && json.Unmarshal(payload, &r) == nil {
		o.mu.Lock()
		o.replied[fleet.Reply{ID: r.ID, Status: r.Status}] = true
		o.mu.Unlock()
	}
	return o.spy.Publish(topic, payload)
}

func (o *ordeal) arrivals() []arrival {
	o.mu.Lock()
	defer o.mu.Unlock()
	return slices.Clone(o.received)
}

// command proposes and confirms, and returns the last reply. There is none from a dead daemon.
func (o *ordeal) command(text string) string {
	reply, _ := o.client.Type(context.Background(), text)
	if id := reply.Proposal; id != "" && strings.HasSuffix(reply.Reply, "确认吗？") {
		reply, _ = o.client.Type(context.Background(), "确认")
		o.confirmed[id] = strings.Contains(reply.Reply, "已发给")
	}
	return reply.Reply
}

func (o *ordeal) note() string {
	text := fmt.Sprintf("发现编号%d的背包", o.random.Uint32())
	reply := o.command("记录" + text)
	if strings.Contains(reply, "已记录") {
		o.notes = append(o.notes, text)
	}
	return reply
}

func (o *ordeal) someCommand() string {
	pick := func(all ...string) string { return all[o.random.IntN(len(all))] }
	place := pick("北门", "西门", "南门", "仓库", "医院")
	return pick("一号机去"+place+"，高度三十", "二号机去"+place+"，高度六十", "三号机去"+place+"，高度九十，然后返航", "一号机返航", "二号机返航", "七号机拍照", "停")
}

// busy keeps the operator at work until stop is called.
func (o *ordeal) busy() (stop func()) {
	ctx, cancel := context.WithCancel(o.t.Context())
	var working sync.WaitGroup
	working.Go(func() {
		for ; ctx.Err() == nil; time.Sleep(time.Duration(o.random.IntN(40)) * time.Millisecond) {
			if o.random.IntN(3) == 0 {
				o.note()
			} else {
				o.command(o.someCommand())
			}
		}
	})
	o.t.Cleanup(working.Wait)
	return func() {
		cancel()
		working.Wait()
	}
}

// audit stops the daemon, and compares its files with what the vehicles received and the operator was told.
// unrecorded are the returns that the box warned it could not journal.
func (o *ordeal) audit(leastOrders, unrecorded int) {
	o.t.Helper()
	o.signal(syscall.SIGTERM)
	testenv.Check(o.t, o.daemon.Wait())
	journalled, proposals, times, orders := map[string]store.Entry{}, map[string]bool{}, map[string]int{}, 0
	for e, err := range o.client.Journal(o.t.Context()) {
		if testenv.Check(o.t, err); e.Type == store.CommandEntry {
			journalled[e.ID], proposals[e.Proposal] = e, true
		}
	}
	for _, a := range o.arrivals() {
		e, known := journalled[a.ID]
		_, confirmed := o.confirmed[e.Proposal]
		if times[a.ID]++; a.Action == "hold" {
			continue
		}
		switch orders++; {
		case !known && a.Action == "return" && unrecorded > 0:
			unrecorded--
		case times[a.ID] > 1, e.Action != string(a.Action), strings.HasPrefix(e.Reason, "not sent"), !confirmed && a.Action != "photo":
			o.t.Errorf("%s %s arrived %d times, and the journal has %+v", a.Action, a.ID, times[a.ID], e)
		}
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	for id, e := range journalled {
		answer := map[store.Status]fleet.Answer{store.Accepted: fleet.Accepted, store.Done: fleet.Done, store.Rejected: fleet.Rejected}[e.Status]
		if e.Action == "hold" && answer == fleet.Done {
			answer = fleet.Accepted // its end is seen in telemetry
		}
		if answer != "" && !o.replied[fleet.Reply{ID: id, Status: answer}] {
			o.t.Errorf("no vehicle bears out %+v", e)
		}
	}
	for id, sent := range o.confirmed {
		if sent && !proposals[id] {
			o.t.Errorf("proposal %s was sent, and is not in the journal", id)
		}
	}
	kept := map[string]int{}
	for _, e := range testenv.Must(store.Decode[ledger.Entry](testenv.Must(o.client.Rows(o.t.Context(), store.Records))(o.t)))(o.t) {
		kept[e.Text]++
	}
	for _, text := range o.notes {
		if kept[text] != 1 {
			o.t.Errorf("%s was acknowledged, and is kept %d times", text, kept[text])
		}
	}
	if o.t.Logf("%d orders received, %d commands journalled, %d notes acknowledged", orders, len(journalled), len(o.notes)); orders < leastOrders || len(o.notes) == 0 {
		o.t.Error("too little was done to prove anything")
	}
}
