package testenv

import (
	"bytes"
	"fmt"
	"net"
	"os"
	"os/exec"
	"testing"
	"time"
)

// NewRabbitMQ starts Debian's RabbitMQ with only STOMP listening, and returns its address. The login is guest:guest.
func NewRabbitMQ(t testing.TB) string {
	t.Helper()
	// The rabbitmq-server on the path would run as the system's own user, with the system's own files.
	server, dir := Program(t, "/usr/lib/rabbitmq/bin/rabbitmq-server"), t.TempDir()
	port := func(address string) string {
		_, port, _ := net.SplitHostPort(address)
		return port
	}
	address, names := FreeAddress(t), FreeAddress(t)
	Start(t, exec.Command(Program(t, "epmd"), "-address", "127.0.0.1", "-port", port(names)))
	awaitListener(t, "epmd", names)
	command := exec.Command(server)
	command.Env = append(os.Environ(),
		"HOME="+dir, "ERL_EPMD_PORT="+port(names), "RABBITMQ_NODENAME=test@localhost", "RABBITMQ_DIST_PORT="+port(FreeAddress(t)),
		"RABBITMQ_MNESIA_BASE="+dir, "RABBITMQ_LOG_BASE="+dir, "RABBITMQ_CONF_ENV_FILE="+WriteFile(t, dir, "env", ""),
		"RABBITMQ_ALLOW_INPUT=1", // makes the script become the server, so that it can be killed
		"RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS=-noinput -start_epmd false -kernel inet_dist_use_interface {127,0,0,1} +S 1 +sbwt none",
		"RABBITMQ_ENABLED_PLUGINS_FILE="+WriteFile(t, dir, "plugins", "[rabbitmq_stomp]."),
		"RABBITMQ_CONFIG_FILE="+WriteFile(t, dir, "rabbitmq.conf", fmt.Sprintf("listeners.tcp = none\nstomp.listeners.tcp.1 = %s\n", address)))
	var output bytes.Buffer
	command.Stdout, command.Stderr, command.WaitDelay = &output, &output, time.Second
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("RabbitMQ printed:\n%s", &output)
		}
	})
	Start(t, command)
	awaitListener(t, "RabbitMQ", address)
	return address
}
