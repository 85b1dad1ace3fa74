#!/bin/sh
# The package's prerm. The configuration and the incident's record stay, even on a purge.
set -eu
if [ "${1:-}" = remove ] && [ -d /run/systemd/system ]; then
	systemctl stop voiced.service || true
fi
