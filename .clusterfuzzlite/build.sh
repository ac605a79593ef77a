#!/usr/bin/env bash
# brink's own targets are correct, so a crash is a false finding or a bug in one of them.
exec ci/clusterfuzzlite/build.sh targets/*/builtin.* targets/*/deterministic.*
