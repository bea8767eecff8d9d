.PHONY: build test lint docs e2e bench dist

build: ## bin/compatctl
	go build -o bin/compatctl ./cmd/compatctl

test: ## needs only Go
	go test ./...

lint: ## needs golangci-lint and actionlint on PATH
	go build ./...
	go vet -tags e2e ./...
	golangci-lint run
	actionlint

docs: ## rewrite docs/rules.md and the transcripts in the manual
	go test ./cmd/compatctl -run TestDocs -update

e2e: ## against real API servers and Helm builds, which micromamba installs
	.ci/e2e-tools >/dev/null
	go test -tags e2e -count=1 ./e2e
