VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
TEST_MODELS := $(abspath $(or $(VOICED_MODELS),.cache/models))
RACE ?= -race
# Tests that run in parallel mostly wait for simulated vehicles.
TEST_PARALLEL ?= 8
PACKAGES ?= ./...

# silero-vad-go needs ONNX Runtime's headers, which onnxruntime_go carries. Unlike CGO_CFLAGS, CPATH leaves the build cache valid.
ORT_HEADERS = $(shell go mod download github.com/yalue/onnxruntime_go && go list -m -f '{{.Dir}}' github.com/yalue/onnxruntime_go)
WITH_CGO = CGO_ENABLED=1 CPATH="$(ORT_HEADERS)$${CPATH:+:$$CPATH}"
TAGS := silerovadgo

NODE_TOOLS := $(abspath .cache/node/node_modules)

.PHONY: build demo dist install test test-models test-package node-tools bench soak lint clean compilers

build: compilers
	$(WITH_CGO) go build -tags $(TAGS) -ldflags '-X main.version=$(VERSION)' -o bin/voiced ./cmd/voiced

demo: build
	scripts/get-models.sh
	bin/voiced demo

# MODELS names a bundle from `voiced models export` to put in the packages.
ARCHES ?= amd64 arm64
dist: build
	$(WITH_CGO) TAGS='$(TAGS)' VERSION='$(VERSION)' MODELS='$(MODELS)' scripts/dist.sh $(ARCHES)

install: build
	$(WITH_CGO) TAGS='$(TAGS)' VERSION='$(VERSION)' scripts/stage.sh "$$(go env GOARCH)" .cache/stage
	DESTDIR='$(DESTDIR)' PREFIX='$(PREFIX)' .cache/stage/install.sh

# RECORDINGS names more WAV files for the arm64 build to hear.
test-package: test-models dist
	VOICED_MODELS='$(TEST_MODELS)' scripts/test-package.sh $(RECORDINGS)

node-tools:
	mkdir -p .cache/node && cp scripts/package.json .cache/node
	npm install --silent --no-audit --no-fund --ignore-scripts --prefix .cache/node

test-models: build
	VOICED_MODELS='$(TEST_MODELS)' scripts/get-models.sh --for-tests

# The race detector makes those that only calculate several times slower. It watches them inside the daemon, in e2e.
CALCULATING := /(understand|asr|whisper|sensevoice|embed|router|grammar|numeral|pinyin|eval|kokoro|geo|geofile|site|safety)$$
# Those that work in real time run one at a time, after the others.
REAL_TIME := /(e2e|mixed|link|llm|listen|speak)$$
TEST = VOICED_MODELS='$(TEST_MODELS)' $(WITH_CGO) xargs -r go test -tags $(TAGS) -parallel $(TEST_PARALLEL) -vet=off -count 1 -timeout 20m $(TEST_FLAGS)
test: test-models
	@mkdir -p .cache && scripts/need.sh --optional mosquitto pulseaudio paplay espeak-ng
	go list $(PACKAGES) >.cache/packages
	grep -E '$(CALCULATING)' .cache/packages | $(TEST)
	grep -Ev '$(CALCULATING)|$(REAL_TIME)' .cache/packages | $(TEST) $(RACE)
	grep -E '$(REAL_TIME)' .cache/packages | $(TEST) $(RACE) -p 1

BENCH ?= .
BENCHMARK = VOICED_MODELS='$(TEST_MODELS)' $(WITH_CGO) go test -tags $(TAGS) -timeout 90m -run '^$$' -benchtime 1x

# BENCH picks benchmarks by name. THREADS is for those that run the daemon.
THREADS ?= 2
bench: test-models
	@scripts/need.sh mosquitto pulseaudio paplay python3
	python3 -m venv .cache/peers && .cache/peers/bin/pip install --quiet --disable-pip-version-check -r scripts/peers.txt
	$(BENCHMARK) -bench '$(BENCH)' ./internal/answer
	$(BENCHMARK) -bench '$(BENCH)' ./internal/e2e -args -threads $(THREADS)

# The long forms of the tests of faults.
soak: test-models
	go test -timeout 90m -v -run Promises ./internal/faults -args -seeds 100000
	$(BENCHMARK) -v -run Kills -bench Soak ./internal/e2e -args -kills 200 -turns 10000

lint: compilers node-tools
	go vet ./...
	$(WITH_CGO) go vet -tags $(TAGS) ./...
	$(WITH_CGO) golangci-lint run --build-tags $(TAGS)
	shellcheck scripts/*.sh systemd/*.sh .ci/run
	ruff check scripts examples internal
	mypy --strict --ignore-missing-imports scripts examples
	NODE_PATH='$(NODE_TOOLS)' $(NODE_TOOLS)/.bin/eslint --config scripts/eslint.config.cjs internal
	$(NODE_TOOLS)/.bin/tsc --project scripts/tsconfig.json

clean:
	rm -rf bin dist

compilers:
	@scripts/need.sh go gcc
