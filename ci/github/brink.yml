# brink on GitHub Actions: a gate on each change, and a campaign each night. Copy this file to .github/workflows/,
# and fill in the first two settings. The others are in brink's docs/ci.md.
name: brink

env:
  BRINK_REPOSITORY: "" # where git fetches brink from
  BRINK_TARGETS: "" # such as fuzz/*.brink.cu
  BRINK_FLAGS: "" # such as -Iinclude
  BRINK_REVISION: HEAD # a tag or a whole commit hash keeps brink as it is

on:
  pull_request:
  merge_group:
  push:
    branches: [main, master]
  schedule:
    - cron: "23 2 * * *"
  workflow_dispatch:

permissions:
  contents: read
  security-events: write # for code scanning
  actions: read # for code scanning in a private repository

jobs:
  gate:
    if: github.event_name != 'schedule' && github.event_name != 'workflow_dispatch'
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 45
    concurrency:
      group: ${{ github.workflow }}-gate-${{ github.event.number || github.run_id }}
      cancel-in-progress: true
    env:
      BRINK_TIME: 2m
    steps: &steps
      - name: Install git
        run: command -v git || { apt-get -qq update && apt-get -qq install --no-install-recommends ca-certificates git zstd; }
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - name: Fetch brink
        run: |
          git init --quiet .brink/source
          git -C .brink/source fetch --quiet --depth 1 -- "${BRINK_REPOSITORY:?fill it in}" "$BRINK_REVISION"
          git -C .brink/source checkout --quiet --force FETCH_HEAD
      - uses: ./.brink/source/ci/github
        with:
          job: ${{ github.job }}

  nightly:
    if: github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 120
    concurrency: ${{ github.workflow }}-nightly-${{ github.ref }}
    env:
      BRINK_TIME: 1h
    steps: *steps

  # Set the repository's variable BRINK_GPU to cuda or hip to turn this on, and give the runner that label.
  # This job runs for no pull request.
  gpu:
    if: vars.BRINK_GPU && (github.event_name == 'schedule' || github.event_name == 'workflow_dispatch')
    runs-on: [self-hosted, "${{ vars.BRINK_GPU }}"]
    timeout-minutes: 90
    concurrency: ${{ github.workflow }}-gpu-${{ github.ref }}
    env:
      BRINK_GPU: ${{ vars.BRINK_GPU }}
      BRINK_TIME: 30m
    steps: *steps
