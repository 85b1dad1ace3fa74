#!/bin/sh
# Installs the tree that this file is in, under PREFIX. With DESTDIR, it only copies the files there.
set -eu
here=$(dirname "$0")
PREFIX=${PREFIX:-/usr/local}
root=${DESTDIR:-}$PREFIX
umask 022

mkdir -p "$root"
# A running daemon has its files open, so they are replaced and not written over.
cp -R --remove-destination --no-preserve=ownership "$here/bin" "$here/lib" "$here/share" "$root/"
sed -i "s|/usr/bin/voiced|$PREFIX/bin/voiced|" "$root/lib/systemd/system/voiced.service"
if [ -z "${DESTDIR:-}" ] && [ "$(id -u)" = 0 ]; then
	PREFIX=$PREFIX "$root/lib/voiced/setup.sh"
else
	echo "Copied voiced to $root. The service is set up only by root, with no DESTDIR."
fi
