#!/usr/bin/env bash
# Tries dist/ as a user would. The amd64 package is installed and booted under real systemd, in a container with no network
# and no checkout, and the arm64 one recognises speech under qemu. It needs root, on amd64, and
# systemd-container, debootstrap, qemu-user and libc6-dev-arm64-cross. `make test-package` calls it.
set -euo pipefail
cd "$(dirname "$0")/.."
scripts/need.sh systemd-nspawn debootstrap qemu-aarch64
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# MIRROR is a Debian mirror, if debootstrap's own cannot be reached.
base=.cache/debian
if [[ ! -d $base ]]; then
	debootstrap --variant=minbase --include=systemd,dbus,udev,libstdc++6,libasound2,pulseaudio,pulseaudio-utils bookworm "$base.new" ${MIRROR:+"$MIRROR"} >/dev/null
	mv "$base.new" "$base"
fi
root=$work/root
cp -a "$base" "$root"
mkdir "$root/trial"
cp dist/*_amd64.deb "$root/trial/voiced.deb"
cp scripts/trial.sh internal/site/sample/{site.yaml,places.csv,zones.geojson} "$root/trial"
printf '{"text":"%s"}\n' 派一号无人机去化工厂 确认执行 >"$work/cases.jsonl"
go run ./scripts/speak-cases "$work/cases.jsonl" "$root/trial" "$VOICED_MODELS/kokoro-voices/zf_xiaoxiao.bin"
echo "{site: '$PWD/internal/site/sample/site.yaml', cache_dir: '$PWD/.cache/phrases'}" >"$work/export.yaml"
bin/voiced models export --config "$work/export.yaml" --phrases 100 "$root/trial/models.tar" silero-vad whisper-base bge-small-zh kokoro kokoro-voices

cat >"$root/etc/systemd/system/trial.service" <<'END'
[Unit]
After=multi-user.target
SuccessAction=poweroff
FailureAction=poweroff
[Service]
Type=oneshot
ExecStart=/trial/trial.sh
StandardOutput=file:/trial/result
StandardError=inherit
[Install]
WantedBy=graphical.target
END
systemctl --root "$root" enable trial.service
timeout -k 5 420 systemd-nspawn -D "$root" --register=no --keep-unit --private-network --link-journal=no --resolv-conf=off --console=pipe -b </dev/null >"$work/boot" 2>&1 ||
	tail "$work/boot"
cat "$root/trial/result"
grep -q '^PASSED$' "$root/trial/result"

# ONNX Runtime reads the processor's description, so qemu is given an ARM one.
arm=$work/arm
mkdir -p "$arm/proc"
dpkg-deb --extract dist/*_arm64.deb "$arm"
rm -r "${arm:?}/lib"
ln -s /usr/aarch64-linux-gnu/lib "$arm/lib"
for ((i = 0; i < $(nproc); i++)); do
	printf 'processor\t: %d\nFeatures\t: fp asimd evtstrm crc32 cpuid\nCPU implementer\t: 0x41\nCPU architecture: 8\nCPU variant\t: 0x0\nCPU part\t: 0xd08\nCPU revision\t: 3\n\n' "$i"
done >"$arm/proc/cpuinfo"
echo "{site: '$root/trial/site.yaml', recogniser: {second_opinion: none}}" >"$work/arm.yaml"
qemu-aarch64 -cpu cortex-a72 -L "$arm" "$arm/usr/bin/voiced" hear --config "$work/arm.yaml" --json "$root/trial/001.wav" "$@" | tee "$work/heard"
grep -q '"action":"goto","vehicles":\["uav-1"\],"place":"化工厂"' "$work/heard"
