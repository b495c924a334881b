import { chmodSync, cpSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { serve } from '../downloads/support';
import { claim, folderApp, settings, toolsEnv } from '../sources/support';
import { tool } from '../support/tools';
import { PROJECT, REPO_URL, start, Workspace } from '../support/workspace';

/** A legal name of a branch, which would leave a file if a shell took it for code. */
export const TARGET = 'main$(touch${IFS}pwned)';

/**
 * A repository with the real Action, whose command is that of this checkout. A real install takes too long for each job,
 * and has a test of its own. The command notes the environment that it gets.
 */
export function packageRepository() {
  const manifest = { name: 'cdk8s-stowage', version: '0.1.0', bin: { stowage: 'bin/stowage.js' } };
  const repository = new Workspace({
    'package.json': JSON.stringify(manifest),
    'package-lock.json': JSON.stringify({ ...manifest, lockfileVersion: 3, packages: { '': manifest } }),
    'bin/stowage.js': `#!/usr/bin/env node
if (process.env.SEEN) require('fs').writeFileSync(process.env.SEEN, JSON.stringify(process.env));
require(${JSON.stringify(`${PROJECT}/bin/stowage.js`)});`,
  });
  chmodSync(repository.path('bin/stowage.js'), 0o755);
  for (const path of ['action.yml', 'comment', 'templates'])
    cpSync(`${PROJECT}/${path}`, repository.path(path), { recursive: true });
  repository.commit().git('tag', 'v1');
  repository.git('archive', '--prefix=package/', '-o', 'stowage.tgz', 'HEAD');
  return repository;
}

/** An Argo CD repository with the job that `init` writes, on the branch TARGET. It has a claim and a chart. */
export async function reviewedRepository(flags: string[], folder = '.', files = {}) {
  const repository = new Workspace({
    [`${folder}/root.yaml`]: folderApp('root', `${folder}/apps`),
    [`${folder}/apps/photos.yaml`]: folderApp('photos', `${folder}/photos`),
    [`${folder}/photos/Chart.yaml`]: { apiVersion: 'v2', name: 'photos', version: '1.0.0' },
    [`${folder}/photos/templates/claim.yaml`]: claim('library'),
    [`${folder}/photos/templates/settings.yaml`]: settings('photos', { size: 'small' }),
    ...files,
  }).commit();
  expect(await repository.run(['init', folder, ...flags], { env: toolsEnv() })).toMatchObject({ code: 0 });
  repository.commit().git('branch', '-m', TARGET);
  return repository;
}

/** Commits an edit on a branch, which starts at TARGET if it is new. Returns the commit. */
export function push(repository: Workspace, branch: string, edit: () => unknown) {
  const exists = repository.git('branch', '--list', branch) !== '';
  repository.git('checkout', '-q', ...(exists ? [branch] : ['-b', branch, TARGET]));
  edit();
  const commit = repository.commit().git('rev-parse', 'HEAD');
  repository.git('checkout', '-q', TARGET);
  return commit;
}

/** The merge commit that a forge makes for a pull request or a queue, under the ref `name`. */
export function merge(repository: Workspace, name: string, ...branches: string[]) {
  repository.git('checkout', '-q', '--detach', TARGET);
  for (const branch of branches) repository.git('merge', '-q', '--no-ff', '-m', 'Merge', branch);
  repository.git('update-ref', name, 'HEAD');
  repository.git('checkout', '-q', TARGET);
  return repository.git('rev-parse', name);
}

/** The comments of pull request 7, as GitHub's or GitLab's API has them, two on a page. Only `token` may use it. */
export async function commentApi(forge: 'github' | 'gitlab', token: string) {
  const [list, one, editMethod, me] =
    forge === 'github'
      ? [
          '/repos/o/r/issues/7/comments',
          '/repos/o/r/issues/comments/',
          'PATCH',
          { user: { login: 'github-actions[bot]' } },
        ]
      : [
          '/projects/1/merge_requests/7/notes',
          '/projects/1/merge_requests/7/notes/',
          'PUT',
          { author: { id: 5 } },
        ];
  const other = { [forge === 'github' ? 'user' : 'author']: { id: 9, login: 'someone' } };
  const comments = [1, 2, 3].map((id) => ({ id, ...other, body: '> quoted\n\n<!-- stowage-diff -->' }));
  const { url } = await serve(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url!, 'http://localhost');
    const { body } = JSON.parse((await text(request)) || '{}');
    const answer = (data, headers = {}) => response.writeHead(200, headers).end(JSON.stringify(data));
    const route = `${request.method} ${pathname}`;
    const edited = comments.find(({ id }) => route === `${editMethod} ${one}${id}`);
    const end = 2 * Number(searchParams.get('page'));
    if (request.headers.authorization !== `Bearer ${token}`) response.writeHead(401).end();
    else if (forge === 'gitlab' && route === 'GET /user') answer({ id: 5 });
    else if (route === `GET ${list}`)
      answer(comments.slice(end - 2, end), end < comments.length ? { link: '<more>; rel="next"' } : {});
    else if (route === `POST ${list}`) answer(comments.push({ id: comments.length + 1, ...me, body }));
    else if (edited) answer(Object.assign(edited, { body }));
    else response.writeHead(404).end();
  });
  return { url, comments, written: () => comments.slice(3).map(({ body }) => body) };
}

/** For npm and the review: no network, and nothing of the checkout that runs the tests. */
export function jobEnv(home: Workspace) {
  const inherited = Object.keys(process.env).filter((name) => /^(npm|GITHUB)_/i.test(name));
  return {
    ...Object.fromEntries(inherited.map((name) => [name, undefined])),
    ...toolsEnv(),
    HOME: home.root,
    SEEN: home.path('seen.json'),
    npm_config_offline: 'true',
    npm_config_update_notifier: 'false',
  };
}

function standIn(run: string, outputs = {}) {
  const inputs = { name: {}, path: {}, key: {}, 'restore-keys': {} };
  const env = Object.fromEntries(
    Object.keys(inputs).map((name) => [
      name.toUpperCase().replace('-', '_').replace('PATH', 'FOLDER'),
      `\${{ inputs.${name} }}`,
    ]),
  );
  return { inputs, outputs, runs: { using: 'composite', steps: [{ shell: 'bash', env, run }] } };
}

const STAND_INS = {
  'actions/checkout': {
    'action.yml': standIn(`git init -q && git remote add origin "$ORIGIN" && git remote add argocd ${REPO_URL}
git fetch -q origin '+refs/heads/*:refs/remotes/origin/*' "+$CHECKOUT:refs/checkout" && git checkout -q refs/checkout`),
  },
  'actions/setup-node': { 'action.yml': standIn('true') },
  'azure/setup-helm': { 'action.yml': standIn('true') },
  'actions/cache': {
    'save/action.yml': standIn('[ ! -d "$FOLDER" ] || cp -r "$FOLDER" "$STORE/caches/$KEY"'),
    'restore/action.yml': standIn(
      'for cache in "$STORE/caches/$RESTORE_KEYS"*; do [ ! -d "$cache" ] || cp -rT "$cache" "$FOLDER"; done',
    ),
  },
  'actions/upload-artifact': {
    'action.yml': standIn('[ ! -d "$FOLDER" ] || cp -r "$FOLDER" "$STORE/artifacts/$NAME"', {
      'artifact-url': { value: 'https://forge.example.com/artifacts/1' },
    }),
  },
  'actions/download-artifact': { 'action.yml': standIn('cp -rT "$STORE/artifacts/$NAME" "$FOLDER"') },
};

/** Runs workflows in act, on this machine. Other people's actions are stand-ins that keep their files in `home`. */
export class Act {
  readonly home = new Workspace({ 'caches/.keep': '' });
  private readonly actions = Object.entries(STAND_INS).map(([name, files]) => [
    name,
    new Workspace(files).root,
  ]);
  private runs = 0;

  constructor(private readonly ownAction?: Workspace) {}

  async run(workflow: string, eventName: string, event: object, env: Record<string, string>, token: string) {
    const { home } = this;
    home.write({ 'artifacts/.keep': '' }).write({ artifacts: undefined });
    home.write({ 'artifacts/.keep': '', 'event.json': JSON.stringify(event) });
    const job = new Workspace({ 'workflow.yaml': workflow }).commit();
    const variables = { GITHUB_RUN_ID: String((this.runs += 1)), STORE: home.root, ...env };
    const local = this.actions.flatMap(([name, folder]) =>
      [3, 4, 5].map((major) => `${name}@v${major}=${folder}`),
    );
    if (this.ownAction) local.push(`tools/stowage@v1=${this.ownAction.root}`);
    const args = [
      ...[eventName, '--workflows', 'workflow.yaml', '--eventpath', home.path('event.json')],
      ...['--platform', 'ubuntu-latest=-self-hosted', '--platform', 'docker=-self-hosted'],
      ...['--no-cache-server', '--no-skip-checkout', '--action-offline-mode', '--container-daemon-socket=-'],
      ...['--action-cache-path', home.path('act'), '--secret', `GITHUB_TOKEN=${token}`],
      ...local.flatMap((entry) => ['--local-repository', entry]),
      ...Object.entries(variables).flatMap(([name, value]) => ['--env', `${name}=${value}`]),
    ];
    const outer = { ...jobEnv(home), ACT_DISABLE_VERSION_CHECK: '1' };
    const { code, stdout, stderr } = await start(tool('act')!, args, { cwd: job.root, env: outer }).done;
    const lines = (stdout + stderr).split('\n').filter((line) => /\] +(\| |🚧|❗|❌|::)|^Error/.test(line));
    return { code, log: lines.join('\n') };
  }
}
