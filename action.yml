name: Stowage
description: Review what a pull request does under Argo CD, and block it if it would lose data.
branding:
  icon: anchor
  color: blue

inputs:
  working-directory:
    description: The folder of stowage.yaml, or the one below which the root Applications are.
    default: .
  logins:
    description: 'For private charts and repositories. A line is: helm|registry|git ADDRESS USER PASSWORD'
    default: ''
  flags:
    description: More flags for check and diff, separated by spaces.
    default: ''
  helm-version:
    description: The version of Helm to install. If it is empty, the runner's own is used.
    default: v4.2.0
  name:
    description: Tells the caches, artifacts and comments of several reviews in one repository apart.
    default: stowage

outputs:
  report-url:
    description: The address of the artifact with review.html and review.md.
    value: ${{ steps.report.outputs.artifact-url }}

runs:
  using: composite
  steps:
    - uses: actions/setup-node@v5
      with:
        node-version: 22
        package-manager-cache: false
    - uses: azure/setup-helm@v4
      if: ${{ inputs.helm-version != '' }}
      with:
        version: ${{ inputs.helm-version }}
    - uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/stowage-cache
        key: ${{ inputs.name }}-cache-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: ${{ inputs.name }}-cache-
    - id: install
      name: Install Stowage
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      # A generated repository names the version that has written its dist/. Any other gets this one, beside the checkout.
      run: |
        if [ -f cdk8s.yaml ] && grep -qs '"cdk8s-stowage"' package.json; then
          npm ci
          echo "command=$PWD/node_modules/cdk8s-stowage/bin/stowage.js" >> "$GITHUB_OUTPUT"
        else
          (cd "$GITHUB_ACTION_PATH" && npm ci --omit=dev --no-audit --no-fund)
          echo "command=$GITHUB_ACTION_PATH/bin/stowage.js" >> "$GITHUB_OUTPUT"
        fi
    - name: Review the change
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        STOWAGE: ${{ steps.install.outputs.command }}
        BASE: ${{ github.base_ref || github.event.merge_group.base_ref }}
        FLAGS: ${{ inputs.flags }}
        STOWAGE_LOGINS: ${{ inputs.logins }}
      run: |
        if [ -z "$BASE" ]; then
          echo '::error::Stowage reviews the events pull_request and merge_group.'
          exit 2
        fi
        read -r -a flags <<< "${FLAGS//$'\n'/ }"
        node "$STOWAGE" ci --base "origin/${BASE#refs/heads/}" --annotate \
          --output "$RUNNER_TEMP/stowage-review" --cache-dir "$RUNNER_TEMP/stowage-cache" -- "${flags[@]}"
    - id: report
      uses: actions/upload-artifact@v4
      if: ${{ !cancelled() }}
      with:
        name: ${{ inputs.name }}-review
        path: ${{ runner.temp }}/stowage-review
        overwrite: true
        retention-days: 14
    - uses: actions/cache/save@v4
      if: ${{ !cancelled() && github.event_name == 'pull_request' }}
      with:
        path: ${{ runner.temp }}/stowage-cache
        key: ${{ inputs.name }}-cache-${{ github.run_id }}-${{ github.run_attempt }}
