version: "2"
run:
  build-tags: [e2e]
  timeout: 15m
linters:
  default: standard
  enable: [bodyclose, copyloopvar, errorlint, gocognit, gocritic, misspell, nilerr, nolintlint, revive, unconvert, unparam, usestdlibvars]
  settings:
    gocognit:
      min-complexity: 30
    misspell:
      ignore-rules: [resourse] # the variable that Cluster API v0.3.7 misspelt
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/compatctl/compatctl]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
