import { rmSync } from 'node:fs';
import { mergeValues } from '../../core/data';
import { LIMITS } from '../../core/limits';
import {
  applicationSet,
  CASCADING,
  claim,
  folderApp,
  folders,
  NEEDS,
  repository,
  settings,
  toolsEnv,
} from '../sources/support';
import { chartFiles, under, workload } from '../support/charts';
import { documents, namespace } from '../support/manifests';
import { describeWith } from '../support/tools';
import { REPO_URL, SETTINGS, Workspace } from '../support/workspace';

/* A row is `[title, commits, change, findings]`. The last of the commits is the base. */

const APP = 'apps/db.yaml';
const DATA = 'db/data.yaml';
const OTHER = { 'apps/web.yaml': folderApp('web', 'web'), 'web/a.yaml': settings('a') };

const app = (
  syncPolicy: object = { automated: { prune: true } },
  metadata: object = CASCADING,
  source = {},
) => ({
  [APP]: folderApp('db', 'db', source, { metadata, spec: { syncPolicy } }),
});
const [PRUNING, KEEPING, BY_HAND] = [app(), app({ automated: { prune: false } }), app({})];
const holding = (object, application = PRUNING) => ({
  ...OTHER,
  ...application,
  'db/a.yaml': settings('a'),
  [DATA]: object,
});
const withOptions = (options) =>
  claim('data', { annotations: { 'argocd.argoproj.io/sync-options': options } });
const sized = (storage) => mergeValues(claim(), { spec: { resources: { requests: { storage } } } });
const ofClass = (storageClassName) => mergeValues(claim(), { spec: { storageClassName } });
const listing = (...resources) => ({ 'db/kustomization.yaml': { resources } });
const chart = (template) => under('db', chartFiles('db', '1.0.0', { template, a: settings('a') }));
const edits = (length) =>
  Array.from({ length }, (_, index) => ({ 'db/a.yaml': settings('a', { edit: `${index}` }) }));
const database = (image, serviceName = 'db') =>
  workload(
    'StatefulSet',
    'db',
    {
      containers: [
        { name: 'db', image, volumeMounts: [{ name: 'data', mountPath: '/var/lib/postgresql/data' }] },
      ],
    },
    { serviceName, volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: claim().spec }] },
  );
const withSidecar = (image, sidecar) => {
  const set = structuredClone(database(image));
  set.spec.template.spec.containers.push({ name: 'exporter', image: sidecar });
  return set;
};
const withDrives = (last) => {
  const set = structuredClone(database('minio/minio:RELEASE.2024-01-01T00-00-00Z'));
  Object.assign(set.spec.template.spec.containers[0], {
    args: ['server', `/data/{1...${last}}`],
    volumeMounts: [{ name: 'data', mountPath: '/data' }],
  });
  return set;
};
const LEAVES = { [DATA]: undefined };
const REMOVED = { [APP]: undefined };
const CLAIM = 'PersistentVolumeClaim/data';

describeWith(NEEDS, 'history', () => {
  const env = toolsEnv();

  function committed([first, ...later]: object[]) {
    const workspace = repository(first);
    for (const files of later) workspace.write(files).commit();
    return workspace;
  }
  function shallowClone(origin) {
    const clone = new Workspace();
    clone.git('clone', '-q', '--depth=1', `file://${origin.root}`, '.');
    clone.git('remote', 'set-url', 'origin', REPO_URL);
    return clone;
  }
  async function review(workspace, paths = ['root.yaml']) {
    const { json, stderr } = await workspace.run(['diff', '--base', 'HEAD', '--format', 'json', ...paths], {
      env,
    });
    expect(json?.findings ?? stderr).toBeInstanceOf(Array);
    return json;
  }
  const brief = ({ findings }) =>
    findings.map(({ severity, rule, target }) => `${severity} ${rule} ${target}`).sort();
  const reasons = ({ skipped }) => skipped.map(({ reason }) => reason).join('\n');
  const table = (rows: [string, object[], object, string[]][], only = /./) =>
    test.concurrent.each(rows)('%s', async (...[, commits, change, expected]) => {
      expect(
        brief(await review(committed(commits).write(change))).filter((finding) => only.test(finding)),
      ).toEqual(expected);
    });

  describe('a Job that goes back to its old image', () => {
    const job = (image, annotations = {}) => ({
      apiVersion: 'batch/v1',
      kind: 'Job',
      metadata: { name: 'migrate', annotations },
      spec: { template: { spec: { restartPolicy: 'Never', containers: [{ name: 'main', image }] } } },
    });
    const revert = (annotations?): [object[], object] => [
      [holding(job('example/a:1', annotations)), { [DATA]: job('example/a:2', annotations) }],
      { [DATA]: job('example/a:1', annotations) },
    ];
    table([
      ['never had the new one', ...revert(), ['warning never-synced Job/migrate']],
      ['had the new one, if it is a hook', ...revert({ 'argocd.argoproj.io/hook': 'PostSync' }), []],
    ]);
  });

  describe('an automated sync that starts to prune', () => {
    const LIFTED = ['error protection-lifted Application/db'];
    const DISABLED = app({ automated: { prune: true, enabled: false } });
    const EMPTYING = app({ automated: { prune: true, allowEmpty: true } });
    table([
      ['was only paused', [holding(claim()), BY_HAND, ...edits(1)], PRUNING, []],
      ['was only disabled', [holding(claim()), DISABLED], PRUNING, []],
      ['did not prune before its pause', [holding(claim(), KEEPING), BY_HAND], PRUNING, LIFTED],
      ['may prune more than before its pause', [holding(claim()), BY_HAND], EMPTYING, LIFTED],
      ['has never run', [holding(claim(), BY_HAND)], PRUNING, LIFTED],
    ]);
  });

  describe('an Application that does not render at the base', () => {
    const SOUND = { ...holding(claim()), ...listing('a.yaml', 'data.yaml') };
    const TYPO = listing('a.yml', 'data.yaml');
    const REPAIR = listing('a.yaml', 'data.yaml');
    const LOST = [`error object-removed ${CLAIM}`];
    table([
      ['is repaired', [SOUND, TYPO], REPAIR, []],
      ['is repaired, after its claim was renamed', [SOUND, TYPO, { [DATA]: claim('new') }], REPAIR, LOST],
      [
        'is repaired, after its claim got another class',
        [SOUND, { ...TYPO, [DATA]: ofClass('b') }],
        REPAIR,
        [`error immutable-field ${CLAIM}`],
      ],
      [
        'is repaired, after its namespace changed',
        [
          SOUND,
          TYPO,
          {
            [APP]: folderApp(
              'db',
              'db',
              {},
              { metadata: CASCADING, spec: { destination: { namespace: 'new' } } },
            ),
          },
        ],
        REPAIR,
        LOST,
      ],
      ['gets its path back', [holding(claim()), app(undefined, undefined, { path: 'bd' })], PRUNING, []],
      [
        'is repaired, and has never rendered',
        [OTHER, { ...SOUND, ...TYPO }],
        { ...REPAIR, [DATA]: claim('new') },
        [],
      ],
      [
        'is a chart that is repaired',
        [{ ...PRUNING, ...chart(claim()) }, chart('{{ fail "no" }}')],
        chart(claim()),
        [],
      ],
      [
        'is a chart that is repaired without its claim',
        [{ ...PRUNING, ...chart(claim()) }, chart('{{ fail "no" }}')],
        chart(settings('b')),
        LOST,
      ],
      ['is removed with a cascade', [holding(claim()), { db: undefined }], REMOVED, LOST],
      ['is removed without one', [holding(claim(), app(undefined, {})), { db: undefined }], REMOVED, []],
      ['is removed, and had no data', [holding(settings('b')), { db: undefined }], REMOVED, []],
      ['is removed, and has never rendered', [OTHER, PRUNING], REMOVED, []],
      [
        'gets a cascade',
        [holding(claim(), app(undefined, {})), { db: undefined }],
        PRUNING,
        ['error protection-lifted Application/db'],
      ],
      [
        'is a parent that is repaired',
        [holding(claim()), { [APP]: 'kind: Application\napiVersion: argoproj.io/v1alpha1\nmetadata: [' }],
        PRUNING,
        [],
      ],
      [
        'is a parent that is repaired by dropping the child',
        [holding(claim()), { [APP]: 'kind: Application\napiVersion: argoproj.io/v1alpha1\nmetadata: [' }],
        REMOVED,
        LOST,
      ],
    ]);

    test.concurrent('is not judged in a shallow clone, which says why', async () => {
      const clone = shallowClone(committed([SOUND, TYPO]));
      const report = await review(clone.write({ ...REPAIR, [DATA]: claim('new') }));
      expect(brief(report)).toEqual(['error not-judged Application/db']);
      expect(reasons(report)).toMatch(/shallow/);
    });

    test.concurrent('is not judged if the clone lacks a file of the earlier commit', async () => {
      const workspace = committed([SOUND, TYPO]);
      const blob = workspace.git('rev-parse', `HEAD~:${DATA}`);
      rmSync(workspace.path(`.git/objects/${blob.slice(0, 2)}/${blob.slice(2)}`));
      const report = await review(workspace.write({ ...REPAIR, [DATA]: claim('new') }));
      expect(brief(report)).toEqual(['error not-judged Application/db']);
      expect(reasons(report)).toMatch(/cannot be read from this clone/);
    });
  });

  describe('a change that was refused', () => {
    const PASSES = [`warning never-synced ${CLAIM}`];
    const REFUSED = [`error immutable-field ${CLAIM}`];
    const INVALID = mergeValues(claim(), { spec: { accessModes: ['ReadWriteOnly'] } });
    const classless = (data = claim()) => ({ ...data, spec: { ...data.spec, storageClassName: undefined } });
    const FORCED = withOptions('Force=true');
    const DEFAULT_CLASS = {
      'db/class.yaml': {
        apiVersion: 'storage.k8s.io/v1',
        kind: 'StorageClass',
        metadata: { name: 'host', annotations: { 'storageclass.kubernetes.io/is-default-class': 'true' } },
        provisioner: 'example.com/host',
      },
    };
    table([
      [
        'loses a class name that came later',
        [holding(classless()), { [DATA]: claim() }],
        { [DATA]: classless() },
        PASSES,
      ],
      [
        'loses a class name that it always had',
        [holding(claim()), ...edits(1)],
        { [DATA]: classless() },
        REFUSED,
      ],
      [
        'loses a class name that is the default',
        [{ ...holding(classless()), ...DEFAULT_CLASS }, { [DATA]: claim() }],
        { [DATA]: classless() },
        REFUSED,
      ],
      [
        'loses a class name under Force=true',
        [holding(classless(FORCED)), { [DATA]: FORCED }],
        { [DATA]: classless(FORCED) },
        REFUSED,
      ],
      ['is reverted', [holding(claim()), { [DATA]: ofClass('b') }], { [DATA]: claim() }, PASSES],
      [
        'is reverted after more commits',
        [holding(claim()), { [DATA]: ofClass('b') }, ...edits(2), { [DATA]: ofClass('c') }],
        { [DATA]: claim() },
        PASSES,
      ],
      [
        'is reverted in a chart',
        [{ ...PRUNING, ...chart(claim()) }, chart(ofClass('b'))],
        chart(claim()),
        PASSES,
      ],
      [
        'is followed by a third value',
        [holding(claim()), { [DATA]: ofClass('b') }],
        { [DATA]: ofClass('c') },
        REFUSED,
      ],
      [
        'is made again after its revert',
        [holding(claim()), { [DATA]: ofClass('b') }, { [DATA]: claim() }],
        { [DATA]: ofClass('b') },
        REFUSED,
      ],
      [
        'is not one, as the claim has grown',
        [holding(claim()), { [DATA]: sized('2Gi') }],
        { [DATA]: claim() },
        REFUSED,
      ],
      [
        'is not one, as the claim was deleted in between',
        [holding(claim()), LEAVES, { [DATA]: ofClass('b') }],
        { [DATA]: claim() },
        REFUSED,
      ],
      [
        'is reverted with its version step',
        [holding(database('postgres:16.1')), { [DATA]: database('postgres:17.1', 'new') }],
        { [DATA]: database('postgres:16.1') },
        ['warning never-synced StatefulSet/db'],
      ],
      [
        'is an upgrade that the data could not follow',
        [holding(database('postgres:16.1')), { [DATA]: database('postgres:17.1') }],
        { [DATA]: database('postgres:16.1') },
        ['warning never-synced StatefulSet/db'],
      ],
      [
        'is a layout that the data could not follow',
        [holding(withDrives(4)), { [DATA]: withDrives(6) }],
        { [DATA]: withDrives(4) },
        ['warning never-synced StatefulSet/db'],
      ],
      [
        'does not excuse a third layout',
        [holding(withDrives(4)), { [DATA]: withDrives(6) }],
        { [DATA]: withDrives(8) },
        ['error layout-changed StatefulSet/db'],
      ],
      [
        'is such an upgrade, after which a sidecar was updated',
        [
          holding(withSidecar('postgres:16.1', 'exporter:1.0')),
          { [DATA]: withSidecar('postgres:17.1', 'exporter:1.0') },
          { [DATA]: withSidecar('postgres:17.1', 'exporter:1.1') },
        ],
        { [DATA]: withSidecar('postgres:16.1', 'exporter:1.1') },
        ['warning never-synced StatefulSet/db'],
      ],
      [
        'is not one, as a waiver shows that the data was migrated',
        [
          holding(database('postgres:16.1')),
          {
            [DATA]: database('postgres:17.1'),
            'stowage.yaml': {
              allow: [
                {
                  rule: 'version-step',
                  target: 'StatefulSet/db',
                  change: '0123456789ab',
                  reason: 'Restored from a dump.',
                },
              ],
            },
          },
        ],
        { [DATA]: database('postgres:16.1') },
        ['error version-step StatefulSet/db'],
      ],
      [
        'does not excuse a third version',
        [holding(database('postgres:16.1')), { [DATA]: database('postgres:17.1') }],
        { [DATA]: database('postgres:15.1') },
        ['error version-step StatefulSet/db'],
      ],
      [
        'added an invalid claim, which is removed',
        [holding(settings('b')), { [DATA]: INVALID }],
        LEAVES,
        PASSES,
      ],
      [
        'added an invalid claim, which is corrected',
        [holding(settings('b')), { [DATA]: INVALID }],
        { [DATA]: claim() },
        PASSES,
      ],
      [
        'gave a claim an invalid name from the start',
        [holding(claim('my_data'))],
        { [DATA]: claim() },
        ['warning never-synced PersistentVolumeClaim/my_data'],
      ],
      [
        'gave a claim a wrong group from the start',
        [holding({ ...claim(), apiVersion: 'core/v1' })],
        { [DATA]: claim() },
        PASSES,
      ],
      [
        'may describe a running claim from the start',
        [holding(INVALID)],
        LEAVES,
        [`error object-removed ${CLAIM}`],
      ],
      [
        'made a claim invalid, which is removed',
        [holding(claim()), { [DATA]: INVALID }],
        LEAVES,
        [`error object-removed ${CLAIM}`],
      ],
      [
        'is not one, as the new claim was valid',
        [holding(settings('b')), { [DATA]: claim() }],
        LEAVES,
        [`error object-removed ${CLAIM}`],
      ],
    ]);
  });

  test.concurrent('a refused change of a generated cluster is reverted', async () => {
    const cluster = (object) => ({
      'clusters/test.yaml': { components: { db: { type: 'manifests', namespace: 'db', objects: [object] } } },
    });
    const workspace = new Workspace({ 'stowage.yaml': SETTINGS });
    for (const object of [claim(), ofClass('b')])
      (await workspace.write(cluster(object)).mustSynth()).commit();
    await workspace.write(cluster(claim())).mustSynth();
    const findings = brief(await review(workspace, [])).filter(
      (finding) => !finding.includes('unknown-class'),
    );
    expect(findings).toEqual([`warning never-synced ${CLAIM}`]);
  });

  test.concurrent.each([
    ['never existed', [], [`warning never-synced ${CLAIM}`]],
    ['existed once', ['fest'], [`warning object-removed ${CLAIM}`]],
  ])('a claim is removed whose class %s', async (...[, formerClasses, expected]) => {
    const cluster = (classNames, ...objects) => ({
      'clusters/test.yaml': {
        allow: [
          { rule: 'missing-provisioner', target: 'StorageClass/*', reason: 'It is installed elsewhere.' },
        ],
        components: {
          db: {
            type: 'manifests',
            namespace: 'db',
            objects: [
              ...classNames.map((name) => ({
                apiVersion: 'storage.k8s.io/v1',
                kind: 'StorageClass',
                metadata: { name },
                provisioner: 'example.com/disk',
              })),
              ...objects,
            ],
          },
        },
      },
    });
    const workspace = new Workspace({ 'stowage.yaml': SETTINGS });
    const all = ['fast', ...formerClasses];
    for (const files of [cluster(all), cluster(all, ofClass('fest')), cluster(['fast'], ofClass('fest'))])
      (await workspace.write(files).mustSynth()).commit();
    await workspace.write(cluster(['fast'])).mustSynth();
    expect(brief(await review(workspace, []))).toEqual(expected);
  });

  describe('data that was left behind', () => {
    const [DELETED, MAY_BE_DELETED] = ['error', 'warning'].map((severity) => [
      `${severity} leftover-deleted ${CLAIM}`,
    ]);
    const LEFT = [holding(claim(), KEEPING), LEAVES];
    const WAIVED = {
      'stowage.yaml': {
        roots: ['root.yaml'],
        allow: [{ rule: 'object-removed', target: CLAIM, change: 'abcdef012345', reason: 'It stays.' }],
      },
    };
    const set = applicationSet('set', [folders('sets/*')], '{{path.basename}}', '{{path}}');
    const root = (prune) => ({
      'root.yaml': folderApp('root', 'apps', {}, { spec: { syncPolicy: { automated: { prune } } } }),
    });
    const onlyIf = `{{- if .Values.on }}\n${documents(claim())}{{- end }}`;
    const helm = (prune, on) => app({ automated: { prune } }, CASCADING, { helm: { valuesObject: { on } } });
    table(
      [
        ['is pruned', LEFT, PRUNING, DELETED],
        ['is pruned many commits later', [...LEFT, ...edits(LIMITS.pastStates + 2)], PRUNING, DELETED],
        ['goes with its Application', LEFT, REMOVED, DELETED],
        [
          'goes with its renamed Application',
          LEFT,
          { [APP]: folderApp('new', 'db', {}, { spec: { destination: { namespace: 'db' } } }) },
          DELETED,
        ],
        [
          'stays when its Application goes without a cascade',
          [holding(claim(), app({ automated: {} }, {})), LEAVES],
          REMOVED,
          [],
        ],
        [
          "loses its Application's Prune=false",
          [holding(claim(), app({ automated: { prune: true }, syncOptions: ['Prune=false'] })), LEAVES],
          PRUNING,
          DELETED,
        ],
        [
          'has Prune=false, and is not pruned',
          [holding(withOptions('Prune=false'), KEEPING), LEAVES],
          PRUNING,
          [],
        ],
        [
          'has Prune=false, and goes in a cascade',
          [holding(claim()), { [DATA]: withOptions('Prune=false') }, LEAVES],
          REMOVED,
          DELETED,
        ],
        ['has both guards', [holding(withOptions('Prune=false,Delete=false')), LEAVES], REMOVED, []],
        [
          'left a kustomization',
          [
            { ...holding(withOptions('Prune=false')), ...listing('a.yaml', 'data.yaml') },
            ...edits(2),
            listing('a.yaml'),
            ...edits(2),
          ],
          REMOVED,
          DELETED,
        ],
        [
          'left with the old path',
          [
            { ...holding(withOptions('Prune=false')), 'new/a.yaml': settings('a') },
            app(undefined, undefined, { path: 'new' }),
          ],
          REMOVED,
          DELETED,
        ],
        [
          'left a chart',
          [{ ...helm(false, true), ...chart(onlyIf) }, helm(false, false)],
          helm(true, false),
          DELETED,
        ],
        [
          'goes when a set drops its Application',
          [
            {
              'apps/set.yaml': set,
              'sets/web/a.yaml': settings('a'),
              'sets/db/a.yaml': settings('a'),
              'sets/db/data.yaml': withOptions('Prune=false'),
            },
            { 'sets/db/data.yaml': undefined },
          ],
          { 'sets/db': undefined },
          DELETED,
        ],
        [
          'is a Namespace',
          [holding(namespace('db'), KEEPING), LEAVES],
          PRUNING,
          ['error leftover-deleted Namespace/db'],
        ],
        [
          'is a StatefulSet that keeps its claims',
          [holding(database('postgres:16.1'), KEEPING), LEAVES],
          PRUNING,
          ['warning leftover-deleted StatefulSet/db'],
        ],
        [
          'belongs to a child Application that was left behind',
          [
            { ...holding(claim()), ...root(false) },
            { ...REMOVED, db: undefined },
          ],
          root(true),
          DELETED,
        ],
        [
          'belongs to such a child, which has no cascade',
          [{ ...holding(claim(), app(undefined, {})), ...root(false) }, REMOVED],
          root(true),
          [],
        ],
        ['was pruned at the time', [holding(claim()), LEAVES, KEEPING], PRUNING, []],
        ['was pruned later', [...LEFT, PRUNING, KEEPING], PRUNING, []],
        ['has come back', [...LEFT, { [DATA]: claim() }], PRUNING, []],
        ['comes back with the change', LEFT, { ...PRUNING, [DATA]: claim() }, []],
        ['was taken over', [...LEFT, { 'web/data.yaml': claim('data', { namespace: 'db' }) }], PRUNING, []],
        [
          'left an Application that is synced by hand',
          [holding(claim(), BY_HAND), LEAVES],
          PRUNING,
          MAY_BE_DELETED,
        ],
        [
          'is known from a waiver alone',
          [{ ...holding(settings('b'), KEEPING), ...WAIVED }],
          PRUNING,
          MAY_BE_DELETED,
        ],
        [
          'has a waiver, and belonged to another Application',
          [
            { ...holding(settings('b'), KEEPING), 'web/data.yaml': claim() },
            { 'web/data.yaml': undefined, ...WAIVED },
          ],
          PRUNING,
          [],
        ],
      ],
      /leftover-deleted/,
    );

    test.concurrent('cannot be looked up in a shallow clone, which says so', async () => {
      const report = await review(shallowClone(committed(LEFT)).write(PRUNING));
      expect(brief(report)).toEqual([]);
      expect(reasons(report)).toMatch(/left behind.*shallow/);
    });

    test.concurrent('is reported with its commit, and can be waived', async () => {
      const workspace = committed(LEFT).write(PRUNING);
      const [{ message, hint, waiver }] = (await review(workspace)).findings;
      expect(message).toContain(workspace.git('rev-parse', '--short=9', 'HEAD'));
      expect(hint).toMatch(/back into Git.*Prune=false,Delete=false.*wait/);
      workspace.write({
        'stowage.yaml': `roots: [root.yaml]\n${waiver.replace(/reason: .*/, 'reason: Gone.')}\n`,
      });
      expect(brief(await review(workspace))).toEqual([]);
    });

    test.concurrent('is found in a generated cluster', async () => {
      const cluster = (prune, ...objects) => ({
        'clusters/test.yaml': {
          components: {
            db: {
              type: 'manifests',
              namespace: 'db',
              sync: { automated: { prune } },
              objects: [settings('a'), ...objects],
            },
          },
        },
      });
      const workspace = new Workspace({ 'stowage.yaml': SETTINGS });
      // A generated claim has both guards, and a StatefulSet has none.
      const deleting = mergeValues(database('postgres:16.1'), {
        spec: { persistentVolumeClaimRetentionPolicy: { whenDeleted: 'Delete' } },
      });
      for (const files of [cluster(false, claim(), deleting), cluster(false)])
        (await workspace.write(files).mustSynth()).commit();
      await workspace.write(cluster(true)).mustSynth();
      const findings = brief(await review(workspace, []));
      expect(findings.filter((finding) => finding.includes('leftover-deleted'))).toEqual([
        'error leftover-deleted StatefulSet/db',
      ]);
    });
  });
});
