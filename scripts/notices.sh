#!/usr/bin/env bash
# Prints the licence of everything that is built into voiced or shipped beside it. It fails if one cannot be found.
set -euo pipefail
cd "$(dirname "$0")/.."

section() {
	printf '\n%s\n%s\n\n' "================================================================" "$1"
	cat "${@:2}"
}

cat <<'END'
Notices for the software that voiced contains.

lib/voiced/libsherpa-onnx-c-api.so is sherpa-onnx, under Apache-2.0. It has eSpeak NG compiled in, which is under the
GNU General Public License, version 3 or later. voiced links to it, so WHOEVER PASSES THIS PACKAGE ON TAKES ON THE GPL'S
DUTIES, among them that of offering the source. That library's source, with the build files that name the sources of
eSpeak NG and its other parts, is at https://github.com/k2-fsa/sherpa-onnx, under the version given below.

lib/voiced/libonnxruntime.so is sherpa-onnx's build of ONNX Runtime, https://github.com/microsoft/onnxruntime,
copyright Microsoft Corporation, under the MIT licence. Its own ThirdPartyNotices.txt covers its parts.

miniaudio, within malgo, is in the public domain. `voiced models list` gives the models' licences.
END

modules=$(go list -deps -tags "${TAGS:-}" -f '{{with .Module}}{{if not .Main}}{{.Path}}@{{.Version}} {{.Dir}}{{end}}{{end}}' ./cmd/voiced | sort -u)
while read -r module dir; do
	mapfile -t files < <(find "$dir" -maxdepth 1 -type f -iregex '.*/\(\(un\)?licen[cs]e\|copying\|notice\|e[dp]l-v\)[^/]*' | sort)
	if ((${#files[@]} == 0)); then
		echo "$module has no licence file" >&2
		exit 1
	fi
	section "$module" "${files[@]}"
done <<<"$modules"

section "ONNX Runtime" <(echo "Copyright (c) Microsoft Corporation" && sed -n '/^Permission is hereby/,$p' "$(go list -m -f '{{.Dir}}' github.com/yalue/onnxruntime_go)/LICENSE")
section "Leaflet" internal/console/page/leaflet/LICENSE
go_licence=$(go env GOROOT)/LICENSE
section "Go" "$([[ -f $go_licence ]] && echo "$go_licence" || echo "$(go list -m -f '{{.Dir}}' golang.org/x/sys)/LICENSE")"
section "eSpeak NG, within sherpa-onnx" "${GPL3:-/usr/share/common-licenses/GPL-3}"
