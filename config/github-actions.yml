# Fails a build that breaches a contract, or that is worse than a baseline. It needs no database.
#
# 1. Copy this file to .github/workflows/auditor.yml, and change the lines marked CHANGE.
#    It reads auditor.yaml in the repository's root, or the file that $AUDITOR_CONFIG names.
# 2. Once it is merged, open Actions > auditor > Run workflow, and tick "accept".
#
# Only that box moves the baseline. If each passing build did, a bot could get a little worse each
# time and never fail. Tick it again after an improvement, or a change to the hold-out or a check.
name: auditor

on:
  pull_request:
  push:
    branches: [main] # CHANGE, if your default branch has another name.
  schedule:
    - cron: "17 4 * * 1,4"
  workflow_dispatch:
    inputs:
      accept:
        description: Accept this build as the baseline, unless it is breached or blind
        type: boolean
        default: false

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  audit:
    # Pull requests from forks and from Dependabot get no secrets, so they are audited once merged.
    # GitHub counts a skipped job as passed. Don't use pull_request_target: it runs their code with
    # your secrets.
    if: >-
      github.event_name != 'schedule' && (github.event_name != 'pull_request' ||
      (github.event.pull_request.head.repo.full_name == github.repository &&
      github.actor != 'dependabot[bot]'))
    runs-on: ubuntu-latest
    timeout-minutes: 60
    env:
      # CHANGE to where you got auditor. Name a commit, so that the judge changes only when you say.
      AUDITOR_SOURCE: git+https://example.com/OWNER/auditor.git@COMMIT
      # CHANGE to the secrets that your bot and your auditor.yaml read.
      BOT_TOKEN: ${{ secrets.BOT_TOKEN }}
      ACCEPT: ${{ inputs.accept == true }}
      ON_DEFAULT_BRANCH: ${{ github.ref_name == github.event.repository.default_branch }}
    steps:
      - name: Accept only from the default branch
        if: env.ACCEPT == 'true' && env.ON_DEFAULT_BRANCH != 'true'
        run: |
          echo "::error::Accept a build of the default branch. Other branches can't share a cache."
          exit 1

      - uses: actions/checkout@v5
        with:
          persist-credentials: false

      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"

      - name: Install auditor
        run: pip install "$AUDITOR_SOURCE"

      # A cache can't be changed, so each is saved under a new key, and a prefix finds the newest.
      - name: Restore the baseline
        uses: actions/cache/restore@v5
        with:
          path: auditor-baseline.jsonl
          key: auditor-baseline-
          restore-keys: auditor-baseline-

      - name: Restore the judge's model
        id: restored
        uses: actions/cache/restore@v5
        with:
          path: ~/.cache/huggingface/hub
          key: auditor-model-
          restore-keys: auditor-model-

      # CHANGE to what starts this build's bot in the background, and returns once it answers.
      - name: Start the bot
        run: ./start-bot.sh

      # If the config has several audits, name one after `coverage`. Reports go to the job's
      # summary, because the log would take an answer such as "::error::" for a command.
      - name: Audit this build
        run: |
          mkdir -p auditor-reports
          auditor coverage --no-store --allow-undecided \
            --export auditor-reports/run.jsonl --html auditor-reports/report.html \
            --markdown "$GITHUB_STEP_SUMMARY" > auditor-reports/report.txt || {
            status=$?
            echo "::error::The audit failed (3 is breached, 5 is blind). See the job's summary."
            exit "$status"
          }

      # To pass only a build that is shown to be within two points, add `--margin 0.02`.
      - name: Compare it with the baseline
        run: |
          if [[ ! -f auditor-baseline.jsonl ]]; then
            [[ $ACCEPT == true ]] && exit 0
            said="There is no baseline: none was accepted, or its cache was evicted."
            remedy="Run this workflow on the default branch, and tick accept."
            if [[ $ON_DEFAULT_BRANCH == true ]]; then
              echo "::error::$said $remedy"
              exit 1
            fi
            echo "::warning::$said Only the contracts were checked. $remedy"
            exit 0
          fi
          status=0
          auditor compare auditor-baseline.jsonl auditor-reports/run.jsonl \
            > auditor-reports/comparison.txt || status=$?
          printf '## Against the baseline\n\n' >> "$GITHUB_STEP_SUMMARY"
          sed 's/^/    /' auditor-reports/comparison.txt >> "$GITHUB_STEP_SUMMARY"
          if [[ $status != 0 && $ACCEPT != true ]]; then
            echo "::error::The comparison failed (3 is worse, 4 undecided, 5 blind). See the job's summary."
            exit "$status"
          fi

      - name: Make it the baseline
        if: env.ACCEPT == 'true'
        run: cp auditor-reports/run.jsonl auditor-baseline.jsonl

      - name: Save the baseline
        if: env.ACCEPT == 'true'
        uses: actions/cache/save@v5
        with:
          path: auditor-baseline.jsonl
          key: auditor-baseline-${{ github.run_id }}-${{ github.run_attempt }}

      - name: Name the judge's model by its files
        id: model
        if: env.ON_DEFAULT_BRANCH == 'true'
        run: |
          cd ~/.cache/huggingface/hub 2> /dev/null || exit 0
          files=$(find . -path '*/snapshots/*' | sort | sha256sum)
          echo "key=auditor-model-${files:0:16}" >> "$GITHUB_OUTPUT"

      - name: Save the judge's model
        if: steps.model.outputs.key && steps.model.outputs.key != steps.restored.outputs.cache-matched-key
        uses: actions/cache/save@v5
        with:
          path: ~/.cache/huggingface/hub
          key: ${{ steps.model.outputs.key }}

      # These and the baseline quote the hold-out. In a public repository, anyone can read them.
      - name: Keep the reports
        if: always()
        uses: actions/upload-artifact@v6
        with:
          name: auditor-reports-${{ github.run_attempt }}
          path: auditor-reports
          if-no-files-found: ignore

  # GitHub evicts a cache that goes unread for seven days. This reads it, and asks the bot nothing.
  keep-the-baseline:
    if: github.event_name == 'schedule'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/cache/restore@v5
        with:
          path: auditor-baseline.jsonl
          key: auditor-baseline-
          restore-keys: auditor-baseline-
          fail-on-cache-miss: true
