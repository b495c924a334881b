import { workload } from '../../support/charts';
import { application, CHARTS, namespace } from '../../support/manifests';
import {
  annotated,
  change,
  claim,
  edit,
  hook,
  labelled,
  option,
  resync,
  rooted,
  skipped,
  synced,
  withSpec,
} from './changes';
import { csiDriver, object, rendered } from './given';

const CLAIM = 'PersistentVolumeClaim/data';
const [JOB, DB] = ['Job/task', 'StatefulSet/db'];

const argocdHook = (one, phase) => annotated(one, { 'argocd.argoproj.io/hook': phase });
const policy = (one, name) => annotated(one, { 'helm.sh/hook-delete-policy': name });
const wave = (one, number) => annotated(one, { 'argocd.argoproj.io/sync-wave': String(number) });
const weight = (one, number) => annotated(one, { 'helm.sh/hook-weight': String(number) });

const job = (pod) => ({ ...workload('Job', 'task', pod), apiVersion: 'batch/v1' });
const server = (pod, spec?) => workload('Deployment', 'web', pod, spec);
const mounting = (volume) => ({ volumes: [{ name: 'a', ...volume }] });
const withClaim = (claimName = 'data') => mounting({ persistentVolumeClaim: { claimName } });
const withContainer = (fields, key = 'containers') => ({ [key]: [{ name: 'a', image: 'a:1', ...fields }] });
const database = (spec = {}) =>
  workload(
    'StatefulSet',
    'db',
    {},
    { volumeClaimTemplates: [{ metadata: claim.metadata, spec: claim.spec }], ...spec },
  );
const postgres = object('postgresql.cnpg.io/v1', 'Cluster', 'db', {
  spec: { instances: 1, storage: { size: '1Gi' } },
});
const child = (finalizers) => hook(application('child', CHARTS.other, {}, { finalizers }));

const [account, secret, config] = ['ServiceAccount', 'Secret', 'ConfigMap'].map((kind) =>
  object('v1', kind, 'a'),
);
const AS_ACCOUNT = { serviceAccountName: 'a' };
const WITH_SECRET = withContainer({ envFrom: [{ secretRef: { name: 'a' } }] });
const upgrade = hook(job(AS_ACCOUNT), 'pre-upgrade');
const binding = object('rbac.authorization.k8s.io/v1', 'RoleBinding', 'a', {
  subjects: [{ kind: 'ServiceAccount', name: 'a' }],
});
const external = object('external-secrets.io/v1', 'ExternalSecret', 'b', { spec: { target: { name: 'a' } } });
const grown = withSpec(claim, { resources: { requests: { storage: '2Gi' } } });

export const TABLES = {
  'data-hook': [
    ['a pre-install claim', rendered(hook(claim, 'pre-install')), `error ${CLAIM}`, /deleted and made again/],
    ['a PostSync claim', rendered(argocdHook(claim, 'PostSync')), `error ${CLAIM}`],
    [
      'one with Prune=false and Delete=false',
      rendered(hook(option(claim, 'Prune=false,Delete=false'))),
      `error ${CLAIM}`,
    ],
    [
      'one that is deleted on success',
      rendered(policy(hook(claim), 'hook-succeeded')),
      `error ${CLAIM}`,
      /sync succeeds/,
    ],
    [
      'one that is deleted on failure',
      rendered(policy(hook(claim), 'hook-failed')),
      `warning ${CLAIM}`,
      /fails/,
    ],
    ['a policy that Argo CD does not know', rendered(policy(hook(claim), 'HookFailed')), `error ${CLAIM}`],
    [
      "Helm's phase beside one of Argo CD's that is unknown",
      rendered(argocdHook(hook(claim), 'None')),
      `error ${CLAIM}`,
    ],
    ['a claim in an early wave', rendered(wave(claim, -1))],
    ['a claim of a test', rendered(hook(claim, 'test'))],
    ['a hook that is skipped', rendered(skipped(hook(claim)))],
    [
      'a claim that only a hook mounts',
      rendered(hook(claim), hook(job(withClaim()))),
      `warning ${CLAIM}`,
      /scratch/,
    ],
    ['the same, deleted on success', rendered(policy(hook(claim), 'hook-succeeded'), hook(job(withClaim())))],
    [
      'one that a server mounts too',
      rendered(hook(claim), hook(job(withClaim())), server(withClaim())),
      `error ${CLAIM}`,
    ],
    ['a StatefulSet with claims', rendered(hook(database())), `error ${DB}`, /claims stay/],
    [
      'one whose claims go with it',
      rendered(hook(database({ persistentVolumeClaimRetentionPolicy: { whenDeleted: 'Delete' } }))),
      `error ${DB}`,
      /go with it/,
    ],
    ['a Deployment on a claim', rendered(hook(server(withClaim()))), 'error Deployment/web'],
    ["an operator's database", rendered(hook(postgres, 'post-install')), 'error Cluster/db'],
    ['a namespace', rendered(hook(namespace('a'))), 'error Namespace/a'],
    [
      'an Application that cascades',
      rooted([child(['resources-finalizer.argocd.argoproj.io'])]),
      'error Application/child',
    ],
    ['an Application that does not', rooted([child([])])],
    [
      'hooks that hold nothing',
      rendered(...[job(withClaim()), server({}), config, csiDriver('a')].map((one) => hook(one))),
    ],
    ['a change that brings such a claim', edit([], hook(claim)), `error ${CLAIM}`],
    ['a StatefulSet that becomes a hook', edit(database(), hook(database())), `error ${DB}`],
    ['a StatefulSet that was one already', resync(hook(database()))],
    ['a claim that becomes a hook, which object-destroyed reports', edit(claim, hook(claim))],
    ['a claim that stops being a hook', edit(hook(claim), claim)],
  ],

  'hook-order': [
    [
      'a pre-upgrade Job and its account',
      rendered(upgrade, account),
      `error ${JOB}`,
      /PreSync phase and needs ServiceAccount\/a/,
    ],
    ['an account that is a hook too', rendered(upgrade, hook(account))],
    [
      'an account that is an earlier hook, deleted on success',
      rendered(upgrade, policy(weight(hook(account), -5), 'hook-succeeded')),
    ],
    [
      'an account that is a later hook',
      rendered(upgrade, weight(hook(account), 5)),
      `error ${JOB}`,
      /wave 5/,
    ],
    ['a wave that overrides the weight', rendered(upgrade, wave(weight(hook(account), 5), -1))],
    ['an account in an early wave of the Sync phase', rendered(upgrade, wave(account, -10)), `error ${JOB}`],
    ['an account that is there as a hook and as an object', rendered(upgrade, account, hook(account))],
    ['an account that the chart does not make', rendered(upgrade)],
    [
      'an account of another Application',
      { rendered: { one: [upgrade], two: [object('v1', 'ServiceAccount', 'a', {}, { namespace: 'one' })] } },
    ],
    [
      'an account of that name elsewhere',
      rendered(upgrade, object('v1', 'ServiceAccount', 'a', {}, { namespace: 'b' })),
    ],
    [
      'the default account',
      rendered(hook(job({ serviceAccountName: 'default' })), object('v1', 'ServiceAccount', 'default')),
    ],
    ['a Job after the sync', rendered(hook(job(AS_ACCOUNT), 'post-upgrade'), wave(account, 9))],
    [
      'a Job before and after it',
      rendered(hook(job(AS_ACCOUNT), 'post-install,pre-upgrade'), account),
      `error ${JOB}`,
    ],
    ['a Job that Argo CD is told to run later', rendered(argocdHook(upgrade, 'Sync'), account)],
    ['a Job that is skipped', rendered(skipped(upgrade), account)],
    ['a pre-delete Job', rendered(hook(job(AS_ACCOUNT), 'pre-delete'), account)],
    ['rights that come later', rendered(upgrade, hook(account), binding), `warning ${JOB}`, /RoleBinding\/a/],
    ['rights that come in time', rendered(upgrade, hook(account), hook(binding))],
    ['a claim', rendered(hook(job(withClaim())), claim), `error ${JOB}`, /running the hook after it/],
    [
      "a StatefulSet's claim",
      rendered(hook(job(withClaim('data-db-0'))), database()),
      `error ${JOB}`,
      /StatefulSet\/db brings/,
    ],
    ['a Secret', rendered(hook(job(WITH_SECRET)), secret), `error ${JOB}`],
    [
      'a Secret that a controller makes',
      rendered(hook(job(WITH_SECRET)), external),
      `error ${JOB}`,
      /ExternalSecret\/b/,
    ],
    [
      'an optional Secret',
      rendered(hook(job(mounting({ secret: { secretName: 'a', optional: true } }))), secret),
    ],
    [
      'a projected ConfigMap',
      rendered(hook(job(mounting({ projected: { sources: [{ configMap: { name: 'a' } }] } }))), config),
      `error ${JOB}`,
    ],
    [
      "an init container's variable",
      rendered(
        hook(
          job(
            withContainer(
              { env: [{ name: 'A', valueFrom: { configMapKeyRef: { name: 'a', key: 'a' } } }] },
              'initContainers',
            ),
          ),
        ),
        config,
      ),
      `error ${JOB}`,
    ],
    [
      'a server whose Secret comes after the sync',
      rendered(server(WITH_SECRET), hook(secret, 'post-install')),
      'error Deployment/web',
    ],
    [
      'the same with no replicas',
      rendered(server(WITH_SECRET, { replicas: 0 }), hook(secret, 'post-install')),
    ],
    [
      'a server whose Secret is deleted on success',
      rendered(server(WITH_SECRET), policy(hook(secret), 'hook-succeeded')),
      'error Deployment/web',
      /No pod/,
    ],
    ['a server whose Secret is a hook that stays', rendered(server(WITH_SECRET), hook(secret))],
    [
      'a server whose claim is skipped',
      rendered(server(withClaim()), skipped(claim)),
      'warning Deployment/web',
      /Skip/,
    ],
    ['a change that brings the Job and its account', edit([], [upgrade, account]), `error ${JOB}`],
    ['a new Application with both', change(rooted([]), synced([upgrade, account])), `error ${JOB}`],
    ['an installation that has the account', edit(account, [upgrade, account])],
    ['an installation that has both', resync([upgrade, account])],
    [
      'an installation whose account is renamed',
      edit([upgrade, account], [hook(job({ serviceAccountName: 'b' })), object('v1', 'ServiceAccount', 'b')]),
      `error ${JOB}`,
    ],
    [
      'an account that the last sync deleted',
      edit([upgrade, policy(hook(account), 'hook-succeeded')], [upgrade, account]),
      `error ${JOB}`,
    ],
  ],

  'hook-skipped': [
    ['a claim that gains Skip', edit(claim, skipped(claim)), `warning ${CLAIM}`, /no later change/],
    ['a skipped claim that grows', edit(skipped(claim), skipped(grown)), `warning ${CLAIM}`, /never reaches/],
    [
      'a claim that gains Skip and Prune=false',
      edit(claim, skipped(option(claim, 'Prune=false'))),
      `error ${CLAIM}`,
      /only in Git/,
    ],
    [
      'a claim that had Prune=false before',
      edit(option(claim, 'Prune=false'), skipped(option(claim, 'Prune=false'))),
      `warning ${CLAIM}`,
    ],
    ['a skipped claim that gets a label', edit(skipped(claim), labelled(skipped(claim)))],
    ['a claim that loses Skip', edit(skipped(claim), grown)],
    ['a Job that gains Skip', edit(upgrade, skipped(upgrade))],
  ],
};
