#!/bin/sh
# Makes the service's user and first configuration, and starts it. It is the package's postinst, and is safe to run again.
set -eu
[ "${1:-configure}" = configure ] || exit 0
prefix=${PREFIX:-/usr}

for group in voiced audio input dialout; do
	getent group "$group" >/dev/null || groupadd --system "$group"
done
getent passwd voiced >/dev/null || useradd --system --gid voiced --home-dir /var/lib/voiced --shell /usr/sbin/nologin voiced
if getent group gpio >/dev/null; then
	usermod --append --groups gpio voiced
fi
install -d -o voiced -g voiced -m 700 /var/lib/voiced

# The configuration is not the package's own file, so no upgrade can touch it or stop to ask about it.
if [ ! -e /etc/voiced ]; then
	install -d -g voiced -m 2750 /etc/voiced
	"$prefix/bin/voiced" init --installed /etc/voiced
	first=yes
fi
if [ -f "$prefix/share/voiced/models.tar" ]; then
	"$prefix/bin/voiced" models import "$prefix/share/voiced/models.tar" || echo "voiced: the packaged models were not imported." >&2
fi

if [ "${first:-}" ] && command -v systemctl >/dev/null; then
	systemctl enable voiced.service || true
fi
if [ -d /run/systemd/system ]; then
	systemctl daemon-reload
	if systemctl is-enabled --quiet voiced.service; then action=restart; else action=try-restart; fi
	systemctl "$action" voiced.service || echo "voiced: it did not start; see journalctl -u voiced" >&2
fi
