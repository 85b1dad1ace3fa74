package e2e

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"voiced/internal/testenv"
)

const (
	toThePlant  = "派一号无人机去化工厂"
	itsReadBack = "飞往化工厂，距离七百八十米"
)

// The command is synthetic speech. 确认, 取消 and 停 are a human speaker's.
func TestTheMainJob(t *testing.T) {
	command, confirm, cancel, stop := testenv.Synthetic(t, toThePlant), testenv.Word(t, "确认"), testenv.Word(t, "取消"), testenv.Word(t, "停")
	b := newSoundBox(t).plugIn(48000, 2).launch("ptt", "spk", 10)

	b.talk(command)
	b.await(itsReadBack)
	b.talk(cancel)
	b.await("回答：已取消")
	b.talk(confirm)
	b.await("没有等待执行的指令")

	b.talk(command)
	b.await(itsReadBack)
	b.talk(confirm) // over the read-back, which the key cuts short
	b.await("请先听完")
	b.hearOut()
	if b.wire.String() != "" {
		t.Fatal("a command went out before its read-back was heard")
	}
	b.talk(confirm)
	b.await("一号机已接受")
	b.await("一号机已到达化工厂")

	b.say("一号机去水库")
	b.say("确认")
	b.await("一号机已接受")
	b.key(true)
	b.play(stop)
	b.await("一号机已停住") // with the key still down
	b.key(false)
	b.wantWire("uav-1 goto", "uav-1 goto", "uav-1 hold")
	b.wantJournal("goto done", "goto cancelled", "hold done")
}

func TestTheBoxCannotConfirmItself(t *testing.T) {
	command, confirm := testenv.Synthetic(t, toThePlant), testenv.Synthetic(t, "确认执行")
	b := newSoundBox(t).plugIn(16000, 1).launch("ptt", "spk", 1)
	b.talk(command)
	b.await(itsReadBack)
	b.talk(b.hearOut())
	b.await("听到：")
	if reply := b.say("收到"); reply.Proposal == "" || b.wire.String() != "" {
		t.Fatalf("after its own read-back: %+v", reply)
	}
	b.insist("一号机已接受", func() { b.talk(confirm) })
	b.wantWire("uav-1 goto")
}

// The loudspeaker plays straight into the open microphone.
func TestTheOpenMicrophoneIgnoresTheBoxAndBystanders(t *testing.T) {
	command, confirm := testenv.Synthetic(t, toThePlant), testenv.Synthetic(t, "确认执行")
	b := newSoundBox(t).plugIn(16000, 1)
	testenv.Check(t, b.pulse.Command("pactl", "load-module", "module-loopback", "source=spk.monitor", "sink=mic", "latency_msec=30").Run())
	b.launch("open", "spk", 1).hearOut()
	b.insist(itsReadBack, func() { b.clearRecording(); b.play(command) })
	b.hearOut()
	b.insist("请按住通话键", func() { b.clearRecording(); b.play(confirm) })
	if b.hearOut(); b.wire.String() != "" {
		t.Fatal("a command went out")
	}
	b.insist("一号机已接受", func() { b.talk(confirm) })
	b.wantWire("uav-1 goto")
}

func TestAMissingMicrophoneRecovers(t *testing.T) {
	command := testenv.Synthetic(t, toThePlant)
	b := newSoundBox(t).launch("ptt", "none", 1)
	if !strings.Contains(b.output.String(), "麦克风不可用") {
		b.await("麦克风不可用")
	}
	for _, rateHz := range []int{16000, 44100} {
		b.plugIn(rateHz, 1)
		b.await("麦克风已恢复")
		b.talk(slices.Concat(command, testenv.Silence(100*time.Millisecond)))
		b.await(itsReadBack)
		b.pulse.Stop()
		b.await("麦克风不可用")
	}

	b.say("确认")
	b.await("一号机已接受")
	for range 3 { // the gesture needs no microphone
		for _, down := range []bool{true, false} {
			b.key(down)
			time.Sleep(70 * time.Millisecond)
		}
	}
	b.await("一号机已停住")
	b.wantWire("uav-1 goto", "uav-1 hold")
}

// voiced plays no tones, so the tone here is some other device's.
func TestTheOpenMicrophoneKeepsASoftOnsetAndActsOnNoFragment(t *testing.T) {
	soft, overTone := slices.Clone(testenv.Synthetic(t, "十二号机返航")), slices.Clone(testenv.Synthetic(t, "三号机降落"))
	for i := range 3200 {
		soft[i] *= 0.3
		overTone[i] += 0.03 * float32(math.Sin(float64(i)/3))
	}
	fragment := testenv.Synthetic(t, "一号机")
	b := newSoundBox(t).plugIn(16000, 1).launch("open", "none", 1)
	b.insist("回答：十二号机，返航", func() { b.play(soft) })
	b.insist("三号机，在起飞点降落", func() { b.play(overTone) })
	b.play(fragment)
	b.await("听到：")
	b.wantWire()
}
