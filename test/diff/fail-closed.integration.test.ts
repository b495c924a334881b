import { renameSync, symlinkSync } from 'node:fs';
import { load } from 'js-yaml';
import { chartFiles, component, configMap, HELM_NEEDS, helmEnv, under } from '../support/charts';
import { brief, NFS, withClass } from '../support/components';
import { describeWith } from '../support/tools';
import { SETTINGS, temporaryFolder, Workspace } from '../support/workspace';

const claim = (name) =>
  `apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata: { name: ${name} }\nspec: { storageClassName: '', accessModes: [ReadWriteOnce], resources: { requests: { storage: 1Gi } } }\n`;
const TEMPLATES = {
  settings: configMap('settings', 'a: "{{ if .Values.broken }}{{ fail "broken" }}{{ end }}"'),
  claim: `{{ if not .Values.stateless }}\n${claim('data')}{{ end }}`,
};
const CHARTS = under('charts/app-1.0.0', chartFiles('app', '1.0.0', TEMPLATES));
const apps = (values) => ({
  'clusters/test.yaml': {
    components: Object.fromEntries(
      Object.entries(values).map(([name, own]) => [name, component('app', { values: own })]),
    ),
  },
});
const subdir = (server) => ({
  type: 'nfs-subdir',
  version: '4.0.18',
  releaseName: 'nfs',
  namespace: 'nfs',
  server,
  path: '/export',
});
const NOT_JUDGED = (target) => [`error not-judged ${target}`];

describeWith(HELM_NEEDS, 'the gate fails closed', () => {
  const env = helmEnv();
  const prepare = (files = {}) =>
    new Workspace({ 'stowage.yaml': SETTINGS, ...CHARTS, ...apps({ one: {} }), ...files }).mustSynth();
  const committed = async (files?) => (await prepare(files)).commit();
  async function review(workspace, flags = ['--charts', 'charts'], more = {}) {
    await workspace.mustSynth();
    return (
      await workspace.run(['diff', '--base', 'HEAD', '--format', 'json', ...flags], {
        env: { ...env, ...more },
      })
    ).json;
  }
  const errors = async (...args: Parameters<typeof review>) =>
    brief((await review(...args)).findings).filter((one) => one.startsWith('error'));
  const waiverOf = ({ waiver }, more = {}) => ({
    ...(load(waiver) as { allow }).allow[0],
    reason: 'Planned',
    ...more,
  });
  const allowing = (...allow) => ({ 'stowage.yaml': { ...(load(SETTINGS) as object), allow } });

  describe('on a base that does not render', () => {
    /** The clone lacks the commits before the base, which would show what the cluster runs. */
    function shallow(workspace) {
      return workspace.write({ '.git/shallow': `${workspace.commit().git('rev-parse', 'HEAD')}\n` });
    }

    test('for a broken value, until that is waived', async () => {
      const workspace = shallow(await committed(apps({ one: { broken: true } }))).write(apps({ one: {} }));
      const { findings } = await review(workspace);
      expect(brief(findings)).toEqual(NOT_JUDGED('Application/one'));
      expect(await errors(workspace.write(allowing(waiverOf(findings[0]))))).toEqual([]);
    });

    test('but not for a release that the change leaves alone, nor with --no-render', async () => {
      const workspace = await committed(apps({ one: { broken: true }, two: {} }));
      expect(
        await errors(workspace.write(apps({ one: { broken: true }, two: { stateless: false } }))),
      ).toEqual([]);
      expect(await errors(workspace.write(apps({ one: {}, two: {} })), ['--no-render'])).toEqual([]);
    });

    test('for conflict markers in dist/', async () => {
      const [workspace, file] = [await prepare(), 'dist/test/apps/application-one.yaml'];
      shallow(workspace.edit(file, 'spec:', '<<<<<<< ours\nspec:').commit());
      expect((await review(workspace)).findings).toMatchObject([
        { rule: 'not-judged', target: 'Application/storage-root', message: expect.stringContaining(file) },
      ]);
    });
  });

  describe('on a base that seems to have no dist/', () => {
    const inFolder = (path, files) =>
      under(path, { 'stowage.yaml': `${SETTINGS}  path: ${path}\n`, ...CHARTS, ...files });
    async function monorepo() {
      const top = new Workspace(inFolder('old', apps({ one: {} })));
      await new Workspace({}, top.path('old')).mustSynth();
      return top.commit();
    }
    const LOST = ['error object-removed PersistentVolumeClaim/data'];

    test.each([
      [{ stateless: true }, LOST],
      [{}, []],
    ])('a folder that moved is compared with where it was: %j', async (values, expected) => {
      const top = await monorepo();
      renameSync(top.path('old'), top.path('new'));
      top.write(inFolder('new', apps({ one: values })));
      expect(await errors(new Workspace({}, top.path('new')))).toEqual(expected);
    });

    test('GIT_DIR of a linked worktree hides nothing', async () => {
      const [top, linked] = [await monorepo(), `${temporaryFolder()}/linked`];
      top.git('worktree', 'add', '-q', linked);
      const workspace = new Workspace(apps({ one: { stateless: true } }), `${linked}/old`);
      expect(await errors(workspace, undefined, { GIT_DIR: top.path('.git/worktrees/linked') })).toEqual(
        LOST,
      );
    });

    test.each(['dist', 'application-one.yaml'])('Git ignores %s', async (pattern) => {
      expect(await errors(await committed({ '.gitignore': pattern }))).toEqual(NOT_JUDGED('Cluster/test'));
    });

    test('a true first commit passes', async () => {
      const workspace = new Workspace({ 'README.md': 'Storage' }).commit();
      expect(
        await errors(workspace.write({ 'stowage.yaml': SETTINGS, ...CHARTS, ...apps({ one: {} }) })),
      ).toEqual([]);
    });

    test('repo.path that disagrees with the checkout is an error of diff and check', async () => {
      const workspace = await committed({ 'stowage.yaml': `${SETTINGS}  path: elsewhere\n` });
      const { json } = await workspace.run(['check', '--charts', 'charts', '--format', 'json'], { env });
      expect(await errors(workspace)).toEqual(['error wrong-repo-path File/stowage.yaml']);
      expect(brief(json.findings)).toContain('error wrong-repo-path File/stowage.yaml');
    });
  });

  describe('on the files that Argo CD reads in dist/', () => {
    test.each(['apps/deep/er/mine.yaml', 'apps/.mine.yaml'])('%s is judged', async (path) => {
      const workspace = await committed({
        [`dist/test/${path}`]: 'apiVersion: v1\nkind: Namespace\nmetadata: { name: mine }\n',
      });
      expect(await errors(workspace.write({ [`dist/test/${path}`]: undefined }))).toEqual([
        'error object-removed Namespace/mine',
      ]);
    });

    test('a link is followed on both sides', async () => {
      const storageClass = (name) => ({
        apiVersion: 'storage.k8s.io/v1',
        kind: 'StorageClass',
        metadata: { name },
        provisioner: 'kubernetes.io/no-provisioner',
      });
      const workspace = await prepare({
        'shared.yaml': storageClass('mine'),
        'clusters/test.yaml': withClass(NFS),
      });
      symlinkSync('../../../shared.yaml', workspace.path('dist/test/classes/mine.yaml'));
      expect(await errors(workspace.commit(), ['--no-render'])).toEqual([]);
      expect(
        await errors(workspace.write({ 'shared.yaml': storageClass('other') }), ['--no-render']),
      ).toEqual(['error object-removed StorageClass/mine']);
    });

    test('Jsonnet is not judged when it comes or changes, and listed while it stays', async () => {
      const workspace = await committed({ 'clusters/test.yaml': withClass(NFS) });
      const file = 'dist/test/classes/more.jsonnet';
      const target = 'Application/storage-classes';
      expect(await errors(workspace.write({ [file]: '{}' }))).toEqual(NOT_JUDGED(target));
      expect(await review(workspace.commit())).toMatchObject({ findings: [], skipped: [{ target }] });
      expect(await errors(workspace.write({ [file]: '{ a: 1 }' }))).toEqual(NOT_JUDGED(target));
    });

    test.each([
      ['{}', []],
      ['directory: { exclude: "*" }', ['error object-removed StorageClass/fast']],
    ])('an override file is applied: %s', async (text, expected) => {
      const workspace = await committed({ 'clusters/test.yaml': withClass(NFS) });
      workspace.write({ 'dist/test/classes/.argocd-source-storage-classes.yaml': text });
      expect(await errors(workspace, ['--no-render'])).toEqual(expected);
    });

    test('a Kustomization is refused, and notes are nobody’s business', async () => {
      const workspace = (await committed()).write({
        'dist/test/apps/notes.md': 'a',
        'dist/test/apps/notes.yaml': '{',
      });
      expect(await errors(workspace)).toEqual([]);
      expect(await errors(workspace.write({ 'dist/test/classes/Kustomization': '' }))).toContain(
        'error disruptive-file File/dist/test/classes/Kustomization',
      );
    });
  });

  describe('with waivers', () => {
    test('one for a claim does not cover another Application’s', async () => {
      const charts = under(
        'charts/app-1.0.0',
        chartFiles('app', '1.0.0', {
          ...TEMPLATES,
          claim: TEMPLATES.claim.replace('name: data', 'name: dropped'),
        }),
      );
      const workspace = await committed({ ...charts, ...apps({ one: {}, two: {} }) });
      const { findings } = await review(workspace.write(apps({ one: { stateless: true }, two: {} })));
      expect(await errors(workspace.write(allowing(waiverOf(findings[0]))))).toEqual([]);
      workspace.commit().write(apps({ one: { stateless: true }, two: { stateless: true } }));
      expect(await errors(workspace)).toEqual(['error object-removed PersistentVolumeClaim/dropped']);
    });

    const component = (name, server) => ({
      'clusters/test.yaml': { components: { [name]: subdir(server) } },
    });
    const cluster = (server) => ({
      'clusters/test.yaml': undefined,
      'clusters/other.yaml': { components: { one: subdir(server) } },
    });
    test.each([
      ['a component', component('two', 'a'), []],
      ['a component and its server', component('two', 'b'), ['error backend-changed Application/two']],
      ['a cluster', cluster('a'), []],
      ['a cluster and its server', cluster('b'), ['error backend-changed Application/one']],
    ])('one for a rename covers only the name: %s', async (_, change, expected) => {
      const workspace = (await committed(component('one', 'a'))).write(change);
      const { findings } = await review(workspace, ['--no-render']);
      workspace.write(
        allowing(...findings.filter(({ rule }) => rule.endsWith('-removed')).map((one) => waiverOf(one))),
      );
      expect(await errors(workspace, ['--no-render'])).toEqual(expected);
    });
  });

  describe('on a chart that is edited in place', () => {
    const EDIT = { 'charts/app-1.0.0/templates/claim.yaml': claim('other') };
    async function relocked(files, edit) {
      const workspace = await prepare(files);
      const lock = () => workspace.run(['lock', '--charts', 'charts'], { env });
      await lock();
      workspace.commit().write(edit);
      await lock();
      return workspace;
    }

    test('the old content is compared where Git has it', async () => {
      expect(await errors(await relocked({}, EDIT))).toEqual([
        'error object-removed PersistentVolumeClaim/data',
      ]);
      expect(await errors(await relocked({}, { 'charts/app-1.0.0/README.md': 'App' }))).toEqual([]);
    });

    test('and is not judged where only the lock tells', async () => {
      expect(await errors(await relocked({ '.gitignore': 'charts' }, EDIT))).toEqual(
        NOT_JUDGED('Application/one'),
      );
    });
  });
});
