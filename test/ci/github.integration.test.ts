import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { load } from 'js-yaml';
import { jobText } from '../../src/commands/init/job-text';
import { claim, NEEDS } from '../sources/support';
import { describeWith, tool } from '../support/tools';
import { Act, commentApi, merge, packageRepository, push, reviewedRepository, TARGET } from './support';

const WORKFLOW = '.github/workflows/stowage.yaml';
const CLAIM = 'photos/templates/claim.yaml';
const JOBS = {
  generated: jobText({ forge: 'github' }),
  reviewed: jobText({ forge: 'github', path: 'my infra', spec: 'git+https://git.example.com/s.git#v1' }),
  action: jobText({ forge: 'github', action: { repository: 'tools/stowage', ref: 'v1' } }),
};

describeWith({ actionlint: tool('actionlint') }, 'the workflow', () => {
  test.each(Object.keys(JOBS))('passes actionlint: %s', (name) => {
    expect(execFileSync(tool('actionlint')!, ['-'], { input: JOBS[name], encoding: 'utf8' })).toBe('');
  });
});

test.each(Object.keys(JOBS))('the review cannot write, and the comment runs none of its code: %s', (name) => {
  const workflow = JSON.parse(JSON.stringify(load(JOBS[name])));
  const [review, comment] = Object.keys(workflow.jobs).map((job) => workflow.jobs[job]);
  expect([Object.keys(workflow.on), workflow.permissions, review.permissions, comment.permissions]).toEqual([
    ['pull_request', 'merge_group'],
    {},
    { contents: 'read' },
    { 'pull-requests': 'write' },
  ]);
  expect(JSON.stringify(comment.steps)).not.toMatch(/checkout|np[mx] |secrets\./);
  for (const { run = '' } of [...review.steps, ...comment.steps]) expect(run).not.toContain('${{');
});

describeWith({ ...NEEDS, act: tool('act') }, 'on GitHub', () => {
  async function setUp(asAction: boolean) {
    const stowage = packageRepository();
    const source = asAction ? 'tools/stowage@v1' : './stowage.tgz';
    const archive = { 'stowage.tgz': readFileSync(stowage.path('stowage.tgz')) };
    const repository = await reviewedRepository(['--ci', 'github', '--package', source], '.', archive);
    const [api, act] = [await commentApi('github', 'job-token'), new Act(stowage)];
    const run = (name, event, CHECKOUT) => {
      const env = { ORIGIN: repository.root, CHECKOUT, GITHUB_REPOSITORY: 'o/r', GITHUB_API_URL: api.url };
      return act.run(repository.read(WORKFLOW), name, event, env, 'job-token');
    };
    const pullRequest = (sha, from = 'o/r') => {
      merge(repository, 'refs/pull/7/merge', 'change');
      const head = { sha, ref: 'change', repo: { full_name: from } };
      return run(
        'pull_request',
        { pull_request: { number: 7, head, base: { ref: TARGET } } },
        'refs/pull/7/merge',
      );
    };
    return { repository, api, act, run, pullRequest };
  }

  test.each([
    ['the workflow', false],
    ['the Action', true],
  ])('%s blocks a loss, passes its repair, and keeps one comment and the cache', async (_, asAction) => {
    const { repository, api, act, pullRequest } = await setUp(asAction);
    const loss = push(repository, 'change', () => repository.edit(CLAIM, 'library', 'albums'));
    const first = await pullRequest(loss);
    expect(first).toMatchObject({ code: 1, log: expect.stringContaining('title=object-removed') });
    expect(api.written()).toEqual([expect.stringMatching(/^## Stowage: this change is blocked/)]);
    expect(api.written()[0]).toContain('(https://forge.example.com/artifacts/1)');
    expect(act.home.read('artifacts/stowage-review/review.html')).toContain('object-removed');

    act.home.write({ 'caches/stowage-cache-1-1/kept': '' });
    const repair = push(repository, 'change', () => repository.edit(CLAIM, 'albums', 'library'));
    expect(await pullRequest(repair)).toMatchObject({ code: 0 });
    expect(api.written()).toEqual([
      expect.stringMatching(new RegExp(`^## Stowage: nothing changes[^]*${repair}`)),
    ]);
    expect(api.comments[0].body).toMatch(/^> quoted/);
    expect(Object.keys(act.home.tree('caches/stowage-cache-2-1'))).toEqual(
      expect.arrayContaining(['kept', expect.stringMatching(/^renders\//)]),
    );
    expect(Object.keys(act.home.tree('.')).filter((path) => path.endsWith('/pwned'))).toEqual([]);
  });

  test('the merge queue judges a change with those ahead of it, and a fork gets no comment', async () => {
    const { repository, api, run, pullRequest } = await setUp(false);
    const annotations = { 'argocd.argoproj.io/sync-options': 'Prune=false,Delete=false' };
    const guard = push(repository, 'change', () =>
      repository.write({ [CLAIM]: claim('library', { annotations }) }),
    );
    expect(await pullRequest(guard, 'someone/r')).toMatchObject({ code: 0 });

    // Argo CD would get both in one sync, so the guard would never be in the cluster.
    repository.git('branch', 'removal', 'change');
    push(repository, 'removal', () => repository.write({ [CLAIM]: undefined }));
    merge(repository, 'refs/queue', 'change', 'removal');
    expect(
      await run('merge_group', { merge_group: { base_ref: `refs/heads/${TARGET}` } }, 'refs/queue'),
    ).toMatchObject({
      code: 1,
      log: expect.stringContaining('title=object-removed'),
    });
    expect(api.written()).toEqual([]);
  });

  test('a job that cannot install Stowage says so in the comment', async () => {
    const { repository, api, pullRequest } = await setUp(false);
    const change = push(repository, 'change', () => repository.write({ 'stowage.tgz': undefined }));
    expect(await pullRequest(change)).toMatchObject({ code: 1 });
    expect(api.written()).toEqual([expect.stringMatching(/^## Stowage: could not review this change/)]);
  });
});
