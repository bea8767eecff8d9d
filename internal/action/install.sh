#!/usr/bin/env bash
# Puts compatctl into $RUNNER_TEMP/compatctl-bin. For a release tag it downloads that release, and else it builds
# the Action's checkout. It changes neither PATH nor any setting of the job's own Go.
set -euo pipefail

temp="${RUNNER_TEMP//\\//}"
bin="$temp/compatctl-bin"
work="$(mktemp -d "$temp/compatctl-install.XXXXXX")"
trap 'rm -rf "$work"' EXIT
mkdir -p "$bin"

case "${RUNNER_OS:-$(uname -s)}" in
  Windows) os=windows suffix=zip exe=.exe ;;
  macOS | Darwin) os=darwin suffix=tar.gz exe= ;;
  *) os=linux suffix=tar.gz exe= ;;
esac
case "${RUNNER_ARCH:-$(uname -m)}" in
  X64 | x86_64) arch=amd64 ;;
  ARM64 | arm64 | aarch64) arch=arm64 ;;
  *) arch=other ;;
esac

# download URL FILE
download() {
  curl --fail --silent --show-error --location --retry 3 --connect-timeout 10 --max-time 300 --output "$2" "$1"
}

# verify FILE SUM ends the step if they differ: building instead would hide that a download was tampered with.
verify() {
  local sum
  sum="$(if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi <"$1")"
  if [ "${sum%% *}" != "$2" ]; then
    echo "::error title=compatctl::${1##*/} does not have its published checksum"
    exit 1
  fi
}

# unpack FILE unpacks an archive in the folder of work.
unpack() {
  if [ "$suffix" = zip ]; then (cd "$work" && unzip -q "$1"); else (cd "$work" && tar -xzf "$1"); fi
}

if [[ "${ACTION_REF:-}" =~ ^v[0-9]+\.[0-9]+\.[0-9]+(-[0-9A-Za-z.-]+)?$ ]]; then
  release="${GITHUB_SERVER_URL:-https://github.com}/$ACTION_REPOSITORY/releases/download/$ACTION_REF"
  archive="compatctl_${ACTION_REF#v}_${os}_${arch}.$suffix"
  if download "$release/checksums.txt" "$work/checksums.txt" && download "$release/$archive" "$work/$archive"; then
    verify "$work/$archive" "$(awk -v name="$archive" '$2 == name { print $1 }' "$work/checksums.txt")"
    unpack "$archive"
    mv -f "$work/compatctl$exe" "$bin/"
    exit 0
  fi
  echo "::warning title=compatctl::$archive could not be downloaded, so compatctl is built from source"
fi

# Any Go from 1.21 on fetches the toolchain that go.mod asks for. A runner without one gets a private copy.
go=go
unset GOROOT
if [ -z "$(GOTOOLCHAIN=local go env GOTOOLCHAIN 2>/dev/null)" ]; then
  download "${COMPATCTL_GO_URL:-https://go.dev}/VERSION?m=text" "$work/version"
  archive="$(head -n 1 "$work/version").$os-$arch.$suffix"
  download "${COMPATCTL_GO_URL:-https://dl.google.com/go}/$archive" "$work/$archive"
  download "${COMPATCTL_GO_URL:-https://dl.google.com/go}/$archive.sha256" "$work/sum"
  verify "$work/$archive" "$(cat "$work/sum")"
  unpack "$archive"
  go="$work/go/bin/go"
fi

# The caches are the Action's own, unless the job names some, so that they do not end up in what the job saves.
export GOCACHE="${GOCACHE:-$temp/compatctl-go/build}" GOMODCACHE="${GOMODCACHE:-$temp/compatctl-go/modules}"
export CGO_ENABLED=0 GOARCH='' GOOS='' GOFLAGS='-buildvcs=false -modcacherw' GOTOOLCHAIN=auto GOWORK=off
"$go" build -C "$GITHUB_ACTION_PATH" -o "$bin/" ./cmd/compatctl
