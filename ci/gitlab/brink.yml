# brink on GitLab CI: a gate on each change, and a campaign in each scheduled pipeline. Copy this file to
# .gitlab-ci.yml, or include it from there, and fill in the first two settings. The others are in brink's docs/ci.md.
.brink:
  variables:
    BRINK_REPOSITORY: "" # where git fetches brink from
    BRINK_TARGETS: "" # such as fuzz/*.brink.cu
    BRINK_FLAGS: "" # such as -Iinclude
    BRINK_REVISION: HEAD # a tag or a whole commit hash keeps brink as it is
  needs: []
  inherit:
    default: [tags]
  before_script:
    - command -v git || { apt-get -qq update && apt-get -qq install --no-install-recommends ca-certificates git; }
    - git init --quiet .brink/source
    - git -C .brink/source fetch --quiet --depth 1 -- "${BRINK_REPOSITORY:?fill it in}" "$BRINK_REVISION"
    - git -C .brink/source checkout --quiet --force FETCH_HEAD
  script:
    - .brink/source/ci/job.sh "$BRINK_JOB"
  artifacts:
    when: always
    expire_in: 90 days
    paths: [brink-out/$BRINK_JOB/]
    reports:
      junit: brink-out/$BRINK_JOB/reports/junit.xml

# With no rules of its own, the gate joins the pipelines that the project has, for branches or for merge requests.
# A job that runs out of time uploads nothing, so each script is stopped before its job is.
brink-gate:
  extends: .brink
  image: debian:12
  interruptible: true
  timeout: 45m
  variables:
    BRINK_JOB: gate
    BRINK_TIME: 2m
    RUNNER_SCRIPT_TIMEOUT: 35m
  cache:
    - &brink-program
      key: brink-program
      paths: [.brink/program/, .brink/modules/]
      when: always
    - key: brink-nightly
      paths: [brink-out/nightly/corpus/]
      policy: pull
  artifacts:
    expose_as: brink
    expire_in: 14 days
    paths: [brink-out/gate/]

# A night with findings fails, and is the one most worth keeping. Its reports stay out of the cache, or a job
# that failed early would publish them again.
brink-nightly:
  extends: .brink
  image: debian:12
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule"
  resource_group: brink-nightly
  timeout: 2h
  variables:
    BRINK_JOB: nightly
    BRINK_TIME: 1h
    RUNNER_SCRIPT_TIMEOUT: 110m
  cache:
    - *brink-program
    - key: brink-nightly
      paths: [brink-out/nightly/corpus/, brink-out/nightly/findings/, brink-out/nightly/schedule.json]
      when: always

# Set the project's variable BRINK_GPU to cuda or hip to turn this on, and give the runner that tag.
# This job runs for no merge request.
brink-gpu:
  extends: .brink
  tags: [$BRINK_GPU]
  rules:
    - if: $BRINK_GPU && $CI_PIPELINE_SOURCE == "schedule"
  resource_group: brink-gpu
  timeout: 90m
  variables:
    BRINK_JOB: gpu
    BRINK_TIME: 30m
    RUNNER_SCRIPT_TIMEOUT: 80m
  cache:
    key: brink-gpu
    paths: [.brink/program/, .brink/modules/, brink-out/gpu/corpus/, brink-out/gpu/findings/]
    when: always
