import { mergeValues } from '../../core/data';
import { runCheck } from '../../src/commands/check/run';
import { runDiff } from '../../src/commands/diff/run';
import { scopeOf } from '../../src/review/scope';
import { workload } from '../support/charts';
import {
  application,
  CLAIM_SPEC,
  documents,
  namespace,
  storageClass,
  VOLUME_SPEC,
} from '../support/manifests';
import { REPO_URL, SETTINGS, Workspace } from '../support/workspace';

/* Each merge of the moves as a user writes it by hand, beside its careless twins. */

const FINALIZER = { finalizers: ['resources-finalizer.argocd.argoproj.io'] };
const SYNC = {
  syncPolicy: { automated: { prune: true, selfHeal: true }, syncOptions: ['CreateNamespace=true'] },
};

const withSpec = (object, spec) => mergeValues(object, { spec });
const guarded = (object, options = 'Prune=false,Delete=false') =>
  mergeValues(object, { metadata: { annotations: { 'argocd.argoproj.io/sync-options': options } } });
const claim = (name, spec = {}) => ({
  apiVersion: 'v1',
  kind: 'PersistentVolumeClaim',
  metadata: { name },
  spec: { ...CLAIM_SPEC, storageClassName: 'slow', ...spec },
});
const sized = (storage) => ({ resources: { requests: { storage } } });
const main = (mount = {}, image = 'example/wiki:1') => ({
  containers: [{ name: 'main', image, volumeMounts: [{ name: 'data', mountPath: '/data', ...mount }] }],
});
const mounts = (claimName) => ({ volumes: [{ name: 'data', persistentVolumeClaim: { claimName } }] });
const wiki = (claimName, replicas = 0, pod = main()) =>
  workload(
    'Deployment',
    'wiki',
    { ...pod, ...mounts(claimName) },
    { replicas, strategy: { type: 'Recreate' } },
  );
const postgres = (version) => main({ mountPath: '/var/lib/postgresql/data' }, `postgres:${version}`);
const database = (replicas, spec = {}, template = {}) =>
  workload('StatefulSet', 'db', main(), {
    replicas,
    serviceName: 'db',
    volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: claim('data', template).spec }],
    ...spec,
  });
const backup = (sourcePVC) => ({
  apiVersion: 'volsync.backube/v1alpha1',
  kind: 'ReplicationSource',
  metadata: { name: 'night' },
  spec: {
    sourcePVC,
    trigger: { schedule: '0 3 * * *' },
    restic: { repository: 'repo', copyMethod: 'Direct' },
  },
});
const volume = (claimName, persistentVolumeReclaimPolicy = 'Retain') => ({
  apiVersion: 'v1',
  kind: 'PersistentVolume',
  metadata: { name: 'disk' },
  spec: {
    ...VOLUME_SPEC,
    storageClassName: 'slow',
    persistentVolumeReclaimPolicy,
    ...(claimName && { claimRef: { namespace: 'wiki', name: claimName } }),
  },
});
const CLASSES = ['slow', 'fast'].map((name) =>
  storageClass(name, 'kubernetes.io/no-provisioner', { allowVolumeExpansion: true }),
);

const source = (path) => ({ repoURL: REPO_URL, path, targetRevision: 'main' });

/** A root, an Application with the classes, and one with these objects. */
function plain(objects, { name = 'wiki', into = 'wiki', cascades = true, isOfSet = false } = {}) {
  const child = application(
    name,
    source('wiki'),
    { ...SYNC, destination: { namespace: into } },
    cascades && !isOfSet ? FINALIZER : {},
  );
  const set = {
    ...child,
    kind: 'ApplicationSet',
    metadata: { name: 'all', namespace: 'argocd' },
    spec: {
      generators: [{ list: { elements: [{ name }] } }],
      syncPolicy: { preserveResourcesOnDeletion: !cascades },
      template: { metadata: { name: '{{name}}' }, spec: child.spec },
    },
  };
  return {
    'stowage.yaml': 'roots: [root.yaml]\n',
    'root.yaml': application('root', source('apps'), { ...SYNC, destination: { namespace: 'argocd' } }),
    'apps/all.yaml': documents(isOfSet ? set : child, application('classes', source('classes'), SYNC)),
    'classes/all.yaml': documents(...CLASSES),
    'wiki/all.yaml': documents(...objects),
  };
}

/** The same as a cluster file with a component of manifests. */
function generated(objects, { name = 'wiki', into = 'wiki', cascades = false } = {}) {
  const components = {
    classes: { type: 'manifests', objects: CLASSES },
    [name]: { type: 'manifests', namespace: into, objects, ...(cascades && { sync: { cascade: true } }) },
  };
  return { 'stowage.yaml': SETTINGS, 'clusters/test.yaml': { components } };
}

/** Commits each state but the last, and gives the findings of `diff` and the errors of `check` for that one. */
async function review(...states) {
  const workspace = new Workspace();
  for (const files of states) {
    workspace.write(files);
    if (files['clusters/test.yaml']) await workspace.mustSynth();
    if (files !== states.at(-1)) workspace.commit();
  }
  const flags = { base: 'HEAD', render: true, timeout: 60_000 };
  const { findings, failures } = await runDiff(await scopeOf([], workspace.root, flags), flags);
  const checked = await runCheck(await scopeOf([], workspace.root, flags), flags);
  expect(failures).toEqual([]);
  const brief = (list) => list.map(({ severity, rule }) => `${severity} ${rule}`).toSorted();
  return {
    findings,
    rules: brief(findings),
    errors: brief([...findings, ...checked.findings].filter(({ severity }) => severity === 'error')),
    hints: findings.map(({ hint }) => hint).join('\n'),
  };
}

const REBOUND = 'warning claim-rebound';
const OLD = guarded(claim('data'));
const STOPPED = [OLD, wiki('data')];
const pages = (spec = {}) => claim('pages', { volumeName: 'disk', ...spec });
const DOCS = { into: 'docs' };
const replicaClaims = (count) =>
  Array.from({ length: count }, (_, index) =>
    guarded(claim(`data-db-${index}`, { volumeName: `disk-${index}` })),
  );
const COPY = claim('copy', { storageClassName: 'fast' });
const GROWN = database(1, {}, sized('2Gi'));
const skipped = (object) =>
  mergeValues(object, { metadata: { annotations: { 'argocd.argoproj.io/hook': 'Skip' } } });
const DELETES = { persistentVolumeClaimRetentionPolicy: { whenDeleted: 'Delete', whenScaled: 'Delete' } };

describe.each([
  ['by hand', plain],
  ['generated', generated],
])('%s', (_, repository) => {
  const change = (before, after, settings = {}) => review(repository(before), repository(after, settings));

  test.each([
    ['guards and a stop', [claim('data'), wiki('data', 1)], STOPPED, {}, []],
    ['a start', [pages(), wiki('pages')], [pages(), wiki('pages', 1)], {}, []],
    ['a stop of a StatefulSet', [database(2)], [database(0)], {}, []],
    ['a rebinding', STOPPED, [pages(), wiki('pages')], {}, [REBOUND]],
    ['a rebinding while the pods run', [OLD, wiki('data', 1)], [pages(), wiki('pages', 1)], {}, [REBOUND]],
    [
      'a rebinding that the backup follows',
      [...STOPPED, backup('data')],
      [pages(), wiki('pages'), backup('pages')],
      {},
      [REBOUND],
    ],
    [
      'a rebinding of a volume in Git',
      [...STOPPED, volume('data')],
      [pages(), wiki('pages'), volume('pages')],
      {},
      [REBOUND],
    ],
    ['a grown template that Argo CD skips', [database(1)], [skipped(GROWN)], {}, ['warning hook-skipped']],
    [
      'a switch to the copy as its source leaves',
      [...STOPPED, COPY],
      [COPY, wiki('copy', 1)],
      {},
      ['warning backend-changed', 'warning object-removed'],
    ],
    ['a second claim', [claim('data'), wiki('data', 1)], [...STOPPED, COPY], {}, []],
    [
      'a switch to the copy',
      [...STOPPED, COPY, backup('data')],
      [OLD, COPY, wiki('copy', 1), backup('copy')],
      {},
      ['warning backend-changed'],
    ],
    [
      'the removal of its source',
      [OLD, COPY, wiki('copy', 1)],
      [COPY, wiki('copy', 1)],
      {},
      ['warning object-removed'],
    ],
    [
      "the removal of a replica's claim from Git",
      [database(0), ...replicaClaims(1)],
      [database(1)],
      {},
      ['warning object-removed'],
    ],
  ])('passes %s', async (_title, before, after, settings, expected) => {
    const { rules, errors } = await change(before, after, settings);
    expect({ rules, errors }).toEqual({ rules: expected, errors: [] });
  });

  test.each([
    [
      'a claim',
      [...STOPPED, backup('data')],
      [claim('data', { volumeName: 'disk' }), wiki('data'), backup('data')],
      1,
    ],
    ['a StatefulSet', [database(0)], [database(0), ...replicaClaims(2)], 2],
    ['a stopped StatefulSet without its claims', [database(0)], [database(0)], 1],
  ])('passes the move of %s to another namespace', async (_title, before, after, count) => {
    const { rules, errors } = await change(before, after, DOCS);
    expect({ errors, rebound: rules.filter((rule) => rule === REBOUND).length }).toEqual({
      errors: [],
      rebound: count,
    });
  });

  test.each([
    ['no volumeName', STOPPED, [claim('pages'), wiki('pages')], {}, 'object-removed'],
    ['another class', STOPPED, [pages({ storageClassName: 'fast' }), wiki('pages')], {}, 'object-removed'],
    [
      'other modes',
      STOPPED,
      [pages({ accessModes: ['ReadWriteMany'] }), wiki('pages')],
      {},
      'object-removed',
    ],
    ['a larger size', STOPPED, [pages(sized('2Gi')), wiki('pages')], {}, 'object-removed'],
    ['a pod that stays behind', STOPPED, [pages(), wiki('data')], {}, 'object-removed'],
    ['a new volume', STOPPED, [pages(), wiki('pages'), volume('pages')], {}, 'object-removed'],
    [
      'another volume',
      [withSpec(OLD, { volumeName: 'other' }), wiki('data')],
      [pages(), wiki('pages')],
      {},
      'object-removed',
    ],
    [
      'a volume that is not retained',
      [...STOPPED, volume('data', 'Delete')],
      [pages(), wiki('pages'), volume('pages', 'Delete')],
      {},
      'volume-released',
    ],
    ['another folder', STOPPED, [pages(), wiki('pages', 0, main({ subPath: 'new' }))], {}, 'mount-changed'],
    [
      'a new major',
      [OLD, wiki('data', 0, postgres(16))],
      [pages(), wiki('pages', 0, postgres(17))],
      {},
      'version-step',
    ],
    [
      'a backup that stays behind',
      [...STOPPED, backup('data')],
      [pages(), wiki('pages'), backup('data')],
      {},
      'backup-lost',
    ],
    [
      'a backup that does not move',
      [...STOPPED, backup('data')],
      [claim('data', { volumeName: 'disk' }), wiki('data')],
      DOCS,
      'backup-lost',
    ],
    ['a namespace without the volumes', STOPPED, STOPPED, DOCS, 'object-removed'],
    [
      'a replica without its volume',
      [database(2)],
      [database(0), ...replicaClaims(1)],
      DOCS,
      'object-removed',
    ],
    [
      'a StatefulSet that deletes its claims',
      [database(1, DELETES)],
      [database(1, DELETES), ...replicaClaims(1)],
      DOCS,
      'object-removed',
    ],
    ['a StatefulSet that starts in another namespace', [database(0)], [database(1)], DOCS, 'object-removed'],
    ['a StatefulSet that stops as it moves', [database(1)], [database(0)], DOCS, 'object-removed'],
    ['a stop that deletes claims', [database(2, DELETES)], [database(0, DELETES)], {}, 'object-removed'],
    [
      'a copy of a claim in use',
      [OLD, COPY, wiki('data', 1)],
      [OLD, COPY, wiki('copy', 1)],
      {},
      'backend-changed',
    ],
    ['a copy that is new', STOPPED, [OLD, COPY, wiki('copy', 1)], {}, 'backend-changed'],
  ])('blocks %s', async (_title, before, after, settings, rule) => {
    expect((await change(before, after, settings)).errors).toContain(`error ${rule}`);
  });

  test.each([
    ['in another namespace', DOCS, [], [REBOUND]],
    ['there with the claim of one replica of two', DOCS, replicaClaims(1), [REBOUND]],
    ['there with all its claims', DOCS, replicaClaims(2), []],
    ['where it ran before', {}, [], []],
  ])('judges a StatefulSet that starts again %s', async (...[, settings, claims, expected]) => {
    const stopped = [database(2), database(0)].map((set) => repository([set]));
    const moved = [database(0), database(2)].map((set) => repository([set, ...claims], settings));
    expect((await review(...stopped, ...moved)).rules).toEqual(expected);
  });

  test('passes a grown template once it is no longer skipped', async () => {
    const states = [database(1), skipped(GROWN), GROWN].map((set) => repository([set]));
    expect((await review(...states)).rules).toEqual([]);
  });

  const RUNNING = [claim('data'), wiki('data', 1)];
  const FAST = { storageClassName: 'fast' };
  test.each([
    ['move wiki/data --to pages', RUNNING, [claim('pages'), wiki('pages', 1)], {}],
    ['move wiki/data --class fast', RUNNING, [claim('data', FAST), wiki('data', 1)], {}],
    ['move wiki/data --class fast --to copy', RUNNING, [COPY, wiki('copy', 1)], {}],
    ['grow wiki/db --size 2Gi', [database(1)], [GROWN], {}],
    ['move Application/wiki --namespace docs', RUNNING, RUNNING, DOCS],
  ])('names `%s` in each error', async (command, before, after, settings) => {
    const { findings } = await change(before, after, settings);
    const errors = findings.filter(
      ({ severity, target }) => severity === 'error' && target !== 'Namespace/wiki',
    );
    expect(new Set(errors.map(({ hint }) => hint.split(' with ')[0]))).toEqual(
      new Set([`Undo this change, and run \`stowage ${command}\``]),
    );
  });
});

// A generated claim always has its guards.
test.each([
  ['no guard', [claim('data'), wiki('data')], [pages(), wiki('pages')], 'object-removed'],
  [
    'one guard',
    [guarded(claim('data'), 'Prune=false'), wiki('data')],
    [pages(), wiki('pages')],
    'object-removed',
  ],
  ['a source that is pruned', [claim('data'), COPY, wiki('data')], [COPY, wiki('copy', 1)], 'object-removed'],
  ['guards that are taken off', STOPPED, [claim('data'), wiki('data', 1)], 'protection-lifted'],
])('blocks %s', async (_title, before, after, rule) => {
  expect((await review(plain(before), plain(after))).errors).toContain(`error ${rule}`);
});

describe.each([
  ['an Application', plain, {}],
  ["a set's Application", plain, { isOfSet: true }],
  ['a component', generated, {}],
])('the rename of %s', (_, repository, settings) => {
  const RUNNING = [OLD, wiki('data', 1), database(1)];
  const states = [
    repository([claim('data'), wiki('data', 1), database(1)], { ...settings, cascades: true }),
    repository(RUNNING, { ...settings, cascades: false }),
    repository(RUNNING, { ...settings, cascades: false, name: 'docs' }),
    repository(RUNNING, { ...settings, cascades: true, name: 'docs' }),
  ];

  test.each([1, 2, 3])('passes merge %i', async (merge) => {
    expect((await review(...states.slice(0, merge + 1))).errors).toEqual([]);
  });

  // A generated claim always has its guards.
  if (repository === generated) return;
  test('is blocked in one merge, with the command', async () => {
    const { errors, hints } = await review(states[0], states[3]);
    expect(errors).toContain('error object-removed');
    expect(hints).toContain('`stowage move Application/wiki --to docs`');
  });
});

test.each([
  ['/metadata/finalizers', [claim('data')], ['error protection-ignored']],
  ['/metadata/finalizers', [OLD], []],
  ['/metadata/labels', [claim('data')], []],
])(
  'judges the removal of a finalizer below a root that ignores %s (%#)',
  async (pointer, objects, expected) => {
    const ignoreDifferences = [{ group: 'argoproj.io', kind: 'Application', jsonPointers: [pointer] }];
    const states = [true, false].map((cascades) => {
      const files = plain(objects, { cascades });
      return { ...files, 'root.yaml': withSpec(files['root.yaml'], { ignoreDifferences }) };
    });
    expect((await review(...states)).rules).toEqual(expected);
  },
);

test.each([
  ['create-only', [claim('data')], ['error protection-ignored']],
  ['create-only', [OLD], []],
  ['create-update', [claim('data')], []],
])('judges a set with %s that starts to preserve its resources (%#)', async (policy, objects, expected) => {
  const states = [true, false].map((cascades) => {
    const files = plain(objects, { cascades, isOfSet: true });
    const set = files['apps/all.yaml'].replace(
      /^( *)preserveResources/m,
      `$1applicationsSync: ${policy}\n$&`,
    );
    return { ...files, 'apps/all.yaml': set };
  });
  expect((await review(...states)).errors).toEqual(expected);
});

const onEachNode = (claimName) => workload('DaemonSet', 'wiki', { ...main(), ...mounts(claimName) });
const BLOCK = { volumeMode: 'Block' };
test.each([
  ['a claim of a DaemonSet', [claim('data'), onEachNode('data')], [claim('pages'), onEachNode('pages')], {}],
  ['a block device', [claim('data', BLOCK)], [claim('data', { ...BLOCK, storageClassName: 'fast' })], {}],
  ['a template that shrinks', [GROWN], [database(1)], {}],
  [
    'a template in another class',
    [database(1)],
    [withSpec(GROWN, database(1, {}, { storageClassName: 'fast' }).spec)],
    {},
  ],
  ['a StatefulSet that deletes its claims', [database(1, DELETES)], [database(1, DELETES)], DOCS],
  ['a claim that only goes', [claim('data'), wiki('data')], [wiki('data')], {}],
])('offers no move for %s', async (_title, before, after, settings) => {
  const { errors, hints } = await review(plain(before), plain(after, settings));
  expect(errors).not.toEqual([]);
  expect(hints).not.toMatch(/stowage (move|grow)/);
});

test('a claim that was handed over is no leftover that a later cascade deletes', async () => {
  const moved = [guarded(pages()), wiki('pages', 1)];
  const removed = { 'apps/all.yaml': application('classes', source('classes'), SYNC), wiki: undefined };
  expect((await review(plain(STOPPED), plain(moved), removed)).errors).toEqual([]);
});

test('a guarded Namespace may leave Git with its claim, and no other', async () => {
  const moved = plain([namespace('docs'), claim('data', { volumeName: 'disk' }), wiki('data')], DOCS);
  expect((await review(plain([guarded(namespace('wiki')), ...STOPPED]), moved)).errors).toEqual([]);
  expect((await review(plain([namespace('wiki'), ...STOPPED]), moved)).errors).toContain(
    'error object-removed',
  );
});

test('a rebinding retains the volume first, tests whose it is, and deletes the old claim last', async () => {
  const { hints } = await review(plain(STOPPED), plain([pages(), wiki('pages')]));
  const tests =
    '{"op": "test","path": "/spec/claimRef/namespace","value": "wiki"},{"op": "test","path": "/spec/claimRef/name","value": "data"}';
  expect(hints.match(/(?<=`)kubectl [^`]+/g)).toEqual([
    'kubectl get pv disk',
    `kubectl patch pv disk --type json -p '[${tests},{"op": "replace","path": "/spec/persistentVolumeReclaimPolicy","value": "Retain"}]'`,
    `kubectl patch pv disk --type json -p '[${tests},{"op": "replace","path": "/spec/claimRef","value": {"namespace": "wiki","name": "pages"}}]'`,
    "kubectl wait pvc pages -n wiki --for 'jsonpath={.status.phase}=Bound' --timeout 2m && kubectl delete pvc data -n wiki",
  ]);
});

test('two majors of PostgreSQL may run side by side, until the old one leaves', async () => {
  const old = wiki('data', 1, postgres(16));
  const next = [claim('data-17'), workload('Deployment', 'db-17', { ...postgres(17), ...mounts('data-17') })];
  const states = [[claim('data'), old], [OLD, old, ...next], next].map((objects) => plain(objects));
  expect((await review(...states.slice(0, 2))).errors).toEqual([]);
  expect((await review(...states)).errors).toEqual([]);
});
