import { cpSync, existsSync, symlinkSync } from 'node:fs';
import { load } from 'js-yaml';
import { claim, NEEDS } from '../sources/support';
import { describeWith } from '../support/tools';
import { start, Workspace } from '../support/workspace';
import { commentApi, jobEnv, merge, packageRepository, push, reviewedRepository, TARGET } from './support';

const FOLDER = 'my infra';
const TEMPLATES = `${FOLDER}/photos/templates`;
const TOKEN = 'comment-token';

/** Runs the scripts of both jobs as a runner does: each in one shell, with only the artifacts between them. */
async function setUp() {
  const source = `git+file://${packageRepository().root}#v1`;
  const repository = await reviewedRepository(['--ci', 'gitlab', '--package', source], FOLDER);
  const [review, comment] = Object.values(
    JSON.parse(JSON.stringify(load(repository.read('.gitlab-ci.yml')))),
  ) as {
    [key: string]: string[];
  }[];
  const [api, home] = [await commentApi('gitlab', TOKEN), new Workspace({ 'team/.keep': '' })];
  symlinkSync(repository.root, home.path('team/infra.git'));
  const variables = {
    ...jobEnv(home),
    TMPDIR: home.root,
    CI_API_V4_URL: api.url,
    CI_PROJECT_URL: 'https://gitlab.example.com/team/infra',
    CI_PROJECT_ID: '1',
    CI_PIPELINE_ID: '30',
    CI_JOB_ID: '31',
    CI_MERGE_REQUEST_IID: '7',
    CI_MERGE_REQUEST_PROJECT_PATH: 'team/infra',
    CI_MERGE_REQUEST_TARGET_BRANCH_NAME: TARGET,
  };
  const script = (lines, { root }: Workspace, env) =>
    start('bash', ['-eo', 'pipefail', '-c', lines.join('\n')], {
      cwd: root,
      env: { ...variables, CI_PROJECT_DIR: root, ...env },
    }).done;

  async function runReview(commit: string, project = 'team/infra') {
    const checkout = new Workspace();
    const url = home.path(`${project}.git`);
    checkout.git('clone', '-q', url, '.');
    checkout.git('checkout', '-q', '--detach', commit);
    if (existsSync(home.path('cache')))
      cpSync(home.path('cache'), checkout.path('.stowage-cache'), { recursive: true });
    const env = { ...review.variables, CI_REPOSITORY_URL: url, CI_PROJECT_PATH: project };
    const result = await script(review.script, checkout, env);
    await script(review.after_script, checkout, { CI_JOB_STATUS: result.code === 0 ? 'success' : 'failed' });
    cpSync(checkout.path('.stowage-cache'), home.path('cache'), { recursive: true });
    return {
      ...result,
      checkout,
      artifacts: new Workspace(checkout.tree('.stowage-30'), new Workspace().path('.stowage-30')),
    };
  }
  const runComment = (artifacts: Workspace, STOWAGE_COMMENT_TOKEN = TOKEN) =>
    script(comment.script, new Workspace({}, artifacts.path('..')), {
      STOWAGE_COMMENT_TOKEN,
      CI_COMMIT_SHA: 'abc',
    });
  return { repository, api, home, runReview, runComment };
}

describeWith(NEEDS, 'on GitLab', () => {
  test('a detached pipeline judges the merge, and one with merged results edits the same note', async () => {
    const { repository, api, runReview, runComment } = await setUp();
    const change = push(repository, 'change', () =>
      repository.edit(`${TEMPLATES}/settings.yaml`, 'small', 'large'),
    );
    // The branch lacks this claim, and does not remove it.
    push(repository, TARGET, () => repository.write({ [`${TEMPLATES}/more.yaml`]: claim('more') }));
    const detached = await runReview(change);
    expect(detached).toMatchObject({ code: 0, stdout: expect.stringContaining('ConfigMap/photos') });
    expect(detached.checkout.git('status', '--short') + detached.checkout.git('rev-parse', 'HEAD')).toBe(
      change,
    );
    expect(await runComment(detached.artifacts)).toMatchObject({ code: 0 });
    expect(api.written()).toEqual([expect.stringMatching(/^## Stowage: no blocking risk/)]);
    expect(api.written()[0]).toContain('/team/infra/-/jobs/31/artifacts/file/.stowage-30/review.html)');
    expect(detached.artifacts.read('review.html')).toContain('ConfigMap');

    push(repository, 'change', () => repository.write({ [`${TEMPLATES}/claim.yaml`]: undefined }));
    const merged = await runReview(merge(repository, 'refs/heads/train', 'change'));
    expect(merged.code).toBe(1);
    await runComment(merged.artifacts);
    expect(api.written()).toEqual([expect.stringMatching(/^## Stowage: this change is blocked/)]);
    expect(api.written()[0]).not.toContain('stowage-cache');
  });

  test("a fork's pipeline is judged against the target project, and not against the fork's old branch", async () => {
    const { repository, home, runReview } = await setUp();
    const change = push(repository, 'change', () =>
      repository.edit(`${TEMPLATES}/settings.yaml`, 'small', 'large'),
    );
    home.git('clone', '-q', '--bare', repository.root, 'someone/infra.git');
    push(repository, TARGET, () => repository.edit(`${TEMPLATES}/settings.yaml`, 'small', 'tiny'));
    const { code, artifacts } = await runReview(change, 'someone/infra');
    expect(code).toBe(2);
    expect(artifacts.read('review.md')).toMatch(
      /^## Stowage: could not review this change[^]*conflicts with/,
    );
  });

  test('the note is never green for a failed job, holds no command, and follows no link', async () => {
    const { api, runComment } = await setUp();
    const artifacts = new Workspace(
      {
        job: 'failed 31\n',
        'review.md': '## Stowage: no blocking risk\n\n/merge\n',
        other: '## Stowage: other',
      },
      new Workspace().path('.stowage-30'),
    );
    await runComment(artifacts);
    expect(api.written()).toEqual([
      expect.stringMatching(/^## Stowage: the review job failed.*\n\n\\\/merge\n/),
    ]);
    artifacts.write({ 'review.md': undefined });
    symlinkSync('other', artifacts.path('review.md'));
    await runComment(artifacts);
    expect(api.written()).toEqual([expect.stringMatching(/^## Stowage: could not review this change/)]);
    expect(await runComment(artifacts, '')).toMatchObject({
      stderr: expect.stringContaining('STOWAGE_COMMENT_TOKEN'),
    });
    expect(await runComment(artifacts, 'expired')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('401'),
    });
  });
});
