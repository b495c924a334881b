name: Stowage

on:
  pull_request:
  merge_group:

permissions: {}

concurrency:
  group: stowage-${{ github.ref }}
  cancel-in-progress: true

jobs:
  # Make this job a required check. It may run the pull request's code, so it gets no right to write.
  review:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: read
    outputs:
      report-url: ${{ steps.report.outputs.artifact-url }}
    defaults:
      run:
        working-directory: .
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
          key: stowage-cache-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: stowage-cache-
      - name: Install Stowage
        run: npm ci
      - name: Review the change
        env:
          BASE: ${{ github.base_ref || github.event.merge_group.base_ref }}
          # For private charts and repositories. A line is: helm|registry|git ADDRESS USER PASSWORD
          STOWAGE_LOGINS: ${{ secrets.STOWAGE_LOGINS }}
        run: |
          npx --no stowage ci --base "origin/${BASE#refs/heads/}" --annotate \
            --output "$RUNNER_TEMP/stowage-review" --cache-dir "$RUNNER_TEMP/stowage-cache"
      - id: report
        uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: stowage-review
          path: ${{ runner.temp }}/stowage-review
          overwrite: true
          retention-days: 14
      - uses: actions/cache/save@v4
        if: ${{ !cancelled() && github.event_name == 'pull_request' }}
        with:
          path: ${{ runner.temp }}/stowage-cache
          key: stowage-cache-${{ github.run_id }}-${{ github.run_attempt }}

  # May write a comment, so it runs none of that code. A fork's token cannot write: there the job summary is all.
  comment:
    needs: review
    if: ${{ !cancelled() && github.event.pull_request.head.repo.full_name == github.repository }}
    runs-on: ubuntu-latest
    timeout-minutes: 5
    permissions:
      pull-requests: write
    steps:
      - uses: actions/download-artifact@v5
        continue-on-error: true
        with:
          name: stowage-review
          path: ${{ runner.temp }}/stowage-comment
      - name: Keep one comment up to date
        env:
          RESULT: ${{ needs.review.result }}
          REPORT: ${{ runner.temp }}/stowage-comment/review.md
          REPORT_URL: ${{ needs.review.outputs.report-url }}
          COMMIT: ${{ github.event.pull_request.head.sha }}
          MARKER: stowage-diff
          TOKEN: ${{ github.token }}
          AUTHOR: github-actions[bot]
          COMMENTS_URL: ${{ github.api_url }}/repos/${{ github.repository }}/issues/${{ github.event.pull_request.number }}/comments
          EDIT_URL: ${{ github.api_url }}/repos/${{ github.repository }}/issues/comments
          EDIT_METHOD: PATCH
        run: |
          node - <<'SCRIPT'
          // Keeps one comment up to date. It installs nothing, and takes the report only as text.
          const fs = require('node:fs');
          const { env } = process;

          async function call(method, url, body) {
            const headers = { authorization: `Bearer ${env.TOKEN}`, 'content-type': 'application/json' };
            const response = await fetch(url, { method, headers, body: body && JSON.stringify({ body }) });
            if (!response.ok) throw new Error(`${method} ${url} answers ${response.status}.`);
            return { data: await response.json(), hasMore: /rel="next"/.test(response.headers.get('link')) };
          }

          function report() {
            const isWritten = fs.lstatSync(env.REPORT, { throwIfNoEntry: false })?.isFile();
            const text = isWritten ? fs.readFileSync(env.REPORT, 'utf8') : '';
            if (!text.startsWith('## Stowage: '))
              return '## Stowage: could not review this change\n\nThe log of the review job says why.\n';
            const isHeadlineTrue = env.RESULT === 'success' || /^.*(is blocked|could not review)/.test(text);
            const shown = isHeadlineTrue
              ? text
              : text.replace(/.*/, '## Stowage: the review job failed, as its log shows');
            // GitLab takes a line that starts with a slash for a command, such as /merge.
            return shown.replace(/^\//gm, '\\/') + (env.REPORT_URL ? `\n[The full report](${env.REPORT_URL})\n` : '');
          }

          async function main() {
            const marker = `<!-- ${env.MARKER} -->`;
            const body = `${report()}\nThis is about commit ${env.COMMIT}.\n\n${marker}`;
            const me = env.AUTHOR_URL ? String((await call('GET', env.AUTHOR_URL)).data.id) : env.AUTHOR;
            const isMine = ({ user, author = user, body }) =>
              [author?.login, String(author?.id)].includes(me) && body.trimEnd().endsWith(marker);
            for (let page = 1; ; page += 1) {
              const { data, hasMore } = await call('GET', `${env.COMMENTS_URL}?per_page=100&page=${page}`);
              const mine = data.find(isMine);
              if (mine) return call(env.EDIT_METHOD, `${env.EDIT_URL}/${mine.id}`, body);
              if (!hasMore) return call('POST', env.COMMENTS_URL, body);
            }
          }

          main().catch((error) => {
            console.error(`The comment was not written. ${error.message}`, error.cause?.code ?? '');
            process.exitCode = 1;
          });
          SCRIPT
