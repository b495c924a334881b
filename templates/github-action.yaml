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
      report-url: ${{ steps.stowage.outputs.report-url }}
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - id: stowage
        uses: __ACTION__@__REF__
        with:
          name: stowage__SUFFIX__
          working-directory: __FOLDER__
          # For private charts and repositories. A line is: helm|registry|git ADDRESS USER PASSWORD
          logins: ${{ secrets.STOWAGE_LOGINS }}

  # May write a comment, so it runs none of that code. A fork's token cannot write: there the job summary is all.
  comment__SUFFIX__:
    needs: review__SUFFIX__
    if: ${{ !cancelled() && github.event.pull_request.head.repo.full_name == github.repository }}
    runs-on: ubuntu-latest
    timeout-minutes: 5
    permissions:
      pull-requests: write
    steps:
      - uses: __ACTION__/comment@__REF__
        with:
          name: stowage__SUFFIX__
          result: ${{ needs.review__SUFFIX__.result }}
          report-url: ${{ needs.review__SUFFIX__.outputs.report-url }}
