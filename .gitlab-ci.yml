# Lints and tests each change, and fuzzes the built-in targets and rocPRIM with the brink of the commit under test.
include:
  - local: ci/gitlab/brink.yml

workflow:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event" || $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH

.brink:
  variables:
    BRINK_TARGETS: >-
      targets/*/builtin.* targets/scan/deterministic.hip
      targets/histogram_even/rocprim.hip targets/reduce_by_key/rocprim.hip targets/scan/rocprim.hip
      targets/scan_by_key/rocprim.hip targets/segmented_reduce/rocprim.hip
    BRINK_REGRESSIONS: corpus
  before_script: []
  script:
    - ci/job.sh "$BRINK_JOB"

brink-gpu:
  variables:
    BRINK_TARGETS: targets/*/builtin.hip

tests:
  # Debian 12, with the micromamba that fetches actionlint.
  image:
    name: mambaorg/micromamba:2-debian12-slim
    entrypoint: [""]
    docker:
      user: root
  interruptible: true
  timeout: 45m
  script:
    - .ci/run
