#!/usr/bin/env bash
# The shell steps of action.yml, one function each. Inputs arrive as HYPERFIXER_ACTION_*,
# and nothing here writes to GITHUB_ENV or GITHUB_PATH, so the job stays as it was.
set -euo pipefail

# actions/cache matches an entry only under the path that it was saved from, as written, and
# only a path in the workspace is the same on every runner. Gates must not see these files
# there, so they move to the runner's temporary folder meanwhile.
readonly transit=$GITHUB_WORKSPACE/.hyperfixer-action
readonly state=$RUNNER_TEMP/hyperfixer-action

# Long enough to keep the passes of gates that a few red runs skipped.
readonly keep_unused=3d

refuse() {
  printf '::error title=hyperfixer::%s\n' "$1"
  exit 2
}

output() { printf '%s=%s\n' "$1" "$2" >>"$GITHUB_OUTPUT"; }

checksum=(sha256sum)
command -v sha256sum >/dev/null || checksum=(shasum -a 256)
digest() { "${checksum[@]}" | cut -c 1-32; }

# A ref such as main moves, so the binary is known by the content of its sources.
sources() (
  cd "$GITHUB_ACTION_PATH"
  find . \( -name '.?*' -o -name testdata -o -name docs \) -prune -o -type f -print0 | LC_ALL=C sort -z | xargs -0 "${checksum[@]}"
)

step_keys() {
  local platform=$RUNNER_OS-$RUNNER_ARCH binary project job
  rm -rf "$transit" "$state"
  binary=$(sources | digest)
  project=hyperfixer-cache-$platform-$(printf '%s\0' "$HYPERFIXER_ACTION_DIRECTORY" "$HYPERFIXER_ACTION_CONFIG" | digest)-
  job=$project$(printf '%s\0' "$GITHUB_JOB" "$HYPERFIXER_ACTION_MATRIX" "$HYPERFIXER_ACTION_MAX_COST" "$HYPERFIXER_ACTION_ARGS" | digest)-
  output binary "hyperfixer-binary-$platform-$binary"
  output project "$project"
  output job "$job"
  # An entry never changes, so each run saves under a key of its own.
  output run "$job$GITHUB_RUN_ID-$GITHUB_RUN_ATTEMPT"
}

step_build() {
  local go
  for go in "$(command -v go)" "${RUNNER_TOOL_CACHE:-}"/go/*/*/bin/go; do
    [[ -x $go ]] || continue
    # Go fetches the toolchain that go.mod asks for, and that stays out of the job's module cache.
    PATH=$(cd "${go%/*}" && pwd):$PATH GOROOT='' GOTOOLCHAIN=auto GOMODCACHE=$state/modules GOFLAGS=-modcacherw \
      bash "$GITHUB_ACTION_PATH/packaging/build.sh" --no-npm --out "$transit/bin" host
    return
  done
  refuse "Go 1.21 or later is needed to build hyperfixer, and there is none on PATH or in the tool cache"
}

# Enters the project, and sets binary and the flags that say where things are.
locate() {
  cd "$GITHUB_WORKSPACE"
  CDPATH='' cd -- "${HYPERFIXER_ACTION_DIRECTORY:-.}" 2>/dev/null || return
  binary=("$state"/files/bin/hyperfixer-*)
  flags=("--cache-dir=$state/files/cache")
  [[ -z $HYPERFIXER_ACTION_CONFIG ]] || flags+=("--config=$HYPERFIXER_ACTION_CONFIG")
}

step_run() {
  local word
  mkdir -p "$state"
  mv "$transit" "$state/files"
  locate || refuse "working-directory is not a directory"
  [[ -z $HYPERFIXER_ACTION_MAX_COST ]] || flags+=("--max-cost=$HYPERFIXER_ACTION_MAX_COST")
  # xargs reads quotes as a shell does, and expands nothing. The first word is there since it may run once on no input.
  xargs printf '%s\0' <<<"run ${HYPERFIXER_ACTION_ARGS//$'\r'/}" >"$state/words" || refuse "args has an unmatched quote"
  local words=()
  while IFS= read -r -d '' word; do words+=("$word"); done <"$state/words"
  exec "${binary[0]}" "${words[@]}" "${flags[@]}"
}

step_prune() {
  [[ -d $state/files/cache ]] && locate || return 0
  # A cache that cannot be pruned, as under a broken config, is still worth saving.
  "${binary[0]}" cache prune --unused-since "$keep_unused" "${flags[@]}" 2>/dev/null || echo "The cache was not pruned."
  mkdir -p "$transit"
  mv "$state/files/cache" "$transit/cache"
  output ready true
}

step_clean() { rm -rf "$transit" "$state"; }

"step_$1"
