name: hyperfixer
description: Runs a project's quality gates, cheapest first, with a cache that is kept between runs.

inputs:
  config:
    description: The config, from working-directory. By default hyperfixer.config.json, there or above.
    default: ""
  max-cost:
    description: Run only the gates that cost this much or less, and what they depend on.
    default: ""
  working-directory:
    description: Where to run, from the workspace.
    default: "."
  args:
    description: More flags for `hyperfixer run`. Quotes group words; nothing is expanded.
    default: ""

runs:
  using: composite
  steps:
    - name: Name the caches
      id: keys
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/packaging/action.sh" keys
      env:
        HYPERFIXER_ACTION_CONFIG: ${{ inputs.config }}
        HYPERFIXER_ACTION_MAX_COST: ${{ inputs.max-cost }}
        HYPERFIXER_ACTION_DIRECTORY: ${{ inputs.working-directory }}
        HYPERFIXER_ACTION_ARGS: ${{ inputs.args }}
        HYPERFIXER_ACTION_MATRIX: ${{ toJSON(matrix) }}

    - name: Restore the binary
      id: binary
      uses: actions/cache/restore@v5
      with:
        path: .hyperfixer-action/bin
        key: ${{ steps.keys.outputs.binary }}

    - name: Build the binary
      if: steps.binary.outputs.cache-hit != 'true'
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/packaging/action.sh" build

    - name: Save the binary
      if: steps.binary.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: .hyperfixer-action/bin
        key: ${{ steps.keys.outputs.binary }}

    - name: Restore the cache
      uses: actions/cache/restore@v5
      with:
        path: .hyperfixer-action/cache
        key: ${{ steps.keys.outputs.run }}
        restore-keys: |
          ${{ steps.keys.outputs.job }}
          ${{ steps.keys.outputs.project }}

    - name: Run the gates
      shell: bash
      run: exec bash "$GITHUB_ACTION_PATH/packaging/action.sh" run
      env:
        HYPERFIXER_ACTION_CONFIG: ${{ inputs.config }}
        HYPERFIXER_ACTION_MAX_COST: ${{ inputs.max-cost }}
        HYPERFIXER_ACTION_DIRECTORY: ${{ inputs.working-directory }}
        HYPERFIXER_ACTION_ARGS: ${{ inputs.args }}

    - name: Prune the cache
      id: prune
      if: always()
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/packaging/action.sh" prune
      env:
        HYPERFIXER_ACTION_CONFIG: ${{ inputs.config }}
        HYPERFIXER_ACTION_DIRECTORY: ${{ inputs.working-directory }}

    - name: Save the cache
      if: always() && steps.prune.outputs.ready == 'true'
      uses: actions/cache/save@v5
      with:
        path: .hyperfixer-action/cache
        key: ${{ steps.keys.outputs.run }}

    - name: Clean up
      if: always()
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/packaging/action.sh" clean
