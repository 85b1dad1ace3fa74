package testenv

import (
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

// PostGIS starts a database on a private socket. The function that it returns runs SQL, and gives each row's cells.
func PostGIS(t testing.TB) func(sql string) [][]string {
	t.Helper()
	found, _ := filepath.Glob("/usr/share/postgresql/*/extension/postgis.control")
	if len(found) == 0 {
		Missing(t, "Debian's postgresql and postgis")
	}
	bin := filepath.Join("/usr/lib/postgresql", filepath.Base(filepath.Dir(filepath.Dir(found[len(found)-1]))), "bin")
	dir := Must(os.MkdirTemp("", "pg"))(t) // short enough for a socket
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	var credential *syscall.Credential
	if os.Geteuid() == 0 { // PostgreSQL will not run as root
		nobody := Must(user.Lookup("nobody"))(t)
		uid, gid := Must(strconv.Atoi(nobody.Uid))(t), Must(strconv.Atoi(nobody.Gid))(t)
		Check(t, os.Chown(dir, uid, gid))
		credential = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
	}
	command := func(name string, args ...string) *exec.Cmd {
		c := exec.Command(filepath.Join(bin, name), args...)
		c.Dir, c.SysProcAttr = dir, &syscall.SysProcAttr{Credential: credential}
		return c
	}
	run := func(c *exec.Cmd) string {
		t.Helper()
		out, err := c.CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %s", err, out)
		}
		return string(out)
	}
	run(command("initdb", "--no-sync", "--no-locale", "--auth=trust", "--username=test", "data"))
	run(command("pg_ctl", "start", "--wait", "-D", "data", "-l", "log", "-o", "-c listen_addresses= -k "+dir))
	t.Cleanup(func() { run(command("pg_ctl", "stop", "-m", "immediate", "-D", "data")) })
	query := func(sql string) (rows [][]string) {
		t.Helper()
		psql := command("psql", "-XAtq", "-v", "ON_ERROR_STOP=1", "-h", dir, "-U", "test", "postgres")
		psql.Stdin = strings.NewReader(sql)
		for line := range strings.Lines(run(psql)) {
			rows = append(rows, strings.Split(strings.TrimSpace(line), "|"))
		}
		return rows
	}
	query("create extension postgis")
	return query
}
