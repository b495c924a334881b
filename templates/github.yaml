name: Stowage__SUFFIX__

on:
  pull_request:
  merge_group:

permissions: {}

concurrency:
  group: stowage__SUFFIX__-${{ github.ref }}
  cancel-in-progress: true

jobs:
  # Make this job a required check. It may run the pull request's code, so it gets no right to write.
  review__SUFFIX__:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: read
    outputs:
      report-url: ${{ steps.report.outputs.artifact-url }}
    defaults:
      run:
        working-directory: __FOLDER__
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          package-manager-cache: false
      - uses: azure/setup-helm@v4
        with:
          version: v4.2.0
      - uses: actions/cache/restore@v4
        with:
          path: ${{ runner.temp }}/stowage-cache
          key: stowage__SUFFIX__-cache-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: stowage__SUFFIX__-cache-
      - name: Install Stowage
        run: __INSTALL__
      - name: Review the change
        env:
          BASE: ${{ github.base_ref || github.event.merge_group.base_ref }}
          # For private charts and repositories. A line is: helm|registry|git ADDRESS USER PASSWORD
          STOWAGE_LOGINS: ${{ secrets.STOWAGE_LOGINS }}
        run: |
          __STOWAGE__ ci --base "origin/${BASE#refs/heads/}" --annotate \
            --output "$RUNNER_TEMP/stowage-review" --cache-dir "$RUNNER_TEMP/stowage-cache"
      - id: report
        uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: stowage__SUFFIX__-review
          path: ${{ runner.temp }}/stowage-review
          overwrite: true
          retention-days: 14
      - uses: actions/cache/save@v4
        if: ${{ !cancelled() && github.event_name == 'pull_request' }}
        with:
          path: ${{ runner.temp }}/stowage-cache
          key: stowage__SUFFIX__-cache-${{ github.run_id }}-${{ github.run_attempt }}

  # May write a comment, so it runs none of that code. A fork's token cannot write: there the job summary is all.
  comment__SUFFIX__:
    needs: review__SUFFIX__
    if: ${{ !cancelled() && github.event.pull_request.head.repo.full_name == github.repository }}
    runs-on: ubuntu-latest
    timeout-minutes: 5
    permissions:
      pull-requests: write
    steps:
      - uses: actions/download-artifact@v5
        continue-on-error: true
        with:
          name: stowage__SUFFIX__-review
          path: ${{ runner.temp }}/stowage-comment
      - name: Keep one comment up to date
        env:
          RESULT: ${{ needs.review__SUFFIX__.result }}
          REPORT: ${{ runner.temp }}/stowage-comment/review.md
          REPORT_URL: ${{ needs.review__SUFFIX__.outputs.report-url }}
          COMMIT: ${{ github.event.pull_request.head.sha }}
          MARKER: stowage__SUFFIX__-diff
          TOKEN: ${{ github.token }}
          AUTHOR: github-actions[bot]
          COMMENTS_URL: ${{ github.api_url }}/repos/${{ github.repository }}/issues/${{ github.event.pull_request.number }}/comments
          EDIT_URL: ${{ github.api_url }}/repos/${{ github.repository }}/issues/comments
          EDIT_METHOD: PATCH
        run: __COMMENT__
