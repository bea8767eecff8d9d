.PHONY: build test lint docs e2e bench fuzz data dist

TOOLS ?= $(or $(COMPATCTL_TOOLS),$(HOME)/.cache/compatctl-tools)
FUZZTIME ?= 1m
DIST ?= dist
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)

# With cgo, kustomize's loader of Go plugins makes the linker keep all unused code. compatctl runs no plugin.
build: ## bin/compatctl
	go build -tags kustomize_disable_go_plugin_support -o bin/compatctl ./cmd/compatctl

test: ## needs only Go
	go test ./...

lint: ## needs golangci-lint and actionlint on PATH
	go build ./...
	go vet -tags e2e ./...
	golangci-lint run
	actionlint

docs: ## rewrite docs/rules.md and the transcripts in the manual, and add to the list of promises
	go test ./cmd/compatctl -run 'TestDocs|TestContract' -update

e2e: ## against real API servers and Helm builds, which micromamba installs
	.ci/e2e-tools >/dev/null
	go test -tags e2e -count=1 -timeout 40m ./e2e

bench: ## beside kubeconform and Helm; COMPATCTL_BENCH_FILE names a real components file
	.ci/e2e-tools >/dev/null
	GOBIN=$(TOOLS)/kubeconform/bin go install github.com/yannh/kubeconform/cmd/kubeconform@v0.7.0
	go test -tags e2e -run '^$$' -bench . -benchtime 1x ./e2e
	go test -p 1 -run '^$$' -bench . ./...

fuzz: ## each fuzz target for FUZZTIME
	@grep -ro --include='*_test.go' '^func Fuzz[A-Za-z0-9]*' . | while IFS=: read -r file target; do \
		go test "$$(dirname "$$file")" -run '^$$' -fuzz "^$${target#func }$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 20x || exit 1; \
	done

data: ## add upstream's new releases to the data, and say what is left to read; ARGS=-list only lists them
	@go run ./internal/upstream/update $(ARGS)

dist: ## an archive for this platform, or for GOOS and GOARCH, and its checksum
	rm -rf $(DIST)/stage && mkdir -p $(DIST)/stage
	CGO_ENABLED=0 go build -trimpath -ldflags '-s -w -X main.version=$(VERSION)' -o $(DIST)/stage/ ./cmd/compatctl
	cp -R LICENSE README.md docs examples schemas $(DIST)/stage
	cd $(DIST)/stage && tar -czf ../compatctl_$(VERSION:v%=%)_$$(go env GOOS)_$$(go env GOARCH).tar.gz *
	cd $(DIST) && rm -r stage && $$(command -v sha256sum || echo shasum -a 256) compatctl_*.tar.gz >checksums.txt
