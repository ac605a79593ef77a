# Fuzzes the built-in targets and rocPRIM with the brink of the commit under test.
name: brink

env:
  BRINK_TARGETS: >-
    targets/*/builtin.* targets/scan/deterministic.hip
    targets/histogram_even/rocprim.hip targets/reduce_by_key/rocprim.hip targets/scan/rocprim.hip
    targets/scan_by_key/rocprim.hip targets/segmented_reduce/rocprim.hip
  BRINK_REGRESSIONS: corpus

on:
  pull_request:
  merge_group:
  push:
    branches: [main]
  schedule:
    - cron: "23 2 * * *"
  workflow_dispatch:

permissions:
  actions: read
  contents: read
  security-events: write

concurrency:
  group: ${{ github.workflow }}-${{ github.event.number || github.run_id }}
  cancel-in-progress: true

jobs:
  fuzz:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: ./ci/github
        with:
          job: ${{ (github.event_name == 'schedule' || github.event_name == 'workflow_dispatch') && 'nightly' || 'gate' }}
