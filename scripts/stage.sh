#!/usr/bin/env bash
# Builds a tree of everything that is installed, for one architecture. `make dist` and `make install` call it.
# Usage: stage.sh amd64|arm64 DIR
set -euo pipefail
cd "$(dirname "$0")/.."
arch=$1 dir=$2
umask 022

triple=$([[ $arch == arm64 ]] && echo aarch64 || echo x86_64)
compiler=gcc
if [[ $arch != "$(go env GOHOSTARCH)" ]]; then
	compiler=$triple-linux-gnu-gcc
	command -v "$compiler" >/dev/null || {
		echo "$compiler is missing: install gcc-${triple/_/-}-linux-gnu and g++-${triple/_/-}-linux-gnu, or set ARCHES." >&2
		exit 1
	}
fi

rm -rf "$dir"
mkdir -p "$dir"/{bin,lib/{voiced,systemd/system},share/{doc/voiced,bash-completion/completions,zsh/vendor-completions,fish/vendor_completions.d}}
# The libraries are found beside the program, and no longer in this machine's module cache.
GOARCH=$arch CC=$compiler go build -trimpath -tags "$TAGS" -o "$dir/bin/voiced" \
	-ldflags "-s -w -X main.version=$VERSION -r \$ORIGIN/../lib/voiced" ./cmd/voiced
sherpa=$(go list -m -f '{{.Dir}}' github.com/k2-fsa/sherpa-onnx-go-linux)
install -m 644 "$sherpa/lib/$triple-unknown-linux-gnu/"lib{onnxruntime,sherpa-onnx-c-api}.so "$dir/lib/voiced"

install -m 644 systemd/voiced.service "$dir/lib/systemd/system"
install systemd/setup.sh "$dir/lib/voiced"
install scripts/install.sh "$dir"
cp -R README.md docs examples "$dir/share/doc/voiced"
scripts/notices.sh >"$dir/share/doc/voiced/NOTICES"
bin/voiced completion bash >"$dir/share/bash-completion/completions/voiced"
bin/voiced completion zsh >"$dir/share/zsh/vendor-completions/_voiced"
bin/voiced completion fish >"$dir/share/fish/vendor_completions.d/voiced.fish"
if [[ -n ${MODELS:-} ]]; then
	install -D -m 644 "$MODELS" "$dir/share/voiced/models.tar"
fi
