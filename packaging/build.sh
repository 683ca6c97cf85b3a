#!/usr/bin/env bash
# Builds the static binaries, their npm packages and a list of checksums. See docs/install.md.
set -euo pipefail
unset CDPATH

readonly all_targets=(linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64)
source=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

refuse() {
  printf 'build.sh: %s\n' "$1" >&2
  printf 'usage: build.sh [--out DIR] [--version X.Y.Z] [--no-npm] [host | OS/ARCH]...\n' >&2
  exit 2
}

out=$source/dist
version=$(sed -n 's/^var version = "\(.*\)".*/\1/p' "$source/cmd/hyperfixer/main.go")
pack=true
targets=()
while (($#)); do
  case $1 in
  --out) out=${2:-} && shift ;;
  --version) version=${2:-} && shift ;;
  --no-npm) pack=false ;;
  host) targets+=("$(go env GOHOSTOS)/$(go env GOHOSTARCH)") ;;
  *) targets+=("$1") ;;
  esac
  shift || refuse "an option lacks its value"
done
((${#targets[@]})) || targets=("${all_targets[@]}")
for target in "${targets[@]}"; do
  [[ $target != *' '* && " ${all_targets[*]} " == *" $target "* ]] || refuse "\"$target\" is none of: host ${all_targets[*]}"
done
[[ $version =~ ^[0-9]+\.[0-9]+\.[0-9]+(-[0-9A-Za-z.-]+)?$ ]] || refuse "\"$version\" is not a version such as 1.2.3 or 1.2.3-rc.1"
[[ $out ]] || refuse "--out needs a directory"
! $pack || command -v npm >/dev/null || refuse "npm is not on PATH; --no-npm builds the binaries alone"

# All is made here first, so that a failure leaves the last build as it was.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/made"

# The caller's settings are for the caller's code: none of them may shape these binaries.
compile() {
  (cd "$source" && CGO_ENABLED=0 GOOS=$1 GOARCH=$2 GOAMD64=v1 GOARM64=v8.0 GOWORK=off GOEXPERIMENT='' GOFLAGS=-modcacherw \
    go build -trimpath -buildvcs=false -ldflags "-s -w -X main.version=$version" -o "$3" ./cmd/hyperfixer)
}

# Packs the folder $1 under its own name. $2 has its further fields, as JSON.
pack_folder() {
  cp "$source/LICENSE" "$1"
  printf '{\n  "name": "%s",\n  "version": "%s",\n  "license": "MIT",\n  %s\n}\n' "${1##*/}" "$version" "$2" >"$1/package.json"
  (cd "$1" && npm pack --offline --ignore-scripts --loglevel=error --pack-destination "$work/made" >/dev/null)
}

# The launcher's package names only the platforms that were built, so that npm seeks no other in a registry.
platforms=
for target in $(printf '%s\n' "${targets[@]}" | sort -u); do
  os=${target%/*} arch=${target#*/} suffix=
  [[ $os != windows ]] || suffix=.exe
  binary=$work/made/hyperfixer-$os-$arch$suffix
  compile "$os" "$arch" "$binary"
  $pack || continue

  # Packages are named in Node's words, by which the launcher finds its own.
  os=${os/windows/win32} arch=${arch/amd64/x64}
  name=hyperfixer-go-$os-$arch
  mkdir -p "$work/$name/bin"
  install -m 755 "$binary" "$work/$name/bin/hyperfixer$suffix"
  pack_folder "$work/$name" "\"description\": \"The hyperfixer binary for $os on $arch\",
  \"os\": [\"$os\"],
  \"cpu\": [\"$arch\"],
  \"preferUnplugged\": true"
  platforms+="${platforms:+, }\"$name\": \"$version\""
done

if $pack; then
  mkdir "$work/hyperfixer-go"
  install -m 755 "$source/packaging/npm/launcher.js" "$work/hyperfixer-go"
  pack_folder "$work/hyperfixer-go" "\"description\": \"Runs a project's quality gates, cheapest first, and says what to fix\",
  \"bin\": { \"hyperfixer\": \"launcher.js\" },
  \"engines\": { \"node\": \">=20\" },
  \"optionalDependencies\": { $platforms }"
fi

checksum=(sha256sum)
command -v sha256sum >/dev/null || checksum=(shasum -a 256)
(cd "$work/made" && "${checksum[@]}" hyperfixer-* >SHA256SUMS)
mkdir -p -- "$out"
mv -f -- "$work/made"/* "$out"
cat -- "$out/SHA256SUMS"
