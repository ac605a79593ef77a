# Runs the fuzzers that .clusterfuzzlite/ builds: as a gate on each pull request, and for an hour each night.
# The corpus that the nights grow is kept as an artifact, and the gate starts from it.
name: ClusterFuzzLite
on:
  pull_request:
  schedule:
    - cron: "41 2 * * *"
  workflow_dispatch:

permissions:
  actions: read
  contents: read

concurrency:
  group: clusterfuzzlite-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  fuzz:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
      - name: Build
        uses: google/clusterfuzzlite/actions/build_fuzzers@v1
        with:
          github-token: ${{ github.token }}
          sanitizer: address
          # Coverage reports do not see into kernels, so they cannot tell which fuzzers a change affects.
          keep-unaffected-fuzz-targets: true

      - name: Gate
        if: github.event_name == 'pull_request'
        uses: google/clusterfuzzlite/actions/run_fuzzers@v1
        with:
          github-token: ${{ github.token }}
          mode: code-change
          fuzz-seconds: 300

      - name: Batch
        if: github.event_name != 'pull_request'
        uses: google/clusterfuzzlite/actions/run_fuzzers@v1
        with:
          github-token: ${{ github.token }}
          mode: batch
          fuzz-seconds: 3600

      - name: Prune the corpus
        if: github.event_name != 'pull_request'
        uses: google/clusterfuzzlite/actions/run_fuzzers@v1
        with:
          github-token: ${{ github.token }}
          mode: prune
          fuzz-seconds: 600
