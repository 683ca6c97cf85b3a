#!/bin/sh
# Records a test case. Run it in the root of a small project with a fault:
#   [PARSER=name] record.sh TOOL/CASE COMMAND...
# It needs jq. docs/parsers.md says what to do next.
set -eu
out=$(cd "$(dirname "$0")" && pwd)/$1
shift
mkdir -p "$out"
status=0
"$@" </dev/null >"$out/stdout" 2>"$out/stderr" || status=$?
for stream in "$out/stdout" "$out/stderr"; do
	sed "s|$(pwd -P)|@ROOT@|g" "$stream" >"$stream.new"
	mv "$stream.new" "$stream"
	[ -s "$stream" ] || rm "$stream"
done
find . -type d \( -name node_modules -o -name target -o -name __pycache__ -o -name '.?*' \) -prune -o -type f -print |
	cut -c3- | sort |
	jq -Rn --arg command "$*" --arg parser "${PARSER-}" --argjson exit "$status" \
		'{$command, $parser, $exit, files: [inputs]}' >"$out/case.json"
