# For the pre-commit framework. The binary must be on PATH; see docs/git-hooks.md.
- id: hyperfixer
  name: hyperfixer
  description: Verifies the staged content with the gates that cost 50 or less.
  entry: hyperfixer git-hook pre-commit
  language: system
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit]
  minimum_pre_commit_version: 3.2.0

- id: hyperfixer-push
  name: hyperfixer (push)
  description: Verifies the pushed commit with every gate.
  entry: hyperfixer git-hook pre-push
  language: system
  pass_filenames: false
  always_run: true
  stages: [pre-push]
  minimum_pre_commit_version: 3.2.0
