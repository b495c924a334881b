name: Stowage

on:
  pull_request:

permissions: {}

concurrency:
  group: stowage-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  # Runs the pull request's code, so it gets no right to write, and no secret but the logins below.
  review:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: read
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
      - uses: azure/setup-helm@v4
        with:
          version: v4.2.0
      # For private charts and repositories, set the secret STOWAGE_LOGINS. Its accounts must only be able to read,
      # because the pull request's code can see them. It has one line for each host:
      #   helm https://charts.example.com USER PASSWORD
      #   registry registry.example.com USER PASSWORD
      #   git https://git.example.com USER PASSWORD
      - name: Log in to private repositories
        env:
          LOGINS: ${{ secrets.STOWAGE_LOGINS }}
        run: |
          line=0
          tr -d '\r' <<< "$LOGINS" | while read -r kind url user password; do
            line=$((line + 1))
            [ -z "$password" ] || echo "::add-mask::$password"
            case "$kind" in
              '') ;;
              helm) helm repo add "private-$line" "$url" --username "$user" --password-stdin <<< "$password" ;;
              registry) helm registry login "$url" --username "$user" --password-stdin <<< "$password" ;;
              git)
                git config --global "credential.$url.helper" store
                printf 'url=%s\nusername=%s\npassword=%s\n' "$url" "$user" "$password" | git credential approve
                ;;
              *) echo "Line $line of STOWAGE_LOGINS must start with helm, registry or git." && exit 1 ;;
            esac
          done
      - id: install
        run: npm ci
      - name: dist/ is current
        run: npx --no stowage synth --check --format github
      - name: The charts do what the input says
        if: ${{ !cancelled() && steps.install.outcome == 'success' }}
        run: npx --no stowage check --format github
      - name: The change loses no data
        if: ${{ !cancelled() && steps.install.outcome == 'success' }}
        # The checkout is the merge into the base branch, so its first parent is that branch as it is now.
        run: |
          status=0
          npx --no stowage diff --base HEAD^1 --format markdown > "$RUNNER_TEMP/review.md" || status=$?
          cat "$RUNNER_TEMP/review.md" >> "$GITHUB_STEP_SUMMARY"
          exit "$status"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() && steps.install.outcome == 'success' }}
        with:
          name: stowage-review
          path: ${{ runner.temp }}/review.md
          overwrite: true
          retention-days: 1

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
      - name: Keep one comment up to date
        env:
          GH_TOKEN: ${{ github.token }}
          ISSUES: repos/${{ github.repository }}/issues
          NUMBER: ${{ github.event.pull_request.number }}
          RESULT: ${{ needs.review.result }}
        run: |
          marker='<!-- stowage-diff -->'
          if [ ! -s review.md ]; then
            printf '## Stowage: could not review this change\n\nThe log of the review job says why.\n\n%s\n' "$marker" > review.md
          elif [ "$RESULT" != success ]; then
            sed -i '1s/no blocking risk.*\|nothing changes/the checks failed, as the log of the review job shows/' review.md
          fi
          mine=".[] | select(.user.login == \"github-actions[bot]\" and (.body | contains(\"$marker\"))) | .id"
          id=$(gh api --paginate "$ISSUES/$NUMBER/comments" --jq "$mine" | sed -n 1p)
          if [ -n "$id" ]; then
            gh api --silent --method PATCH "$ISSUES/comments/$id" --field body=@review.md
          else
            gh api --silent --method POST "$ISSUES/$NUMBER/comments" --field body=@review.md
          fi
