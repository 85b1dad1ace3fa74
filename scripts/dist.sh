#!/usr/bin/env bash
# Writes a .deb and a tarball to dist/ for each architecture named. `make dist` calls it.
set -euo pipefail
cd "$(dirname "$0")/.."

nfpm=$PWD/.cache/tools/bin/nfpm
[[ -x $nfpm ]] || CGO_ENABLED=0 GOBIN=$(dirname "$nfpm") go install github.com/goreleaser/nfpm/v2/cmd/nfpm@v2.47.0

# dpkg must be able to order versions, which it cannot do with a commit's hash.
number=${VERSION#v}
[[ $VERSION == v[0-9]* ]] || number=0.0.$(git rev-list --count HEAD 2>/dev/null || echo 0)+$VERSION
number=${number//-/.}

rm -rf dist
mkdir dist
for arch in "$@"; do
	name=voiced_${number}_$arch
	scripts/stage.sh "$arch" ".cache/dist/$name"
	tar --create --gzip --owner 0 --group 0 --file "dist/$name.tar.gz" --directory .cache/dist "$name"
	STAGE=.cache/dist/$name ARCH=$arch NUMBER=$number "$nfpm" package --config scripts/nfpm.yaml --packager deb --target "dist/$name.deb"
	rm -rf ".cache/dist/$name"
done
