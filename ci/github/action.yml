# Runs one job of ci/job.sh on GitHub Actions, keeps what it has to keep, and publishes its reports however it ends.
name: brink
description: Fuzz GPU operators near 2^31 and 2^32. The settings are the BRINK_ variables of the environment.
inputs:
  job:
    description: gate, nightly or gpu
    required: true
  name:
    description: Tells apart the caches and reports of several sets of targets in one repository
    default: brink

runs:
  using: composite
  steps:
    - name: Name the build
      id: build
      shell: bash
      run: |
        key=$("$GITHUB_ACTION_PATH/../job.sh" key)
        echo "key=$key" >>"$GITHUB_OUTPUT"

    # A GPU runner's build is for that machine's LLVM, so no container shares it.
    - name: Restore brink
      id: program
      uses: actions/cache/restore@v5
      with:
        path: .brink/program
        key: brink-program/${{ inputs.job == 'gpu' && 'gpu' || 'sim' }}/${{ steps.build.outputs.key }}

    # A cache cannot be written twice, so each run saves a new one, and the prefix finds the latest. The paths are
    # part of a cache's identity, so a gate asks for just those that the nightly job saves.
    - name: Restore the campaign
      id: campaign
      uses: actions/cache/restore@v5
      with:
        path: |
          .brink/modules
          brink-out/${{ inputs.job == 'gpu' && 'gpu' || 'nightly' }}
        key: ${{ inputs.name }}/${{ inputs.job == 'gpu' && 'gpu' || 'nightly' }}/${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: ${{ inputs.name }}/${{ inputs.job == 'gpu' && 'gpu' || 'nightly' }}/

    - name: Fuzz
      id: fuzz
      shell: bash
      env:
        JOB: ${{ inputs.job }}
      run: |
        status=0
        "$GITHUB_ACTION_PATH/../job.sh" "$JOB" || status=$?
        echo "status=$status" >>"$GITHUB_OUTPUT"
        if [[ -f .brink/program/key ]]; then
          echo "built=true" >>"$GITHUB_OUTPUT"
        fi
        exit "$status"

    - name: Save brink
      if: always() && steps.fuzz.outputs.built == 'true' && steps.program.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: .brink/program
        key: ${{ steps.program.outputs.cache-primary-key }}

    # A night with findings fails, and is the one most worth keeping. A run that ended before it had restored the
    # campaign saves nothing, since its empty cache would be the latest.
    - name: Save the campaign
      if: always() && inputs.job != 'gate' && steps.campaign.outcome == 'success'
      uses: actions/cache/save@v5
      with:
        path: |
          .brink/modules
          brink-out/${{ inputs.job }}
        key: ${{ steps.campaign.outputs.cache-primary-key }}

    - name: Show the summary
      if: always() && steps.fuzz.outcome != 'skipped'
      shell: bash
      env:
        SUMMARY: brink-out/${{ inputs.job }}/reports/summary.md
      run: |
        if [[ -f $SUMMARY ]]; then
          cat "$SUMMARY"
        else
          echo "brink did not start. The job's log says why."
        fi >>"$GITHUB_STEP_SUMMARY"

    - name: Upload the reports and findings
      if: always() && steps.fuzz.outcome != 'skipped'
      uses: actions/upload-artifact@v6
      with:
        name: ${{ inputs.name }}-${{ inputs.job }}-${{ github.run_attempt }}
        path: brink-out/${{ inputs.job }}

    # A run that did not test everything would close the alerts of what it left out. A private repository may have
    # no code scanning, which is no reason to fail: the exit status is the gate.
    - name: Upload to code scanning
      if: always() && (steps.fuzz.outputs.status == '0' || steps.fuzz.outputs.status == '1')
      continue-on-error: true
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: brink-out/${{ inputs.job }}/reports/brink.sarif
        category: ${{ inputs.name }}-${{ inputs.job }}
