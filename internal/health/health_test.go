package health

import (
	"context"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"voiced/internal/testenv"
)

func TestTheWatchdogIsFedOnlyWhileEveryLoopTurns(t *testing.T) {
	dir := testenv.Must(os.MkdirTemp("", "notify"))(t) // short enough for a socket
	defer func() { _ = os.RemoveAll(dir) }()
	systemd := testenv.Must(net.ListenPacket("unixgram", filepath.Join(dir, "s")))(t)
	defer func() { _ = systemd.Close() }()
	t.Setenv("NOTIFY_SOCKET", systemd.LocalAddr().String())
	stopped, stop := context.WithCancel(t.Context())
	stop()
	oneRound := func(pulse *Pulse) string {
		Supervise(stopped, pulse, Report{Parts: []Part{Check(Microphone, true, Down), Check(Disk, false, Down)}}.Summary)
		var said []string
		for buffer := make([]byte, 256); !slices.Contains(said, "STOPPING=1"); {
			n, _, err := systemd.ReadFrom(buffer)
			testenv.Check(t, err)
			said = append(said, string(buffer[:n]))
		}
		return strings.Join(said, "; ")
	}
	var pulse Pulse
	pulse.Watch("commander")
	beat := pulse.Watch("dialog")
	pulse.last["dialog"] = time.Now().Add(-time.Minute)
	if got := oneRound(&pulse); got != "READY=1; STATUS=microphone down; STOPPING=1" {
		t.Errorf("with a loop stuck it said %s", got)
	}
	if beat(); !strings.Contains(oneRound(&pulse), "WATCHDOG=1") {
		t.Error("with only a microphone missing, it was not fed")
	}
}
