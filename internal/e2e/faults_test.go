package e2e

import (
	"flag"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"voiced/internal/testenv"
)

var kills = flag.Int("kills", 10, "how many times to kill the daemon")

func (o *ordeal) wantWords(got string, want ...string) {
	o.t.Helper()
	for _, text := range want {
		if !strings.Contains(got, text) {
			o.t.Fatalf("the reply %q lacks %s", got, text)
		}
	}
}

func TestKillsAtRandomMomentsLoseNothingAcknowledged(t *testing.T) {
	o, random := newOrdeal(newBox(t), silent), rand.New(rand.NewPCG(3, 4))
	stop, startUp := o.busy(), 50*time.Millisecond
	for killed := 0; killed < *kills; killed++ {
		if began := time.Now(); killed%5 == 0 {
			o.spawn()
			time.Sleep(time.Duration(random.Int64N(int64(startUp))))
		} else {
			o.run()
			startUp = time.Since(began)
			time.Sleep(time.Duration(random.IntN(1200)) * time.Millisecond)
		}
		o.kill()
		o.seen = len(o.output.String())
	}
	stop()
	time.Sleep(300 * time.Millisecond)
	before := len(o.arrivals())
	o.start()
	if after := len(o.arrivals()); after != before {
		t.Errorf("%d orders were sent after the restart", after-before)
	}
	o.audit(*kills, 0)
}

func TestAFlappingBrokerDeliversNothingLateOrTwice(t *testing.T) {
	o, random := newOrdeal(newBox(t), silent), rand.New(rand.NewPCG(5, 6))
	o.start()
	stop := o.busy()
	for range 6 {
		time.Sleep(time.Duration(500+random.IntN(1500)) * time.Millisecond)
		o.broker.Stop()
		time.Sleep(time.Duration(random.IntN(1000)) * time.Millisecond)
		o.broker.Start()
	}
	stop()
	o.awaitFleet()
	for _, a := range o.arrivals() {
		if expires, err := time.Parse(time.RFC3339, a.ExpiresAt); err == nil && a.at.After(expires) {
			t.Errorf("%s %s arrived after it had expired", a.Action, a.ID)
		}
	}
	o.audit(5, 0)
}

func TestAnOrderInAStalledConnectionIsGivenUpAndMovesNothing(t *testing.T) {
	o := newOrdeal(newBox(t), silent)
	o.start()
	o.note()
	resume := o.proxy.Stall()
	o.wantWords(o.command("一号机去北门然后返航"), "已发给")
	o.await("一号机移动结果不明")
	o.wantWords(o.command("二号机起飞"), "不能执行")
	resume()
	o.awaitFleet()
	o.wantWords(o.command("二号机起飞"), "已发给")
	o.await("二号机已到达")
	o.wantWords(o.command("一号机高度多少"), "一号机在地面")
	o.audit(1, 0)
}

func TestAFullDiskRefusesAllButComingHome(t *testing.T) {
	b := newBox(t)
	data := filepath.Join(b.dir, "data")
	testenv.Check(t, os.Mkdir(data, 0o700))
	if err := syscall.Mount("tmpfs", data, "tmpfs", 0, "size=4m,mode=700"); err != nil {
		t.Skip("needs the right to mount a small disk:", err)
	}
	t.Cleanup(func() { testenv.Check(t, syscall.Unmount(data, syscall.MNT_DETACH)) })
	o := newOrdeal(b, silent)
	o.start()
	o.command("一号机去北门")
	o.await("一号机已到达北门")
	o.wantWords(o.note(), "已记录")

	filler := filepath.Join(data, "filler")
	testenv.WantError(t, os.WriteFile(filler, make([]byte, 8<<20), 0o600), "no space")
	// The files have free pages of their own to use up.
	testenv.Eventually(t, "a note to fail", func() bool { return strings.Contains(o.note(), "这条没有记下") })
	testenv.Eventually(t, "the journal to fail", func() bool { return strings.Contains(o.command("七号机拍照"), "不能执行") })
	o.wantWords(o.command("二号机起飞"), "不能执行", "日志")
	o.wantWords(o.command("一号机停"), "正在叫住一号机")
	o.await("一号机已停住")
	o.say("一号机返航")
	o.wantWords(o.command("确认"), "已发给", "注意")
	o.await("一号机已回到起飞点")
	if slices.ContainsFunc(o.arrivals(), func(a arrival) bool { return a.Action == "takeoff" }) {
		t.Error("a take-off was sent with no journal")
	}

	testenv.Check(t, os.Remove(filler))
	o.wantWords(o.note(), "已记录")
	o.wantWords(o.command("二号机起飞"), "已发给")
	o.await("二号机已到达")
	o.audit(3, 1)
}

func TestAMicrophoneThatVanishesInMidSentenceProposesNothing(t *testing.T) {
	b := newSoundBox(t).plugIn(16000, 1).launch("ptt", "none", 1)
	b.key(true)
	b.play(testenv.Synthetic(t, toThePlant)) // 不要去 might have followed
	b.pulse.Stop()
	time.Sleep(time.Second)
	b.key(false)
	b.await("声音不完整")
	b.wantReply("确认", "没有等待")
	b.wantWire()
}
