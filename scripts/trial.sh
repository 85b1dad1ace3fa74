#!/usr/bin/env bash
# Runs inside test-package.sh's container. The speech is synthetic, the sound card virtual and the vehicles simulated.
set -Eeuo pipefail
cd /trial
trap 'echo "FAILED at line $LINENO"; journalctl -u voiced -o cat | tail -40' ERR

await() {
	for _ in {1..300}; do
		"$@" >/dev/null 2>&1 && return
		sleep 0.2
	done
	false
}
said() { grep -q "$1" <(journalctl -u voiced -o cat); }
shows() { [[ $(systemctl show voiced --property "$1" --value) == *"$2"* ]]; }
# An input_event for KEY_F13 is 16 bytes of time, and then its type, code and value.
key() { printf '\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\1\0\267\0%b\0\0\0' "\\00$1" >/run/trial/key; }
speak() { key 1 && paplay -d mic "$1" && key 0; }

dpkg -i voiced.deb
await shows StatusText 'microphone down'
echo "With no microphone, broker or models: $(systemctl is-active voiced), $(systemctl show voiced --property StatusText --value)"
if said "ALSA lib"; then false; fi
voiced models import models.tar

mkdir /run/trial
mkfifo -m 666 /run/trial/key
HOME=/run/trial XDG_RUNTIME_DIR=/run/trial pulseaudio -n --daemonize=no --exit-idle-time=-1 --disable-shm --log-level=0 \
	-L 'module-null-sink sink_name=mic rate=16000 channels=1 norewinds=1 sink_properties=device.description=mic' \
	-L 'module-null-sink sink_name=spk rate=16000 channels=1 norewinds=1 sink_properties=device.description=spk' \
	-L 'module-native-protocol-unix auth-anonymous=1 socket=/run/trial/sound' 2>/dev/null &
export PULSE_SERVER=unix:/run/trial/sound
await test -S /run/trial/sound
chmod 755 /run/trial
echo "default-server = $PULSE_SERVER" >>/etc/pulse/client.conf
cp site.yaml places.csv zones.geojson /etc/voiced
sed -i -e 's/input: default/input: Monitor of mic/; s/output: default/output: spk/; s|#key_device: .*|key_device: /run/trial/key|' \
	-e 's/#serve_mqtt: .*/serve_mqtt: 127.0.0.1:1883/' /etc/voiced/voiced.yaml
voiced sim --config /etc/voiced/voiced.yaml --speed 20 2>/dev/null &
systemctl restart voiced
await shows StatusText ok

speak 001.wav
await said 飞往化工厂
sleep 12 # for the read-back
speak 002.wav
await said 一号机已到达化工厂
echo "The main job was done by voice $SECONDS s after dpkg began."
voiced doctor --listen 1s || true
voiced console | cut -d '?' -f 1
voiced backup /trial/backup

systemctl reload voiced
await said 'reloaded the site'
echo '{' >/etc/voiced/zones.geojson
if systemctl reload voiced 2>/dev/null; then false; fi
cp zones.geojson /etc/voiced
shows NRestarts 0

kill -STOP "$(systemctl show voiced --property MainPID --value)"
await shows NRestarts 1
await shows ActiveState active
said 'Watchdog timeout'

cp /etc/voiced/voiced.yaml before.yaml
dpkg -i voiced.deb
cmp before.yaml /etc/voiced/voiced.yaml
grep -q '"status":"done"' <(voiced log --json)
systemd-analyze security voiced | tail -1
dpkg --purge voiced
shows ActiveState inactive
[[ -f /var/lib/voiced/voiced.db && -f /etc/voiced/site.yaml ]]
echo PASSED
