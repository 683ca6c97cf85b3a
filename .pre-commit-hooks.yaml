# For the pre-commit framework; see docs/git-hooks.md.
#
# pre-commit builds every main package of a Go repository, and puts their folder first on PATH.
# These entries take it off again: the gates must neither find the benchmark there, nor get
# other cache keys than in a terminal.
- id: hyperfixer
  name: hyperfixer
  description: Verifies the staged content with the gates that cost 50 or less.
  entry: sh -c 'binary=$(command -v hyperfixer) && PATH=${PATH#*:} exec "$binary" "$@"' sh git-hook pre-commit
  language: golang
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit]
  minimum_pre_commit_version: 3.2.0

- id: hyperfixer-push
  name: hyperfixer (push)
  description: Verifies the pushed commit with every gate.
  entry: sh -c 'binary=$(command -v hyperfixer) && PATH=${PATH#*:} exec "$binary" "$@"' sh git-hook pre-push
  language: golang
  pass_filenames: false
  always_run: true
  stages: [pre-push]
  minimum_pre_commit_version: 3.2.0

# The same, with a hyperfixer that is on PATH already.
- id: hyperfixer-system
  name: hyperfixer
  description: Verifies the staged content with the gates that cost 50 or less.
  entry: hyperfixer git-hook pre-commit
  language: system
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit]
  minimum_pre_commit_version: 3.2.0

- id: hyperfixer-push-system
  name: hyperfixer (push)
  description: Verifies the pushed commit with every gate.
  entry: hyperfixer git-hook pre-push
  language: system
  pass_filenames: false
  always_run: true
  stages: [pre-push]
  minimum_pre_commit_version: 3.2.0
