name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # .ci/api reads the first release
      - uses: actions/setup-go@v5
        with:
          go-version: 1.26.x # go.mod names the oldest Go that can build, which lacks the security fixes
          check-latest: true
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run

  action:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - name: The good release passes
        uses: ./
        with:
          path: examples/infrastructure-wren/v0.4.1
          release: v0.4.1
          previous: none
      - name: The breaking release is judged
        id: breaking
        uses: ./
        with:
          path: examples/infrastructure-wren/v0.4.2
          release: v0.4.2
          previous: examples/infrastructure-wren/v0.4.1
          fail-on: never
      - name: It was found incompatible
        run: test "$VERDICT" = incompatible
        env:
          VERDICT: ${{ steps.breaking.outputs.verdict }}
