name: Stowage comment
description: Keep one comment up to date with the review of an earlier job. It needs no checkout.

inputs:
  result:
    description: The result of the review job, as needs.JOB.result has it.
    required: true
  report-url:
    description: The output of the review step.
    default: ''
  name:
    description: The name that the review step was given.
    default: stowage

runs:
  using: composite
  steps:
    - uses: actions/download-artifact@v5
      continue-on-error: true
      with:
        name: ${{ inputs.name }}-review
        path: ${{ runner.temp }}/stowage-comment
    - name: Keep one comment up to date
      shell: bash
      env:
        RESULT: ${{ inputs.result }}
        REPORT: ${{ runner.temp }}/stowage-comment/review.md
        REPORT_URL: ${{ inputs.report-url }}
        COMMIT: ${{ github.event.pull_request.head.sha }}
        MARKER: ${{ inputs.name }}-diff
        TOKEN: ${{ github.token }}
        AUTHOR: github-actions[bot]
        COMMENTS_URL: ${{ github.api_url }}/repos/${{ github.repository }}/issues/${{ github.event.pull_request.number }}/comments
        EDIT_URL: ${{ github.api_url }}/repos/${{ github.repository }}/issues/comments
        EDIT_METHOD: PATCH
      run: node "$GITHUB_ACTION_PATH/../templates/comment.js"
