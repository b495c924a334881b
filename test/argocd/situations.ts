import { mergeValues } from '../../core/data';
import type { Situation } from './support/situation';
import {
  CASCADE,
  NO_CLAIMS,
  RETRYING,
  SERVER_SIDE,
  annotated,
  automated,
  binding,
  claim,
  classA,
  classB,
  crd,
  database,
  databaseClaim,
  deletion,
  deployment,
  edit,
  elsewhere,
  grown,
  grownDatabase,
  hook,
  hostClass,
  hugeCrd,
  ignoring,
  inNamespace,
  job,
  keep,
  labelled,
  namespace,
  option,
  otherMode,
  ownClaim,
  pool,
  removal,
  role,
  service,
  skipped,
  storageClass,
  task,
  updated,
} from './support/situation-parts';

export const SITUATIONS: Record<string, Situation> = {
  'a claim is added': edit([], claim),
  'a claim gets a label': edit(claim, labelled(claim)),
  'a claim is left as it is': edit(claim, claim),

  'a claim is removed': removal(claim),
  'a claim is removed, without automated pruning': removal(claim, automated({ prune: false })),
  'a claim is removed, and a person syncs with pruning': removal(claim, { isManual: true }),
  'a claim with Prune=false is removed': removal(option(claim, 'Prune=false')),
  'a claim with Prune=confirm is removed': removal(option(claim, 'Prune=confirm')),
  'a claim with Prune=confirm is removed, without automated pruning': removal(
    option(claim, 'Prune=confirm'),
    automated({ prune: false }),
  ),
  'a claim with Delete=false is removed': removal(option(claim, 'Delete=false')),
  'a claim that Helm keeps is removed': removal(keep(claim)),
  'a claim with IgnoreExtraneous is removed': removal(
    annotated(claim, { 'argocd.argoproj.io/compare-options': 'IgnoreExtraneous' }),
  ),
  'a claim is removed as its Application gains Prune=false': removal(claim, {}, { options: ['Prune=false'] }),
  'a claim is removed as its Application loses Prune=false': removal(
    claim,
    { options: ['Prune=false'] },
    { options: [] },
  ),
  'a claim is removed from an Application with Prune=confirm': removal(claim, { options: ['Prune=confirm'] }),
  'a claim with Prune=true is removed from an Application with Prune=false': removal(
    option(claim, 'Prune=true'),
    { options: ['Prune=false'] },
  ),
  'the last object is removed': { before: { objects: [claim] }, after: { objects: [] }, watched: claim },
  'the last object but a hook is removed': {
    before: { objects: [claim, hook(task, 'post-upgrade')] },
    after: { objects: [hook(task, 'post-upgrade')] },
    watched: claim,
  },
  'the last object is removed, with allowEmpty': {
    before: { objects: [claim] },
    after: { objects: [], ...automated({ allowEmpty: true }) },
    watched: claim,
  },

  'a claim is removed as the project loses its kind': removal(claim, {}, NO_CLAIMS),
  'a claim is removed as the project loses its namespace': removal(
    inNamespace(claim, 'default-SELF'),
    {},
    { project: { destinations: [{ name: '*', namespace: 'SELF' }] } },
  ),
  'a class is removed as the project loses its kind': removal(
    classA,
    {},
    { project: { clusterResourceWhitelist: [] } },
  ),
  'a claim is added that the project denies': edit([], claim, NO_CLAIMS),
  'a claim is added in a namespace that has a ! beside a name': edit([], inNamespace(claim, 'default-SELF'), {
    project: {
      destinations: [
        { name: '*', namespace: '*' },
        { name: '*', namespace: '!default-SELF' },
      ],
    },
  }),
  'a claim is added where the only destination is a ! beside a name': edit([], claim, {
    project: { destinations: [{ name: 'in-cluster', namespace: '!kube-system' }] },
  }),
  'a claim is added in a namespace that has a ! beside a server': edit(
    [],
    inNamespace(claim, 'default-SELF'),
    {
      project: {
        destinations: [
          { name: '*', namespace: '*' },
          { server: '*', namespace: '!default-SELF' },
        ],
      },
    },
  ),

  'a CRD is removed': removal(crd),
  'a CRD that names a namespace is removed': removal(inNamespace(crd, 'SELF')),
  'a CRD with the instance label of its Application is removed': removal(
    mergeValues(crd, { metadata: { labels: { 'app.kubernetes.io/instance': 'SELF' } } }),
  ),
  'the CRD of a custom resource with Prune=false is pruned': removal([
    option(pool, 'Prune=false'),
    inNamespace(crd, 'SELF'),
  ]),
  'the namespace of a claim with Prune=false is removed': removal([elsewhere, namespace]),
  'a namespace with Prune=false is removed with its claim': removal([
    elsewhere,
    option(namespace, 'Prune=false'),
  ]),

  'the Application of a claim is deleted': deletion(claim),
  'the Application of a claim is deleted with cascade': deletion(claim, CASCADE),
  'the Application of a claim is deleted with background cascade': deletion(claim, {
    application: { metadata: { finalizers: ['resources-finalizer.argocd.argoproj.io/background'] } },
  }),
  'a cascade meets Prune=false': deletion(option(claim, 'Prune=false'), CASCADE),
  'a cascade meets Prune=confirm': deletion(option(claim, 'Prune=confirm'), CASCADE),
  'the Application of a claim is renamed': edit(claim, claim, {}, { isRenamed: true }),
  'the Application of a claim is renamed with cascade': edit(claim, claim, CASCADE, { isRenamed: true }),
  'a claim goes to an Application with Replace and ApplyOutOfSyncOnly': edit(
    claim,
    claim,
    {},
    { isRenamed: true, options: ['Replace=true', 'ApplyOutOfSyncOnly=true'] },
  ),
  'a cascade meets Delete=false': deletion(option(claim, 'Delete=false'), CASCADE),
  'a cascade meets Delete=confirm': deletion(option(claim, 'Delete=confirm'), CASCADE),
  'a cascade meets a claim that Helm keeps': deletion(keep(claim), CASCADE),
  'a cascade meets Delete=false on the Application': deletion(claim, {
    ...CASCADE,
    options: ['Delete=false'],
  }),
  'a cascade meets Delete=confirm on the Application': deletion(claim, {
    ...CASCADE,
    options: ['Delete=confirm'],
  }),
  'a cascade meets a CRD that names a namespace': deletion(inNamespace(crd, 'SELF'), CASCADE),
  'a cascade meets the namespace of a claim with Delete=false': deletion([elsewhere, namespace], CASCADE),
  'a cascade meets a claim that is a hook': deletion(hook(claim, 'pre-install'), CASCADE),

  'the Application of a pre-delete Job is deleted': deletion(hook(task, 'pre-delete')),
  'the Application of a post-delete Job is deleted': deletion(hook(task, 'post-delete')),
  'the Application of a Job with both delete phases is deleted': deletion(
    hook(task, 'pre-delete,post-delete'),
  ),
  'the Application of a PreDelete Job is deleted with cascade': deletion(
    annotated(task, { 'argocd.argoproj.io/hook': 'PreDelete' }),
    CASCADE,
  ),
  'a claim is a hook': edit(hook(claim, 'pre-install'), hook(claim, 'pre-install')),
  'a claim is a hook that is deleted only when it fails': edit(
    hook(claim, 'pre-install', 'hook-failed'),
    hook(claim, 'pre-install', 'hook-failed'),
  ),
  'a claim that is a hook is removed': removal(hook(claim, 'pre-install')),
  'a claim stops being a hook': edit(hook(claim, 'pre-install'), claim),
  'a claim becomes a hook': edit(claim, hook(claim, 'pre-upgrade')),
  'a claim becomes a hook that is deleted when it succeeds': edit(
    claim,
    hook(claim, 'pre-upgrade', 'hook-succeeded'),
  ),
  'a claim becomes a pre-delete hook': edit(claim, hook(claim, 'pre-delete')),
  'a claim becomes a test hook': edit(claim, hook(claim, 'test')),
  'a claim with Prune=false becomes a hook': edit(
    option(claim, 'Prune=false'),
    hook(option(claim, 'Prune=false'), 'pre-upgrade'),
  ),
  'a claim with Prune=confirm becomes a hook that runs after the sync': edit(
    option(claim, 'Prune=confirm'),
    hook(option(claim, 'Prune=confirm'), 'post-upgrade'),
  ),
  'a claim that is a hook, deleted when it fails, gets another access mode': edit(
    hook(claim, 'pre-install', 'hook-failed'),
    hook(otherMode, 'pre-install', 'hook-failed'),
    RETRYING,
  ),
  'a claim that is a hook gains Force under server-side apply': edit(
    hook(claim, 'pre-install'),
    hook(option(claim, 'Force=true'), 'pre-install'),
    SERVER_SIDE,
  ),
  'a Job that is a hook gets another image': edit(
    hook(task, 'post-upgrade'),
    hook(job('example/task:2'), 'post-upgrade'),
  ),

  'a Job gets another image': edit(task, job('example/task:2')),
  'a claim gets another access mode': edit(claim, otherMode),
  'a claim with Force gets another access mode': edit(claim, option(otherMode, 'Force=true'), RETRYING),
  'a claim with Force gets a label': edit(claim, labelled(option(claim, 'Force=true'))),
  'a claim with Replace gets a label': edit(claim, labelled(option(claim, 'Replace=true'))),
  'a claim is left as it is in an Application with Replace': edit(
    claim,
    claim,
    {},
    { options: ['Replace=true'] },
  ),
  'a claim with Force and Replace is left as it is': edit(
    option(claim, 'Force=true,Replace=true'),
    option(claim, 'Force=true,Replace=true'),
  ),
  'a claim with Force and Replace is left as it is, with ApplyOutOfSyncOnly': edit(
    option(claim, 'Force=true,Replace=true'),
    option(claim, 'Force=true,Replace=true'),
    { options: ['ApplyOutOfSyncOnly=true'] },
  ),
  'a claim loses Force and Replace': edit(option(claim, 'Force=true,Replace=true'), claim),
  'a claim with Force is in an Application that gains Replace': edit(
    option(claim, 'Force=true'),
    option(claim, 'Force=true'),
    {},
    { options: ['Replace=true'] },
  ),
  'a claim gets a label in an Application with Force and Replace': edit(
    claim,
    labelled(claim),
    {},
    { options: ['Force=true', 'Replace=true'] },
  ),
  'a namespace with Force and Replace gets a label': edit(
    namespace,
    labelled(option(namespace, 'Force=true,Replace=true')),
  ),
  'a class gets another parameter': edit(classA, classB),
  'a class with Force gets another parameter': edit(classA, option(classB, 'Force=true')),
  'a class gets another parameter as it loses Force': edit(option(classA, 'Force=true'), classB),
  'a class gets another parameter in an Application with Force': edit(classA, classB, {
    options: ['Force=true'],
  }),
  'a class with Replace gets another parameter': edit(classA, option(classB, 'Replace=true')),
  'a class with Replace gets a label': edit(classA, labelled(option(classA, 'Replace=true'))),
  'a class with Force loses a parameter': edit(
    storageClass({ tier: 'a', zone: 'b' }),
    option(classA, 'Force=true'),
  ),
  'a class that was applied server-side loses a parameter, with Force': edit(
    storageClass({ tier: 'a', zone: 'b' }),
    option(classA, 'Force=true,ServerSideApply=false'),
    SERVER_SIDE,
  ),
  'a class gains Force under server-side apply': edit(classA, option(classA, 'Force=true'), SERVER_SIDE),
  'a class loses Force and goes back to server-side apply': edit(
    option(classA, 'Force=true,ServerSideApply=false'),
    classA,
    SERVER_SIDE,
  ),
  'a class with Force and Replace gets another parameter under server-side apply': edit(
    classA,
    option(classB, 'Force=true,Replace=true'),
    SERVER_SIDE,
  ),
  'a binding gets another role': edit([binding('a'), role('a')], [binding('b'), role('b')]),
  'a binding gets another role under server-side apply': edit(
    [binding('a'), role('a')],
    [binding('b'), role('b')],
    SERVER_SIDE,
  ),
  'a binding gets another role under Replace': edit(
    [binding('a'), role('a')],
    [binding('b'), role('b')],
    {},
    {
      options: ['Replace=true'],
    },
  ),

  'a CRD of 300 KB is added': edit([], hugeCrd),
  'a CRD grows to 300 KB': edit(crd, hugeCrd),
  'a CRD of 300 KB is added under server-side apply': edit([], hugeCrd, SERVER_SIDE),
  'a CRD of 300 KB is added with Replace': edit([], option(hugeCrd, 'Replace=true')),

  'the StatefulSet of a claim is removed': removal(database(), {}, {}, databaseClaim),
  'the StatefulSet of a claim is removed, with whenDeleted: Delete': removal(
    database({ whenDeleted: 'Delete' }),
    {},
    {},
    databaseClaim,
  ),
  'the StatefulSet of a claim is removed, with whenDeleted: Delete and orphaning': removal(
    database({ whenDeleted: 'Delete' }),
    { options: ['PrunePropagationPolicy=orphan'] },
    {},
    databaseClaim,
  ),
  'the StatefulSet of a claim is recreated': edit(
    database(),
    option(database({}, { serviceName: 'other' }), 'Force=true'),
    {},
    {},
    databaseClaim,
  ),
  'the StatefulSet of a claim is recreated, with whenDeleted: Delete': edit(
    database({ whenDeleted: 'Delete' }),
    option(database({ whenDeleted: 'Delete' }, { serviceName: 'other' }), 'Force=true'),
    RETRYING,
    {},
    databaseClaim,
  ),
  'the StatefulSet of a claim scales down': edit(
    database(),
    database({}, { replicas: 1 }),
    {},
    {},
    databaseClaim,
  ),
  'the StatefulSet of a claim scales down, with whenScaled: Delete': edit(
    database({ whenScaled: 'Delete' }),
    database({ whenScaled: 'Delete' }, { replicas: 1 }),
    {},
    {},
    databaseClaim,
  ),

  'a claim gains Skip and another access mode': edit(claim, skipped(otherMode)),
  'claim templates grow while a pointer to them is respected': edit(
    database(),
    grownDatabase,
    ignoring({ jsonPointers: ['/spec/volumeClaimTemplates'] }),
  ),
  'claim templates grow while a jq path into them is respected': edit(
    database(),
    grownDatabase,
    ignoring({ jqPathExpressions: ['.spec.volumeClaimTemplates[]?.spec.resources'] }),
  ),
  'claim templates grow while a pointer to them is not respected': edit(
    database(),
    grownDatabase,
    ignoring({ jsonPointers: ['/spec/volumeClaimTemplates'] }, []),
  ),
  'a claim with Force grows in a class without expansion': edit(
    [ownClaim, hostClass],
    [option(grown(ownClaim), 'Force=true'), hostClass],
  ),
  'a claim grows as its class gains expansion': edit(
    [ownClaim, hostClass],
    [grown(ownClaim), { ...hostClass, allowVolumeExpansion: true }],
    RETRYING,
  ),
  'a Deployment gains Recreate': edit(deployment(), deployment({ type: 'Recreate' })),
  'a Deployment gains Recreate under server-side apply': edit(
    deployment(),
    deployment({ type: 'Recreate' }),
    SERVER_SIDE,
  ),
  'a Deployment gains Recreate and a null under server-side apply': edit(
    deployment(),
    deployment({ type: 'Recreate', rollingUpdate: null }),
    SERVER_SIDE,
  ),
  'a Deployment gains Recreate and loses its maxSurge under server-side apply': edit(
    deployment({ rollingUpdate: { maxSurge: 1 } }),
    deployment({ type: 'Recreate' }),
    SERVER_SIDE,
  ),
  'a Deployment gains Recreate and a null as it leaves server-side apply': edit(
    deployment(),
    option(deployment({ type: 'Recreate', rollingUpdate: null }), 'ServerSideApply=false'),
    SERVER_SIDE,
  ),
  'a StatefulSet gains OnDelete': edit(updated(), updated({ type: 'OnDelete' })),
  'a StatefulSet gains OnDelete, with Force': edit(
    updated(),
    option(updated({ type: 'OnDelete' }), 'Force=true'),
    RETRYING,
  ),
  'a StatefulSet gains OnDelete after RollingUpdate': edit(
    updated({ type: 'RollingUpdate' }),
    updated({ type: 'OnDelete' }),
  ),
  'a StatefulSet gains OnDelete under server-side apply': edit(
    updated(),
    updated({ type: 'OnDelete' }),
    SERVER_SIDE,
  ),
  'a StatefulSet gains OnDelete and a null as it leaves server-side apply': edit(
    updated(),
    option(updated({ type: 'OnDelete', rollingUpdate: null }), 'ServerSideApply=false'),
    SERVER_SIDE,
  ),
  'a Service loses clusterIP: None': edit(service('None'), service()),
};
