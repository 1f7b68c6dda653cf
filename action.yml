name: iree-triage
description: Re-run reported IREE compile failures, and say whether they still fail.
branding:
  icon: check-circle
  color: blue

inputs:
  token:
    description: A token that may write issues, and read contents, actions and pull requests.
    default: ${{ github.token }}
  upstream-token:
    description: A token that may read IREE's artifacts and pull requests, where `token` cannot.
    default: ""
  dry-run:
    description: With "true", what would be posted goes to the run's summary instead.
    default: "false"
  release:
    description: With "true", a sweep posts its changes however many there are.
    default: "false"
  report:
    description: With "true", the run only puts the weekly report in its summary.
    default: "false"
  devices:
    description: On a self-hosted runner, the GPU drivers that modules may be run with. Any of cuda, hip and vulkan.
    default: ""
  cache-gb:
    description: Room in the Actions cache for the releases most often needed, before the runner compresses them.
    default: "2"

outputs:
  status:
    description: The verdict, if this run reached one for its issue.
    value: ${{ steps.triage.outputs.status }}

# No expression stands in any `run`. Values arrive as variables, and issue text only through the event file.
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@ece7cb06caefa5fff74198d8649806c4678c61a1 # v6.3.0
      with:
        python-version: "3.11" # the one that most IREE releases have a wheel for
        update-environment: false

    - name: Install iree-triage
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        venv=$RUNNER_TEMP/iree-triage/venv
        cd "$GITHUB_ACTION_PATH"
        "$PYTHON" -m venv --without-pip "$venv"
        with_pip() {
          "$PYTHON" -m pip --python "$venv" install --quiet --disable-pip-version-check -c constraints.txt "$@"
        }
        with_pip uv
        # uv reads none of pip's settings, so it is told of a mirror, and whatever else stops it is left to pip.
        index=${PIP_INDEX_URL:-$("$PYTHON" -m pip config get global.index-url 2>/dev/null || true)}
        if [ -n "$index" ]; then export UV_DEFAULT_INDEX=$index; fi
        "$venv/bin/uv" pip install --quiet --python "$venv" -c constraints.txt --excludes action-excludes.txt . ||
          with_pip .

    # Most comments and labels are none of the bot's concern. They should not wait for 2 GB of caches.
    - id: look
      name: Look at the comment
      if: ${{ github.event_name == 'issue_comment' || github.event.label }}
      shell: bash
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
      run: '"$RUNNER_TEMP/iree-triage/venv/bin/iree-triage" action --look'

    # A cache cannot be overwritten, so each is saved under a new key and the newest is found by its prefix.
    - name: Restore the releases
      if: ${{ steps.look.outputs.idle != 'true' }}
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ runner.temp }}/iree-triage/cache/compilers
        key: iree-triage-releases-${{ runner.arch }}-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: iree-triage-releases-${{ runner.arch }}-

    - name: Restore the history
      if: ${{ steps.look.outputs.idle != 'true' }}
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ runner.temp }}/iree-triage/history.sqlite
        key: iree-triage-history-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: iree-triage-history-

    - id: triage
      name: Triage
      if: ${{ steps.look.outputs.idle != 'true' }}
      shell: bash
      env:
        GITHUB_TOKEN: ${{ inputs.token }}
        TRIAGE_UPSTREAM_TOKEN: ${{ inputs.upstream-token }}
        TRIAGE_DRY_RUN: ${{ inputs.dry-run }}
        TRIAGE_DEVICES: ${{ inputs.devices || env.TRIAGE_DEVICES }}
        TRIAGE_CACHE_DIR: ${{ runner.temp }}/iree-triage/cache
        KEEP_GB: ${{ inputs.cache-gb }}
        RELEASE: ${{ inputs.release }}
        REPORT: ${{ inputs.report }}
      run: |
        # A warning may quote an issue, which the runner must not take for a command of its own.
        pause=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
        echo "::stop-commands::$pause"
        trap 'echo "::$pause::"' EXIT
        options=(--history "$RUNNER_TEMP/iree-triage/history.sqlite")
        if [ -n "${KEEP_GB:-}" ]; then options+=(--keep-gb "$KEEP_GB"); fi
        if [ "$RELEASE" = true ]; then options+=(--release); fi
        if [ "${REPORT:-}" = true ]; then options+=(--report); fi
        "$RUNNER_TEMP/iree-triage/venv/bin/iree-triage" action "${options[@]}" 2>&1

    # Runs for issues and comments can only read caches, so sweeps save: the releases when their choice has changed.
    - name: Save the releases
      if: ${{ !cancelled() && steps.triage.outputs.new-compilers == 'true' }}
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ runner.temp }}/iree-triage/cache/compilers
        key: iree-triage-releases-${{ runner.arch }}-${{ github.run_id }}-${{ github.run_attempt }}

    - name: Save the history
      if: ${{ !cancelled() && steps.triage.outputs.has-history == 'true' && !github.event.issue && !github.event.workflow_run }}
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ runner.temp }}/iree-triage/history.sqlite
        key: iree-triage-history-${{ github.run_id }}-${{ github.run_attempt }}
