package demo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"voiced/audio"
	"voiced/internal/daemon"
	"voiced/internal/dialog"
	"voiced/internal/event"
	"voiced/internal/intent"
	"voiced/internal/models"
	"voiced/internal/plan"
	"voiced/internal/tts"
	"voiced/internal/tts/kokoro"
)

const (
	operatorVoice = "zm_yunyang"
	newsLimit     = 30 * time.Second
)

// step is something that the operator says, and what must come of it.
type step struct {
	say   string
	works func(dialog.Reply) bool
	// until is the news to wait for afterwards.
	until plan.Kind
}

func proposes(action intent.Action) func(dialog.Reply) bool {
	return func(r dialog.Reply) bool {
		return r.Proposal != "" && r.Outcome == intent.OutcomeCommand && r.Commands[0].Action == action && slices.Equal(r.Commands[0].Vehicles, []string{"uav-1"})
	}
}

func script() []step {
	confirms := func(r dialog.Reply) bool {
		return r.Outcome == intent.OutcomeConfirm && r.Proposal == "" && len(r.Refusals) == 0
	}
	return []step{
		{say: "派一号无人机去化工厂", works: proposes(intent.Goto)},
		{say: "确认", works: confirms, until: plan.Done},
		{say: "一号机去变电站", works: func(r dialog.Reply) bool {
			return slices.ContainsFunc(r.Refusals, func(f plan.Finding) bool { return f.Code == plan.NoFly })
		}},
		{say: "一号机去水库", works: proposes(intent.Goto)},
		{say: "确认", works: confirms, until: plan.Accepted},
		{say: "停", works: func(r dialog.Reply) bool { _, holds := r.Holds(); return holds }, until: plan.Done},
	}
}

// tour is one run of the script.
type tour struct {
	daemon   *daemon.Daemon
	operator *kokoro.Engine
	out      io.Writer
	began    time.Time
	news     chan event.Event
}

// Tour speaks a script to the daemon in a synthetic voice, through the real detector and recogniser, and prints each step.
// It fails if a step does not do what it should.
func Tour(ctx context.Context, d *daemon.Daemon, folder models.Folder, threads int, out io.Writer) error {
	operator, err := kokoro.Open(folder, operatorVoice, threads)
	if err != nil {
		return err
	}
	defer operator.Close()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	t := &tour{d, operator, out, time.Now(), make(chan event.Event, 64)}
	d.Bus.Subscribe(ctx, "tour", 0, func(e event.Event) error {
		if e.Report != nil {
			select {
			case t.news <- e:
			case <-ctx.Done():
			}
		}
		return nil
	})
	for _, s := range script() {
		if err := t.perform(ctx, s); err != nil {
			return fmt.Errorf("the tour failed at %s: %w", s.say, err)
		}
	}
	return nil
}

func (t *tour) print(at time.Time, format string, args ...any) {
	_, _ = fmt.Fprintf(t.out, "%6.2fs  %s\n", at.Sub(t.began).Seconds(), fmt.Sprintf(format, args...))
}

// perform says a step again at another pace if it is misheard, as a person would.
func (t *tour) perform(ctx context.Context, s step) error {
	for _, speed := range []float32{1, 0.95, 1.05, 0.9} {
		t.operator.Speed = speed
		samples, err := t.operator.Synthesise(ctx, s.say)
		if err != nil {
			return err
		}
		t.print(time.Now(), "操作员：%s", s.say)
		reply, err := t.daemon.Dialog.Play(ctx, audio.Resample(samples, tts.Rate, audio.Rate))
		if err != nil {
			return err
		}
		t.print(time.Now(), "  听到：%s（%.0f ms）", reply.Text, reply.Millis["total"])
		t.print(time.Now(), "  回答：%s", reply.Reply)
		if s.works(reply) {
			return t.await(ctx, s.until)
		}
	}
	return errors.New("it did not work in four tries")
}

func (t *tour) await(ctx context.Context, kind plan.Kind) error {
	for limit := time.After(newsLimit); kind != ""; {
		select {
		case e := <-t.news:
			if t.print(e.Time, "  播报：%s", e.Text); e.Report.Kind == kind {
				return nil
			}
		case <-limit:
			return fmt.Errorf("no %s report within %v", kind, newsLimit)
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}
