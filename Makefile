VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
TEST_MODELS := $(abspath $(or $(VOICED_MODELS),.cache/models))
TEST_FLAGS ?= -race
# Tests that run in parallel mostly wait for simulated vehicles.
TEST_PARALLEL ?= 8
PACKAGES ?= ./...

# silero-vad-go needs ONNX Runtime's headers, which onnxruntime_go carries.
ORT_HEADERS = $(shell go mod download github.com/yalue/onnxruntime_go && go list -m -f '{{.Dir}}' github.com/yalue/onnxruntime_go)
WITH_CGO = CGO_ENABLED=1 CGO_CFLAGS="-O2 -g -I$(ORT_HEADERS)"
TAGS := silerovadgo

.PHONY: build demo test test-models bench lint clean compilers

build: compilers
	$(WITH_CGO) go build -tags $(TAGS) -ldflags '-X main.version=$(VERSION)' -o bin/voiced ./cmd/voiced

demo: build
	scripts/get-models.sh
	bin/voiced demo

test-models: build
	VOICED_MODELS='$(TEST_MODELS)' scripts/get-models.sh --for-tests

# Packages run one at a time, because the end-to-end tests play audio in real time.
test: test-models
	@scripts/need.sh --optional mosquitto pulseaudio paplay espeak-ng
	VOICED_MODELS='$(TEST_MODELS)' $(WITH_CGO) go test -tags $(TAGS) -p 1 -parallel $(TEST_PARALLEL) -count 1 -timeout 20m $(TEST_FLAGS) $(PACKAGES)

bench: test-models
	@scripts/need.sh mosquitto pulseaudio paplay
	VOICED_MODELS='$(TEST_MODELS)' $(WITH_CGO) go test -tags $(TAGS) -p 1 -timeout 30m -run '^$$' -bench . -benchtime 1x ./internal/answer ./internal/e2e

lint: compilers
	go vet ./...
	$(WITH_CGO) go vet -tags $(TAGS) ./...
	$(WITH_CGO) golangci-lint run --build-tags $(TAGS)
	shellcheck scripts/*.sh .ci/run
	ruff check scripts examples internal
	mypy --strict --ignore-missing-imports scripts examples

clean:
	rm -rf bin

compilers:
	@scripts/need.sh go gcc
