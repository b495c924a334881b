import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { textAt } from '../../core/data';
import { factsOfRoots } from '../../src/load/config/facts';
import { ReleaseRenderer } from '../../src/load/helm/release-renderer';
import { Checkout } from '../../src/load/manifests/checkout';
import { resourcesIn } from '../../src/load/manifests/documents';
import { releaseOf } from '../../src/load/manifests/releases';
import { newRun } from '../kustomize/support';
import { chartFiles, configMap, helmEnv, under } from '../support/charts';
import { application, CHARTS, documents } from '../support/manifests';
import { describeWith, tool } from '../support/tools';
import { REPO_URL, Workspace } from '../support/workspace';

const ECHO = { values: configMap('values', 'json: {{ omit .Values "global" | toJson | quote }}') };
const set = (name, value, forceString?) => ({ name, value, forceString });
const metadata = (name, version, dependencies?) => ({ apiVersion: 'v2', name, version, dependencies });
const dependency = (name, version, repository = 'https://charts.example.com', more = {}) => ({
  name,
  version,
  repository,
  ...more,
});
/** A chart whose only object is named after the chart and its version. */
const named = (name, version, more = {}) =>
  chartFiles(name, version, { main: configMap('{{ .Chart.Name }}-{{ .Chart.Version }}', 'a: b') }, more);
const wrapper = (dependencies, more = {}) =>
  under('app', { 'Chart.yaml': metadata('app', '1.0.0', dependencies), ...more });

for (const helm of ['helm', 'helm3']) {
  describeWith({ [helm]: tool(helm) }, `what Helm is given, with ${helm}`, () => {
    const runHelm = (repo, ...args) =>
      execFileSync(tool(helm)!, args, {
        cwd: repo.root,
        env: { ...process.env, ...helmEnv(helm) },
        stdio: 'pipe',
      });

    async function render(repo, source = {}, argocdVersion = '3.5') {
      const sources = [
        { repoURL: REPO_URL, ...('chart' in source ? {} : { path: 'app' }), ...source },
        { repoURL: REPO_URL, ref: 'v' },
      ];
      const [manifest] = resourcesIn(documents(application('one', undefined, { sources })), 'app.yaml');
      const facts = factsOfRoots({}, { argocdVersion });
      const { snapshot } = new Checkout(repo.root, repo.root);
      const owner = manifest as Parameters<typeof releaseOf>[0]['application'];
      const release = releaseOf({
        application: owner,
        source: owner.sources[0]!,
        snapshotOf: ({ chart }) => (chart ? undefined : snapshot),
        loader: { rootSet: { facts }, settingsOf: () => ({}) },
      })!;
      const { tools, store } = newRun({ charts: repo.path('supply') }, { helm: tool(helm) });
      const renderer = new ReleaseRenderer(store, tools);
      const result = await renderer.render(release, facts, []);
      const resources = result.state === 'rendered' ? result.resources : [];
      const json = textAt(resources[0]?.object, 'data.json');
      return {
        release,
        tools,
        store,
        hint: result.state === 'rendered' ? undefined : result.hint,
        outcome:
          result.state === 'rendered'
            ? resources.map(({ name }) => name).sort()
            : `${result.state}: ${result.reason}`,
        values: json && JSON.parse(json),
        deadValues: async () => ((await renderer.withDeadValues(result)) as { deadValues? }).deadValues,
      };
    }
    const echoing = (files = {}) => new Workspace(under('app', chartFiles('app', '1.0.0', ECHO, files)));

    test.each([
      [
        'a string parameter wins, wherever it stands',
        {},
        { parameters: [set('a', '1', true), set('a', '2')] },
        { a: '1' },
      ],
      [
        'the last parameter of a name counts alone',
        {},
        { parameters: [set('a', '{{ x }}'), set('a', 'x,y')] },
        { a: 'x,y' },
      ],
      ['variables', {}, { parameters: [set('a', '$2a$$-${ARGOCD_APP_NAME}')] }, { a: 'a$-one' }],
      [
        'an index edits the list of a file',
        { 'a.yaml': 'a: [x, z]' },
        { valueFiles: ['a.yaml'], parameters: [set('a[0]', '1')] },
        { a: [1, 'z'] },
      ],
      [
        'a file counts once',
        { 'a.yaml': 'a: 1', 'b.yaml': 'a: 2' },
        { valueFiles: ['a.yaml', 'b.yaml', './a.yaml'] },
        { a: 2 },
      ],
      [
        'a file parameter wins',
        { 'a,b.txt': 'x,y\n' },
        { fileParameters: [{ name: 'a', path: 'a,b.txt' }], parameters: [set('a', '1')] },
        { a: 'x,y\n' },
      ],
    ])('%s', async (_, files, settings, expected) => {
      const { values, release } = await render(echoing(files), { helm: settings });
      expect([values, release.values]).toEqual([expected, expected]);
    });

    test.each([
      ['3.5', { a: { x: 1, z: 2 }, b: 2 }],
      ['3.4', { a: { x: 1 }, b: 1 }],
    ])('Argo CD %s decides how many documents are read', async (version, expected) => {
      const repo = echoing({
        'a.yaml': '# top\n---\na: {x: 1}\n---\na: {z: 2}\n',
        'values.yaml': 'c: 1\n---\nc: 2\n',
      });
      const { values, release } = await render(
        repo,
        { helm: { valueFiles: ['a.yaml'], values: 'b: 1\n---\nb: 2\n' } },
        version,
      );
      expect([values, release.values]).toEqual([{ ...expected, c: expected.b }, expected]);
    });

    test.each([
      [{ parameters: [set('a', '{{ x }}')] }, /^failed: failed parsing --set/],
      [{ values: 'a: 1', parameters: [set('a.b', '1')] }, /^failed: failed parsing --set/],
      [{ fileParameters: [{ name: 'a', path: 'absent' }] }, /^failed: .* does not exist/],
      [
        { fileParameters: [{ name: 'a=other.txt,b', path: 'Chart.yaml' }] },
        /^skipped: .* not the path of a value/,
      ],
    ])('%j is refused', async (settings, reason) => {
      expect((await render(echoing(), { helm: settings })).outcome).toMatch(reason);
    });

    test("a published chart's own file may follow one from the repository", async () => {
      const chart = chartFiles('storage-box', '1.2.3', ECHO, { 'one.yaml': 'a: 2' });
      const repo = new Workspace({ ...under('supply/storage-box-1.2.3', chart), 'a.yaml': 'a: 1\nb: 1\n' });
      const settings = {
        valueFiles: ['$v/a.yaml', '$ARGOCD_APP_NAME.yaml'],
        parameters: [set('c', '$ARGOCD_APP_REVISION')],
      };
      const { values, tools } = await render(repo, { ...CHARTS.other, helm: settings });
      expect([values, tools.counts.rendered]).toEqual([{ a: 2, b: 1, c: '1.2.3' }, 1]);
    });

    describe('an umbrella chart', () => {
      const umbrella = (templates, values) =>
        new Workspace({
          ...under('db', chartFiles('db', '1.0.0', templates, { 'values.yaml': { size: 1 } })),
          ...wrapper([dependency('db', '1.0.0', 'file://../db')], { 'values.yaml': { db: values } }),
        });

      test('loses its list to a parameter with an index', async () => {
        const repo = umbrella(ECHO, { size: 2, list: ['a', 'b'] });
        const { values, release } = await render(repo, { helm: { parameters: [set('db.list[0]', 'c')] } });
        expect([values, release.values.db]).toEqual(Array(2).fill({ size: 2, list: ['c'] }));
      });

      test.each([[{}], [{ valuesObject: { db: { size: null } } }]])(
        'has its dead values found, with %j',
        async (settings) => {
          const repo = umbrella(
            { a: configMap('a', 'a: "{{ .Values.size }} {{ .Values.mode }}"') },
            { size: 2, mode: 'a', szie: 3 },
          );
          expect(await (await render(repo, { helm: settings })).deadValues()).toEqual([['db', 'szie']]);
        },
      );
    });

    describe('dependencies', () => {
      const SUPPLY = {
        ...under('supply/db-1.0.0', named('db', '1.0.0')),
        ...under('supply/db-2.0.0', named('db', '2.0.0')),
        ...under('supply/web-1.0.0', named('web', '1.0.0')),
      };
      const [db, web] = [dependency('db', '2.0.0'), dependency('web', '1.0.0')];
      const library = dependency('lib', '1.x', 'file://../lib');
      const hidden = { 'templates/extra.yaml': configMap('extra', 'a: b'), '.helmignore': 'extra.yaml' };
      const nested = { 'Chart.yaml': metadata('lib', '1.0.0', [web]) };
      const long = { [`templates/${'long'.repeat(40)}.yaml`]: configMap('long', 'a: b') };

      test.each([
        [
          "the wrapper's .helmignore does not reach in",
          wrapper([db], { '.helmignore': 'main.yaml' }),
          ['db-2.0.0'],
        ],
        [
          'it may hide the archive',
          wrapper([db], { '.helmignore': '*.tgz' }),
          /^failed: .*missing in charts/,
        ],
        [
          'a folder that it hides is fetched',
          wrapper([db], { '.helmignore': 'charts/db/', ...under('charts/db', named('db', '1.0.0')) }),
          ['db-2.0.0'],
        ],
        [
          'a folder applies its own',
          { ...wrapper([library]), ...under('lib', named('lib', '1.0.0', { ...hidden, ...long })) },
          ['lib-1.0.0', 'long'],
        ],
        [
          'a folder keeps its subcharts',
          {
            ...wrapper([library]),
            ...under('lib', named('lib', '1.0.0', under('charts/other', named('db', '1.0.0')))),
          },
          ['db-1.0.0', 'lib-1.0.0'],
        ],
        [
          'those of a dependency are not fetched',
          { ...wrapper([library]), ...under('lib', named('lib', '1.0.0', nested)) },
          ['lib-1.0.0'],
        ],
        [
          'a folder of another version',
          { ...wrapper([library]), ...under('lib', named('lib', '2.0.0')) },
          /^failed: .*has the version 2.0.0/,
        ],
        ['a folder that is not there', wrapper([library]), /^failed: .*is not at/],
        ['no version', wrapper([dependency('db', undefined)]), /^failed: .*has no version/],
      ])('%s', async (_, files, expected) => {
        const { outcome } = await render(new Workspace({ ...SUPPLY, ...files }));
        expect(outcome).toEqual(expected instanceof RegExp ? expect.stringMatching(expected) : expected);
      });

      test.each([
        ['a hidden archive', { '.helmignore': '*.tgz' }, {}, /\.helmignore/],
        [
          'a stale lock file',
          { 'Chart.lock': { dependencies: [web], digest: 'sha256:0' } },
          {},
          /helm dependency update/,
        ],
        ['a missing values file', {}, { helm: { valueFiles: ['prod.yaml'] } }, /not committed/],
      ])('the hint for %s says what to repair', async (_, files, source, expected) => {
        const { hint } = await render(new Workspace({ ...SUPPLY, ...wrapper([db], files) }), source);
        expect(hint).toMatch(expected);
      });

      test.each([
        ['stays while nothing is missing', [db], '', ['db-1.0.0']],
        ['is replaced once another is missing', [db, web], '', ['db-2.0.0', 'web-1.0.0']],
        ['is not there if Git ignores it', [db], '*.tgz', ['db-2.0.0']],
      ])('an outdated archive %s', async (_, dependencies, ignored, expected) => {
        const repo = new Workspace({ ...SUPPLY, '.gitignore': ignored }).commit();
        repo.write(wrapper(dependencies, { '.helmignore': 'main.yaml', 'charts/.keep': '' }));
        runHelm(repo, 'package', 'supply/db-1.0.0', '--destination', 'app/charts');
        expect((await render(repo)).outcome).toEqual(expected);
      });

      test('a folder with the content of a dependency is its only copy', async () => {
        const lib = named('lib', '1.0.0');
        const repo = new Workspace({
          ...SUPPLY,
          ...wrapper([library, web], under('charts/lib', lib)),
          ...under('lib', lib),
        });
        const { outcome, release, store } = await render(repo);
        expect(outcome).toEqual(['lib-1.0.0', 'web-1.0.0']);
        const flat = new Workspace(
          wrapper([library, web], {
            ...under('charts/lib', lib),
            ...under('charts/web', named('web', '1.0.0')),
          }),
        );
        const vendored = await store.chartOf({
          ...release,
          localChart: flat.path('app'),
          localTop: flat.root,
        });
        expect((await store.chartOf(release)).digest).toBe(vendored.digest);
      });

      test.each(['v1', 'v2'])(
        'a lock that Helm wrote for %s holds until a dependency changes',
        async (apiVersion) => {
          const more = {
            alias: 'one',
            tags: ['a', 'b'],
            enabled: true,
            condition: 'a.b',
            'import-values': ['x', { parent: 'p', child: 'c' }],
          };
          const listing = (entry) =>
            apiVersion === 'v2'
              ? wrapper([entry])
              : under('app', {
                  'Chart.yaml': { name: 'app', version: '1.0.0' },
                  'requirements.yaml': { dependencies: [entry] },
                });
          const entry = dependency('lib', '>=1.0.0 <2', 'file://../lib', more);
          const repo = new Workspace({ ...listing(entry), ...under('lib', named('lib', '1.0.0')) });
          runHelm(repo, 'dependency', 'update', 'app', '--skip-refresh');
          rmSync(repo.path('app/charts'), { recursive: true });
          expect((await render(repo)).outcome).toEqual(['one-1.0.0']);
          repo.write(listing({ ...entry, condition: 'a.c' }));
          expect((await render(repo)).outcome).toMatch(/^failed: .*out of sync/);
          expect(() => runHelm(repo, 'dependency', 'build', 'app', '--skip-refresh')).toThrow('out of sync');
        },
      );
    });

    test('a file that Git ignores is part of no source, unless Git tracks it', async () => {
      const templates = { 'a.local.yaml': configMap('a', 'a: b'), 'b.local.yaml': configMap('b', 'a: b') };
      const repo = new Workspace({
        '.gitignore': '*.local.yaml',
        ...under('app', chartFiles('app', '1.0.0', templates, { 'v.local.yaml': '' })),
      });
      expect((await render(repo)).outcome).toEqual(['a', 'b']);
      repo.commit().git('add', '--force', 'app/templates/b.local.yaml');
      expect((await render(repo)).outcome).toEqual(['b']);
      expect((await render(repo, { helm: { valueFiles: ['v.local.yaml'] } })).outcome).toMatch(
        /^failed: .*not in this checkout/,
      );
    });
  });
}
