version: "2"

run:
  build-tags: [integration]
  relative-path-mode: gomod

linters:
  # errcheck, govet, ineffassign, staticcheck and unused.
  default: standard
  enable:
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - forbidigo
    - gocheckcompilerdirectives
    - gochecknoinits
    - misspell
    - nolintlint
    - revive
    - unconvert

  settings:
    depguard:
      # Each layer is denied the whole module, then allowed itself and the layers below it.
      rules:
        # Verdicts come from runner alone, so the command reaches neither the store nor the hasher.
        main:
          list-mode: lax
          files: ["${base-path}/cmd/hyperfixer/**", "!$test"]
          allow:
            - github.com/hyperfixer/hyperfixer/cmd/internal/
            - github.com/hyperfixer/hyperfixer/runner
            - github.com/hyperfixer/hyperfixer/report
            - github.com/hyperfixer/hyperfixer/graph
            - github.com/hyperfixer/hyperfixer/parsers
            - github.com/hyperfixer/hyperfixer/internal/
          deny: &upwards
            - pkg: github.com/hyperfixer/hyperfixer/
              desc: imports run down the layers in docs/architecture.md only
        front-ends:
          list-mode: lax
          files: ["${base-path}/cmd/internal/**"]
          allow:
            - github.com/hyperfixer/hyperfixer/cmd/internal/
            - github.com/hyperfixer/hyperfixer/runner
            - github.com/hyperfixer/hyperfixer/report
            - github.com/hyperfixer/hyperfixer/cas
            - github.com/hyperfixer/hyperfixer/graph
            - github.com/hyperfixer/hyperfixer/hashing
            - github.com/hyperfixer/hyperfixer/parsers
            - github.com/hyperfixer/hyperfixer/internal/
          deny: *upwards
        runner:
          list-mode: lax
          files: ["${base-path}/runner/**"]
          allow:
            - github.com/hyperfixer/hyperfixer/runner
            - github.com/hyperfixer/hyperfixer/report
            - github.com/hyperfixer/hyperfixer/cas
            - github.com/hyperfixer/hyperfixer/graph
            - github.com/hyperfixer/hyperfixer/hashing
            - github.com/hyperfixer/hyperfixer/parsers
            - github.com/hyperfixer/hyperfixer/internal/
          deny: *upwards
        report:
          list-mode: lax
          files: ["${base-path}/report/**"]
          allow:
            - github.com/hyperfixer/hyperfixer/report
            - github.com/hyperfixer/hyperfixer/cas
            - github.com/hyperfixer/hyperfixer/graph
            - github.com/hyperfixer/hyperfixer/hashing
            - github.com/hyperfixer/hyperfixer/parsers
            - github.com/hyperfixer/hyperfixer/internal/
          deny: *upwards
        cas:
          list-mode: lax
          files: ["${base-path}/cas/**"]
          allow:
            - github.com/hyperfixer/hyperfixer/cas
            - github.com/hyperfixer/hyperfixer/graph
            - github.com/hyperfixer/hyperfixer/hashing
            - github.com/hyperfixer/hyperfixer/parsers
            - github.com/hyperfixer/hyperfixer/internal/
          deny: *upwards
        graph:
          list-mode: lax
          files: ["${base-path}/graph/**"]
          allow:
            - github.com/hyperfixer/hyperfixer/graph
            - github.com/hyperfixer/hyperfixer/hashing
            - github.com/hyperfixer/hyperfixer/parsers
            - github.com/hyperfixer/hyperfixer/internal/
          deny: *upwards
        hashing:
          list-mode: lax
          files: ["${base-path}/hashing/**"]
          allow:
            - github.com/hyperfixer/hyperfixer/hashing
            - github.com/hyperfixer/hyperfixer/internal/
          deny: *upwards
        parsers:
          list-mode: lax
          files: ["${base-path}/parsers/**"]
          allow:
            - github.com/hyperfixer/hyperfixer/parsers
            - github.com/hyperfixer/hyperfixer/internal/
          deny: *upwards
        internal:
          list-mode: lax
          files: ["${base-path}/internal/**"]
          allow:
            - github.com/hyperfixer/hyperfixer/internal/
          deny: *upwards
        # The benchmark knows the product only as a binary.
        bench:
          list-mode: lax
          files: ["${base-path}/bench/**"]
          allow:
            - github.com/hyperfixer/hyperfixer/bench
          deny: *upwards
        pebble:
          list-mode: lax
          files: ["$all", "!${base-path}/cas/**"]
          deny:
            - pkg: github.com/cockroachdb/pebble
              desc: only cas knows how the store is kept

    errcheck:
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln

    errorlint:
      # %v is how an error is wrapped without becoming part of the API.
      errorf: false

    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^(fmt\.Print(f|ln)?|print(ln)?|log\.Print(f|ln)?|os\.Std(out|err))$
          msg: only cmd prints; emit an event or take an io.Writer
        - pattern: ^(os\.Exit|log\.(Fatal|Panic)(f|ln)?)$
          msg: only cmd exits; return an error
        - pattern: ^(os|syscall|unix)\.(Chdir|Fchdir)$
          msg: the working directory belongs to the caller

    revive:
      rules:
        - name: context-as-argument
        - name: error-return
        - name: exported
          arguments: [disable-stuttering-check]
        - name: indent-error-flow

  exclusions:
    rules:
      # Tests print in examples, and exit where they stand in for a child process.
      - linters: [forbidigo]
        path: ^(cmd|bench)/|_test\.go$
      - linters: [errcheck]
        text: Error return value of `(.*\.Close|os\.Remove(All)?)` is not checked

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
