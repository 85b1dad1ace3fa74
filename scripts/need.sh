#!/usr/bin/env bash
# Names the programs that are missing, and where to get them.
# Usage: need.sh [--optional] PROGRAM...
set -euo pipefail

optional=false
if [[ ${1:-} == --optional ]]; then
	optional=true
	shift
fi

source_of() {
	case $1 in
	go) echo "Go 1.26 or later, from your distribution or the Go project" ;;
	gcc) echo "apt-get install build-essential" ;;
	paplay) echo "apt-get install pulseaudio-utils" ;;
	mvn) echo "apt-get install maven" ;;
	pip3) echo "apt-get install python3-pip" ;;
	*) echo "apt-get install $1" ;;
	esac
}

status=0
for program in "$@"; do
	if PATH=$PATH:/usr/sbin command -v "$program" >/dev/null; then
		continue
	elif $optional; then
		echo "$program is missing, so the tests that need it are skipped: $(source_of "$program")" >&2
	else
		echo "$program is missing: $(source_of "$program")" >&2
		status=1
	fi
done
exit $status
