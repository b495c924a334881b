name: Stowage__SUFFIX__

on:
  pull_request:

jobs:
  # Make this job a required check. Forgejo has no `permissions`, and gives each job of a branch in this repository a
  # token that can write. So the steps that may run the pull request's code drop it first.
  review__SUFFIX__:
    runs-on: docker
    container:
      image: node:22-bookworm
    timeout-minutes: 20
    defaults:
      run:
        working-directory: __FOLDER__
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/cache/restore@v4
        continue-on-error: true
        with:
          path: ${{ runner.temp }}/stowage-cache
          key: stowage__SUFFIX__-${{ github.event.pull_request.number }}-${{ github.run_id }}
          restore-keys: stowage__SUFFIX__-${{ github.event.pull_request.number }}-
      - name: Install Stowage
        run: |
          unset FORGEJO_TOKEN GITEA_TOKEN GITHUB_TOKEN
          __INSTALL__
      - name: Review the change
        env:
          BASE: ${{ github.event.pull_request.base.ref }}
          # For private charts and repositories. A line is: helm|registry|git ADDRESS USER PASSWORD
          STOWAGE_LOGINS: ${{ secrets.STOWAGE_LOGINS }}
        run: |
          unset FORGEJO_TOKEN GITEA_TOKEN GITHUB_TOKEN
          __STOWAGE__ ci --base "origin/$BASE" \
            --output "$RUNNER_TEMP/stowage-review" --cache-dir "$RUNNER_TEMP/stowage-cache"
      - uses: actions/upload-artifact@v3
        if: ${{ !cancelled() }}
        with:
          name: stowage__SUFFIX__-review
          path: ${{ runner.temp }}/stowage-review
          retention-days: 14
      - uses: actions/cache/save@v4
        if: ${{ !cancelled() }}
        continue-on-error: true
        with:
          path: ${{ runner.temp }}/stowage-cache
          key: stowage__SUFFIX__-${{ github.event.pull_request.number }}-${{ github.run_id }}

  # Writes the comment, and runs none of that code. A fork's token cannot write: there the log and the artifact are all.
  comment__SUFFIX__:
    needs: review__SUFFIX__
    if: ${{ always() && github.event.pull_request.head.repo.full_name == github.repository }}
    runs-on: docker
    container:
      image: node:22-bookworm
    timeout-minutes: 5
    steps:
      - uses: actions/download-artifact@v3
        continue-on-error: true
        with:
          name: stowage__SUFFIX__-review
          path: ${{ runner.temp }}/stowage-comment
      - name: Keep one comment up to date
        env:
          RESULT: ${{ needs.review__SUFFIX__.result }}
          REPORT: ${{ runner.temp }}/stowage-comment/review.md
          REPORT_URL: ${{ github.event.repository.html_url }}/actions/runs/${{ github.run_number }}
          COMMIT: ${{ github.event.pull_request.head.sha }}
          MARKER: stowage__SUFFIX__-diff
          TOKEN: ${{ github.token }}
          # The id of the user that Actions write as.
          AUTHOR: '-2'
          COMMENTS_URL: ${{ github.api_url }}/repos/${{ github.repository }}/issues/${{ github.event.pull_request.number }}/comments
          EDIT_URL: ${{ github.api_url }}/repos/${{ github.repository }}/issues/comments
          EDIT_METHOD: PATCH
        run: __COMMENT__
