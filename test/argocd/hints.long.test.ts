import { mergeValues } from '../../core/data';
import { CASCADING, claim, folderApp, settings } from '../sources/support';
import { until } from '../support/api-server';
import { chartFiles, under } from '../support/charts';
import { DEFAULT_PROJECT, documents, namespace } from '../support/manifests';
import { application, describeWithArgocd, named, useArgocd } from './support/argocd';
import { hintOf, Reader } from './support/reader';
import { annotated, database, grown, hook, option, skipped, task } from './support/situation-parts';
import { Story } from './support/story';

/*
 * Each hint that concerns data is followed to the letter, and the file in the claim must outlive that. A row is
 * `[title, first commit, steps, claim]`. The file is in the claim `data`, unless the row names another.
 */

const NO_OPTIONS = { metadata: { annotations: { 'argocd.argoproj.io/sync-options': null } } };
const POD = { apiVersion: 'v1', kind: 'Pod' };
const APP = 'apps/db.yaml';
const DATA = 'db/data.yaml';

const app = (source = {}, spec = {}) => ({
  [APP]: folderApp('SELF', 'db', source, { repoURL: 'REPO', metadata: CASCADING, spec }),
});
const syncing = (automated) => app({}, { syncPolicy: { automated, syncOptions: ['CreateNamespace=true'] } });
const [HEALING, BY_HAND] = [syncing({ prune: true, selfHeal: true }), syncing(undefined)];
const holding = (object) => ({ ...HEALING, 'db/stays.yaml': settings('a'), [DATA]: object });
/** Without pruning, a removal alone starts no sync, so another object changes with it. */
const LEFT_BEHIND = { [DATA]: undefined, 'db/stays.yaml': settings('a', { edited: 'yes' }) };
const SECOND_APP = {
  'apps/b.yaml': folderApp(
    'SELF-b',
    'b',
    {},
    { repoURL: 'REPO', spec: { destination: { namespace: 'SELF' } } },
  ),
  'b/stays.yaml': settings('b'),
};

/** A pattern for a hint that has the user merge something first, and wait for its sync. */
const first = (change: string) => new RegExp(`first merge.*${change}.*wait`, 'is');
const GUARD_FIRST = first('Prune=false');

/** Gives an object the annotations that a hint names. */
function guarded(object, hint: string) {
  const annotations = [...hint.matchAll(/(argocd\.argoproj\.io\/[\w-]+): "?([\w=]+(?:,[\w=]+)*)/g)];
  return annotated(object, Object.fromEntries(annotations.map(([, key, value]) => [key, value])));
}

async function moveToSecondApp(user: Reader, object) {
  const move = (moved) => ({ [DATA]: undefined, 'b/data.yaml': moved });
  const kept = guarded(object, await user.blocked(move(object), 'object-removed', GUARD_FIRST));
  await user.merge({ [DATA]: kept });
  await user.merge(move(kept));
  await user.merge({ [APP]: undefined });
}

async function replaceStatefulSet(user: Reader, wanted) {
  const hint = await user.blocked(
    { [DATA]: wanted },
    'immutable-field',
    /merge.*kubectl delete.*sync again.*old pods/is,
  );
  await user.merge({ [DATA]: wanted }, 'immutable-field');
  await user.runKubectl(hint);
  await user.sync();
  expect((await user.live(wanted)).spec).toMatchObject(JSON.parse(JSON.stringify(wanted.spec)));
}
const isReady = (user: Reader) =>
  until('both replicas are ready', async () => (await user.live(database())).status.readyReplicas === 2);

/** Argo CD reads sync options from the live object too. With automated sync on, editing that starts a sync. */
async function takeOptionsOff(user: Reader) {
  await user.merge(BY_HAND);
  await user.merge({ [DATA]: claim() }, 'object-destroyed');
  await user.patch(claim(), NO_OPTIONS);
  await user.sync();
}

async function takeHookOff(user: Reader) {
  await user.flagged('data-hook', /hook annotations.*sync wave/is);
  await user.merge({ [DATA]: annotated(claim(), { 'argocd.argoproj.io/sync-wave': '-1' }) });
  await user.sync();
  await user.sync();
}

async function mergeInSteps(user: Reader, added, spec, removed) {
  await user.blocked({ ...added, ...spec, ...removed }, 'sync-race', /add.*keep.*spec.*remove.*wait/is);
  for (const step of [added, spec, removed]) await user.merge(step);
}

const DELETING = { whenDeleted: 'Delete', whenScaled: 'Delete' };
const REMADE = option(claim(), 'Force=true,Replace=true');
const chart = (template) => under('db', chartFiles('db', '1.0.0', { template, stays: settings('a') }));
const onlyIf = (value, object) => `{{- if .Values.${value} }}\n${documents(object)}{{- end }}`;
const valuesFrom = (...valueFiles) => app({ helm: { valueFiles } });
const boundClaim = (name) => mergeValues(claim(name), { spec: { volumeName: 'SELF' } });
const volume = (persistentVolumeReclaimPolicy, claimName) => ({
  apiVersion: 'v1',
  kind: 'PersistentVolume',
  metadata: { name: 'SELF' },
  spec: {
    storageClassName: 'host',
    accessModes: ['ReadWriteOnce'],
    capacity: { storage: '1Gi' },
    hostPath: { path: '/tmp/hostpath_pv/SELF' },
    persistentVolumeReclaimPolicy,
    claimRef: { namespace: 'SELF', name: claimName },
  },
});

const STORIES: [string, object, (user: Reader) => Promise<unknown>, string?][] = [
  [
    'object-removed: a claim leaves Git, and later its cascading Application does',
    holding(claim()),
    async (user) => {
      const hint = await user.blocked({ [DATA]: undefined }, 'object-removed', GUARD_FIRST);
      await user.merge({ [DATA]: guarded(claim(), hint) });
      await user.merge({ [DATA]: undefined });
      expect((await user.cluster.server.get(application(user.name))).status.sync.status).toBe('Synced');
      await user.merge({ [APP]: undefined });
    },
  ],
  [
    'object-removed: the same, where that Application also syncs the namespace',
    { ...holding(claim()), 'db/namespace.yaml': namespace('SELF') },
    async (user) => {
      const hint = await user.blocked(
        { [DATA]: undefined },
        'object-removed',
        /Prune=false.*wait.*Namespace/s,
      );
      await user.merge({
        [DATA]: guarded(claim(), hint),
        'db/namespace.yaml': guarded(namespace('SELF'), hint),
      });
      await user.merge({ [DATA]: undefined });
      await user.merge({ [APP]: undefined });
    },
  ],
  [
    'object-removed: a claim leaves with its cascading Application',
    holding(claim()),
    async (user) => {
      const hint = await user.blocked({ [APP]: undefined }, 'object-removed', GUARD_FIRST);
      await user.merge({ [DATA]: guarded(claim(), hint) });
      await user.merge({ [APP]: undefined });
    },
  ],
  [
    'object-removed: a claim moves to another Application',
    { ...holding(claim()), ...SECOND_APP },
    (user) => moveToSecondApp(user, claim()),
  ],
  [
    'object-removed: a StatefulSet that deletes its claims moves to another Application',
    { ...holding(database(DELETING)), ...SECOND_APP },
    (user) => moveToSecondApp(user, database(DELETING)),
    'data-db-1',
  ],
  [
    'object-removed: a StatefulSet scales down under whenScaled: Delete',
    holding(database(DELETING)),
    async (user) => {
      await user.blocked(
        { [DATA]: database(DELETING, { replicas: 1 }) },
        'object-removed',
        first('whenScaled.*Retain'),
      );
      const retaining = { ...DELETING, whenScaled: 'Retain' };
      await user.merge({ [DATA]: database(retaining) });
      await user.merge({ [DATA]: database(retaining, { replicas: 1 }) });
      await until('it has scaled down', async () => (await user.live(database())).status.replicas === 1);
    },
    'data-db-1',
  ],
  [
    'immutable-field: a claim template grows under whenDeleted: Delete',
    holding(database(DELETING)),
    async (user) => {
      const volumeClaimTemplates = database().spec.volumeClaimTemplates.map(grown);
      await replaceStatefulSet(user, database(DELETING, { volumeClaimTemplates }));
      await isReady(user);
    },
    'data-db-1',
  ],
  [
    'immutable-field: the selector of such a StatefulSet changes',
    holding(database(DELETING)),
    async (user) => {
      const labels = { app: 'other' };
      const spec = { selector: { matchLabels: labels }, template: { metadata: { labels } } };
      await replaceStatefulSet(user, mergeValues(database(DELETING), { spec }));
      // The new StatefulSet does not adopt the old pods, and their names keep it from making its own.
      for (const name of ['db-0', 'db-1']) await user.cluster.server.remove(named(POD, name, user.name));
      await isReady(user);
    },
    'data-db-1',
  ],
  [
    'delete-hook: the hook is switched off before its Application goes',
    {
      ...chart(onlyIf('uninstall', hook(task, 'pre-delete'))),
      'db/templates/data.yaml': claim(),
      [APP]: folderApp('SELF', 'db', { helm: { valueFiles: ['own.yaml'] } }, { repoURL: 'REPO' }),
      'db/own.yaml': { uninstall: true },
    },
    async (user) => {
      await user.blocked({ [APP]: undefined }, 'delete-hook', first('hook off'));
      await user.merge({ 'db/own.yaml': { uninstall: false } });
      await user.merge({ [APP]: undefined });
      // No container runs here, so a hook that ran stands for the loss.
      expect(user.cluster.kubelet.finishedJobs).not.toContain(`${user.name}/task`);
    },
  ],
  [
    'volume-released: a volume is handed to another claim',
    { ...holding(boundClaim('data')), 'db/volume.yaml': volume('Delete', 'data') },
    async (user) => {
      const steps = /first merge.*Retain.*wait.*old claim.*volumeName.*uid/is;
      await user.blocked({ 'db/volume.yaml': volume('Delete', 'new') }, 'volume-released', steps);
      await user.merge({ 'db/volume.yaml': volume('Retain', 'data') });
      // Without volumeName, the new claim would get an empty volume from its class.
      await user.merge(
        { 'db/volume.yaml': volume('Retain', 'new'), [DATA]: boundClaim('new') },
        'object-removed',
      );
      await user.patch(volume('Retain', 'new'), { spec: { claimRef: { uid: null } } });
      await until(
        'the new claim is bound',
        async () => (await user.live(claim('new'))).status.phase === 'Bound',
      );
    },
  ],
  [
    'unsafe-sync-option: a running claim has Force and Replace',
    holding(REMADE),
    async (user) => {
      await user.flagged('unsafe-sync-option', /first merge.*automated sync off.*wait.*Git.*live.*sync/is);
      await takeOptionsOff(user);
    },
  ],
  [
    'unsafe-sync-option: a running claim has Replace alone',
    holding(option(claim(), 'Replace=true')),
    async (user) => {
      await user.flagged('unsafe-sync-option', /Git.*live object/s);
      await user.blocked({ [DATA]: claim() }, 'sync-refused', /Git.*live object/s);
      await user.merge({ [DATA]: claim() }, 'sync-refused');
      await user.patch(claim(), NO_OPTIONS);
      await user.sync();
    },
  ],
  [
    'object-destroyed: Force and Replace leave Git, but the live claim has them',
    holding(REMADE),
    async (user) => {
      await user.blocked({ [DATA]: claim() }, 'object-destroyed', first('automated sync off'));
      await takeOptionsOff(user);
    },
  ],
  ["data-hook: a running claim is Helm's hook", holding(hook(claim(), 'pre-install')), takeHookOff],
  [
    "data-hook: a running claim is Argo CD's hook",
    holding(annotated(claim(), { 'argocd.argoproj.io/hook': 'Sync' })),
    takeHookOff,
  ],
  [
    'hook-skipped: a claim gains Skip together with its protection',
    holding(claim()),
    async (user) => {
      const kept = option(claim(), 'Prune=false,Delete=false');
      await user.blocked({ [DATA]: skipped(kept) }, 'hook-skipped', first('protection'));
      await user.merge({ [DATA]: kept });
      await user.merge({ [DATA]: skipped(kept) });
      await user.merge({ [DATA]: undefined });
      await user.merge({ [APP]: undefined });
    },
  ],
  [
    'hook-skipped: a claim that has Skip gains a protection',
    holding(claim()),
    async (user) => {
      const kept = option(claim(), 'Prune=false,Delete=false');
      await user.merge({ [DATA]: skipped(claim()) });
      await user.blocked({ [DATA]: skipped(kept) }, 'hook-skipped', first('protection'));
      await user.merge({ [DATA]: kept });
      await user.merge({ [APP]: undefined });
    },
  ],
  [
    'multiple-owners: two Applications have one claim',
    { ...holding(claim()), ...app(), ...SECOND_APP, 'b/data.yaml': claim() },
    async (user) => {
      const kept = guarded(claim(), await user.flagged('multiple-owners', first('every copy')));
      await user.merge({ [DATA]: kept, 'b/data.yaml': kept });
      // Of the two, the one that synced last can prune it.
      await user.sync();
      await user.merge({ [DATA]: undefined });
      await user.merge({ [APP]: undefined });
    },
  ],
  [
    'sync-race: a claim moves to the folder that its Application comes to name',
    holding(claim()),
    (user) => mergeInSteps(user, { 'new/data.yaml': claim() }, app({ path: 'new' }), { [DATA]: undefined }),
  ],
  [
    'leftover-deleted: a claim that was left behind comes back with its guards, and then pruning is turned on',
    { ...holding(claim()), ...syncing({ prune: false }) },
    async (user) => {
      await user.merge(LEFT_BEHIND, 'object-removed');
      const hint = await user.blocked(HEALING, 'leftover-deleted', first('back into Git'));
      await user.merge({ [DATA]: guarded(claim(), hint) });
      await user.merge(HEALING);
    },
  ],
  [
    'sync-race: a claim moves to a subfolder as its Application starts to recurse',
    holding(claim()),
    (user) =>
      mergeInSteps(user, { 'db/sub/data.yaml': claim() }, app({ directory: { recurse: true } }), {
        [DATA]: undefined,
      }),
  ],
  [
    'sync-race: a value moves to a new values file',
    { ...chart(onlyIf('persistent', claim())), ...valuesFrom('a.yaml'), 'db/a.yaml': { persistent: true } },
    (user) =>
      mergeInSteps(user, { 'db/b.yaml': { persistent: true } }, valuesFrom('a.yaml', 'b.yaml'), {
        'db/a.yaml': {},
      }),
  ],
];

describeWithArgocd('hints that are followed to the letter', () => {
  const cluster = useArgocd();
  beforeAll(() => cluster.server.mustApply(DEFAULT_PROJECT));

  test.concurrent.each(STORIES.map(([title, ...story]) => [title, story] as const))(
    '%s',
    async (_, [files, follow, claimName = 'data']) => {
      const user = new Reader(cluster);
      await user.begin(files, claimName);
      await follow(user);
      expect(await user.hasFile()).toBe(true);
    },
    400_000,
  );

  test.concurrent(
    'leftover-deleted: pruning that is turned on deletes the claim that was left behind',
    async () => {
      const user = new Reader(cluster);
      await user.begin({ ...holding(claim()), ...syncing({ prune: false }) }, 'data');
      await user.merge(LEFT_BEHIND, 'object-removed');
      expect(await user.hasFile()).toBe(true);
      await user.merge(HEALING, 'leftover-deleted');
      await until('the claim is pruned', async () => !(await user.hasFile()), 120);
    },
    400_000,
  );

  test.concurrent(
    'driver-removed: the cascade of a component is turned off before it goes',
    async () => {
      const story = new Story(cluster);
      const rest = { namespaces: { SELF: {} } };
      const site = (cascade) => ({ ...rest, components: { app: { ...component, sync: { cascade } } } });
      const component = story.chart('1.0.0', [claim()]);
      await story.begin(site(true));
      await story.store('data');
      hintOf((await story.blocked(rest)).findings, 'driver-removed', first('cascade'));
      await story.merge(site(false));
      await story.merge(rest, { waiving: ['error driver-removed Application/app'] });
    },
    400_000,
  );
});
