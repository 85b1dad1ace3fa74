package testenv

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
)

// Start runs a program until stop is called or the test ends.
func Start(t testing.TB, command *exec.Cmd) (stop func()) {
	t.Helper()
	command.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	Check(t, command.Start())
	stop = sync.OnceFunc(func() {
		_ = command.Process.Kill()
		_ = command.Wait()
	})
	t.Cleanup(stop)
	return stop
}

var portsGiven atomic.Int32

// FreeAddress returns a loopback address on which nothing listens. It is below the ports that the kernel hands out,
// so that no connection takes it while a server is starting.
func FreeAddress(t testing.TB) string {
	t.Helper()
	for {
		port := 20_000 + (os.Getpid()*500+int(portsGiven.Add(1)))%12_000
		if free, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port)); !errors.Is(err, syscall.EADDRINUSE) {
			Check(t, err)
			Check(t, free.Close())
			return free.Addr().String()
		}
	}
}

func awaitListener(t testing.TB, name, address string) {
	t.Helper()
	Eventually(t, name, func() bool {
		conn, err := net.Dial("tcp", address)
		return err == nil && conn.Close() == nil
	})
}

// Mosquitto is a real broker on a loopback port of its own.
type Mosquitto struct {
	Address string
	// Stop kills it. Start brings it back on the same port.
	Stop   func()
	t      testing.TB
	config string
}

// NewMosquitto starts a broker. The settings, which may be empty, follow those of its listener.
func NewMosquitto(t testing.TB, settings string) *Mosquitto {
	t.Helper()
	m := &Mosquitto{Address: FreeAddress(t), t: t}
	_, port, _ := net.SplitHostPort(m.Address)
	if settings == "" {
		settings = "allow_anonymous true"
	}
	m.config = WriteFile(t, t.TempDir(), "mosquitto.conf",
		fmt.Sprintf("user %s\nset_tcp_nodelay true\nlistener %s 127.0.0.1\n%s\n", Must(user.Current())(t).Username, port, settings))
	m.Start()
	return m
}

// Start runs the broker, and waits for it to listen.
func (m *Mosquitto) Start() {
	m.t.Helper()
	m.Stop = Start(m.t, exec.Command(Program(m.t, "mosquitto"), "-c", m.config))
	awaitListener(m.t, "Mosquitto", m.Address)
}

// PulseAudio is a sound server with two virtual devices: "mic", which a test plays into, and "spk".
type PulseAudio struct {
	// Env points a program at the server.
	Env  []string
	Stop func()
	t    testing.TB
	dir  string
}

// NewPulseAudio returns a server that has not been started.
func NewPulseAudio(t testing.TB) *PulseAudio {
	t.Helper()
	Program(t, "pulseaudio")
	dir := Must(os.MkdirTemp("", "pulse"))(t) // short enough for a socket
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return &PulseAudio{t: t, dir: dir, Env: []string{"PULSE_SERVER=unix:" + filepath.Join(dir, "native"), "PULSE_COOKIE=" + filepath.Join(dir, "cookie")}}
}

// Start runs the server, with a microphone of the given format.
func (p *PulseAudio) Start(rateHz, channels int) {
	p.t.Helper()
	socket := filepath.Join(p.dir, "native")
	_ = os.Remove(socket)
	sink := "module-null-sink sink_name=%[1]s rate=%[2]d channels=%[3]d format=float32le norewinds=1 sink_properties=device.description=%[1]s"
	command := exec.Command("pulseaudio", "-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no",
		"--realtime=no", "--high-priority=no", "--disable-shm",
		"-L", fmt.Sprintf(sink, "mic", rateHz, channels), "-L", fmt.Sprintf(sink, "spk", 16000, 1),
		"-L", "module-native-protocol-unix auth-anonymous=1 socket="+socket)
	command.Env = append(os.Environ(), "HOME="+p.dir, "XDG_RUNTIME_DIR="+p.dir, "DBUS_SESSION_BUS_ADDRESS=disabled:", "DBUS_SYSTEM_BUS_ADDRESS=disabled:")
	p.Stop = Start(p.t, command)
	Eventually(p.t, "PulseAudio", func() bool {
		_, err := os.Stat(socket)
		return err == nil
	})
}

// Command prepares one of PulseAudio's programs to use this server.
func (p *PulseAudio) Command(name string, args ...string) *exec.Cmd {
	command := exec.Command(Program(p.t, name), args...)
	command.Env = append(os.Environ(), p.Env...)
	return command
}
