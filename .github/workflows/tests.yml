# Lints and tests each change.
name: tests

on:
  pull_request:
  merge_group:
  push:
    branches: [main]

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.event.number || github.run_id }}
  cancel-in-progress: true

jobs:
  tests:
    runs-on: ubuntu-latest
    # Debian 12, with the micromamba that fetches actionlint. --init reaps the processes that the tests kill.
    container:
      image: mambaorg/micromamba:2-debian12-slim
      options: --user root --init
    timeout-minutes: 45
    steps:
      - name: Install git
        run: |
          apt-get -qq update
          apt-get -qq install --no-install-recommends ca-certificates git
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: .ci/run
