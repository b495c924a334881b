import { HELM_NEEDS, helmEnv, under } from '../support/charts';
import { blocksOf, MY_DRIVER, runConsole, sidesOf, startCdk8sProject } from '../support/manual';
import { describeWith } from '../support/tools';
import { PROJECT, REPO_URL, SETTINGS, Workspace } from '../support/workspace';

/*
 * A page is run from top to bottom in one repository. What a block does is in its info string:
 *   yaml file=PATH   writes the file           console         runs each `$` line; `...` stands for any output
 *   diff file=PATH   commits, then edits it    risks="…"       what diff must find in that edit, and a waiver accept
 *   text tree=DIR    the files that are there
 */

const project = new Workspace({}, PROJECT);
const PAGES = { 'README.md': project.read('README.md'), ...under('docs', project.tree('docs')) };

const CHARTS = under('charts/my-driver-1.2.3', MY_DRIVER);

async function applyEdit(workspace, { file, body, risks }, env) {
  await workspace.synth();
  await workspace
    .commit()
    .edit(file, ...sidesOf(body))
    .mustSynth();
  if (risks === undefined) return;
  const diff = () =>
    workspace.run(['diff', '--base', 'main', '--charts', 'charts', '--format', 'json'], { env });
  const { findings } = (await diff()).json;
  expect(
    findings
      .map(({ severity, rule }) => `${severity} ${rule}`)
      .sort()
      .join(', '),
  ).toBe(risks);
  const accept = ['accept', '--base', 'main', '--charts', 'charts', '--all', '--reason', 'Planned.'];
  expect((await workspace.run(accept, { env })).code).toBe(0);
  expect((await diff()).code).toBe(0);
}

describeWith(HELM_NEEDS, 'the examples in the manual', () => {
  const runnable = Object.entries(PAGES).filter(([, page]) => blocksOf(page).some(({ file }) => file));

  test.each(runnable.map(([name, page]) => ({ name, page })))('$name', async ({ page }) => {
    const env = helmEnv();
    const workspace = new Workspace(
      page.includes('$ stowage init') ? {} : { 'stowage.yaml': SETTINGS, ...CHARTS },
    ).linkPackage();
    if (page.includes('`cdk8s init typescript-app`')) startCdk8sProject(workspace);
    for (const block of blocksOf(page)) {
      if (block.language === 'console') await runConsole(workspace, block.body, env);
      else if (block.language === 'diff') await applyEdit(workspace, block, env);
      else if (block.file) workspace.write({ [block.file]: block.body });
      else if (block.tree)
        expect(Object.keys((await workspace.mustSynth()).tree(block.tree))).toEqual(
          block.body.trim().split('\n'),
        );
    }
    expect((await workspace.run(['synth', '--format', 'json'])).json.findings).toEqual([]);
  });
});

test('the README quotes the comment on a blocked pull request', async () => {
  const spec = {
    project: 'default',
    source: { repoURL: REPO_URL, path: 'photos' },
    destination: { name: 'in-cluster', namespace: 'photos' },
    syncPolicy: { automated: { prune: true } },
  };
  const workspace = new Workspace({
    'app.yaml': {
      apiVersion: 'argoproj.io/v1alpha1',
      kind: 'Application',
      metadata: { name: 'photos' },
      spec,
    },
    'photos/claim.yaml': {
      apiVersion: 'v1',
      kind: 'PersistentVolumeClaim',
      metadata: { name: 'library' },
      spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } },
    },
  })
    .commit()
    .edit('photos/claim.yaml', 'library', 'photo-library');
  const { stdout } = await workspace.run(['diff', '--base', 'main', 'app.yaml', '--format', 'markdown']);
  // The README's table is padded by its formatter.
  const unpadded = (text) => text.replace(/ +/g, ' ').replace(/-{3,}/g, '---');
  const [title, ...lines] = unpadded(PAGES['README.md']).match(/(?<=^> ).+/gm)!;
  expect(unpadded(stdout).split('\n')).toEqual(
    expect.arrayContaining([`## ${title.replaceAll('**', '')}`, ...lines]),
  );
});
