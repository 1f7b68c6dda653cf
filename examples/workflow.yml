# Copy this to .github/workflows/iree-triage.yml on the default branch, and fill in the `uses` line.
name: Triage compile failures

on:
  issues:
    types: [opened, edited, closed, reopened, labeled, unlabeled]
  issue_comment:
    types: [created, edited, deleted]
  workflow_run: # checks a pull request's fix once its wheels are built; this fires only in IREE's own repository
    workflows: [PkgCI]
    types: [completed]
  schedule:
    - cron: "43 14 * * *" # retests the known issues on the newest nightly
    - cron: "17 6 * * 1" # the weekly report; `report` below names this line
  workflow_dispatch:
    inputs:
      release:
        description: Post the sweep's changes however many there are
        type: boolean
        default: false
      report:
        description: Only write the weekly report, in the run's summary
        type: boolean
        default: false

permissions: {}

jobs:
  triage:
    if: >-
      (!github.event.issue || (!github.event.issue.pull_request && github.event.sender.type != 'Bot')) &&
      (!github.event.workflow_run || (github.event.workflow_run.event == 'pull_request' &&
      github.event.workflow_run.head_repository.full_name == github.repository))
    runs-on: ubuntu-24.04
    timeout-minutes: ${{ github.event.issue && 60 || 300 }}
    permissions:
      actions: read
      contents: read
      issues: write
      pull-requests: read
    # One run at a time for each issue, or two could each post a comment.
    concurrency:
      group: iree-triage-${{ github.event.issue.number || 'sweep' }}
      cancel-in-progress: false
      queue: max # by default a newer run cancels the one that waits, which may be an edit's or a `release`
    steps:
      - uses: OWNER/iree-triage@COMMIT # the repository that holds your copy, and a commit's full hash
        with:
          release: ${{ inputs.release || false }}
          report: ${{ inputs.report || github.event.schedule == '17 6 * * 1' }}
          dry-run: false # with true, nothing is posted, and the run's summary shows what would be
