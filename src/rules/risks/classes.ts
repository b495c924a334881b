import { sameData, textsAt } from '../../../core/data';
import { isDefaultClass } from '../../../core/kubernetes/object';
import type { StringMap } from '../../../core/kubernetes/object';
import { withoutTrailingSlash } from '../../../core/text';
import { driverBehind, parametersOf, provisionerOf } from '../../../core/kubernetes/storage-class';
import type { Resource } from '../../../core/cluster';
import type { Finding } from '../../../core/finding';
import { fieldLine } from '../../../core/differences';
import type { FieldComparer } from '../../../core/differences';
import { inBoth, latest } from '../../../core/fate/transition';
import type { Pair } from '../../../core/fate/transition';
import type { ClusterPairs } from '../../../core/comparison';
import { risk } from './risk';

/** How drivers without a file of their own tend to say where the data is. */
const USUAL_BACKEND = [
  'server',
  'share',
  'source',
  'path',
  'fileSystemId',
  'clusterID',
  'pool',
  'fsName',
  'poolname',
  'volgroup',
];

const isClass = (pair: Pair<Resource>): boolean => latest(pair).object.kind === 'StorageClass';

function backendOf(parameters: StringMap, keys: readonly string[]): StringMap {
  const entries = Object.entries(parameters).map(([key, value]) => [
    keys.find((one) => one.toLowerCase() === key.toLowerCase()),
    withoutTrailingSlash(value),
  ]);
  return Object.fromEntries(entries.filter(([key]) => key !== undefined)) as StringMap;
}

function classRisks(
  { before, after }: Required<Pair<Resource>>,
  pairs: ClusterPairs,
  comparer: FieldComparer,
): Finding[] {
  const { classes } =
    driverBehind(
      after,
      pairs.releases.flatMap((pair) => pair.after ?? []),
    ).driver ?? {};
  const both = <T>(read: (object: Resource['object']) => T): [T, T] => [
    read(before.object),
    read(after.object),
  ];
  const findings: Finding[] = [];
  const isRecreated = pairs.fateOf({ before, after })?.fate === 'recreated';

  const backends = both((object) =>
    backendOf(parametersOf(object), classes ? (classes.backend ?? []) : USUAL_BACKEND),
  );
  const moved = comparer.compare(...backends);
  if (moved[0]) {
    const message = `The backend changes (${moved.map(fieldLine).join('; ')}). No data moves: existing volumes keep the old one, and are orphaned if it goes.`;
    const hint =
      'Add a class for the new backend, move the claims one by one, and keep the old backend until then.';
    findings.push(
      risk('backend-changed', after, backends, { at: ['parameters', moved[0].path], message, hint }),
    );
  }
  const provisioners = both(provisionerOf);
  // Without recreate the change never lands, and immutable-field says so.
  if (provisioners[0] !== provisioners[1] && isRecreated) {
    const message = `The provisioner changes from ${provisioners.join(' to ')}. Existing volumes keep the old one, and are orphaned if it goes.`;
    findings.push(
      risk('provisioner-changed', after, provisioners, {
        message,
        hint: 'Add a class under a new name, and keep the old driver.',
      }),
    );
  }
  const removes = both((object) => classes?.removesFiles?.(parametersOf(object)) ?? false);
  if (!removes[0] && removes[1] && isRecreated && before.object.reclaimPolicy !== 'Retain') {
    const message =
      'The driver reads the class when it deletes a volume, so the files of existing volumes will now be deleted too.';
    findings.push(
      risk('protection-lifted', after, both(parametersOf), {
        message,
        hint: 'Add a class under a new name.',
      }),
    );
  }
  const options = both((object) => textsAt(object, 'mountOptions'));
  if (!sameData(...options)) {
    const hint = 'To reach existing volumes, patch their spec.mountOptions and restart their pods.';
    findings.push(
      risk('mount-options-changed', after, options, {
        at: ['mountOptions'],
        message: 'The mount options change, for new volumes only.',
        hint,
      }),
    );
  }
  return findings;
}

export function changedClasses(pairs: ClusterPairs, comparer: FieldComparer): Finding[] {
  return inBoth(pairs.objects.filter(isClass)).flatMap((pair) => classRisks(pair, pairs, comparer));
}

export function changedDefault({ objects }: ClusterPairs): Finding[] {
  const isDefault = (one: Resource | undefined): boolean => one !== undefined && isDefaultClass(one.object);
  const changed = objects.filter((pair) => isClass(pair) && isDefault(pair.before) !== isDefault(pair.after));
  const [lost, gained] = [
    changed.filter(({ before }) => isDefault(before)),
    changed.filter(({ after }) => isDefault(after)),
  ];
  const subject = gained[0] ?? lost[0];
  if (subject === undefined) return [];
  const [old, fresh] = [lost, gained].map((some) =>
    some.map((pair) => latest(pair).object.metadata.name).join(', '),
  );
  const steps = [
    old && `${old} stops being the default class`,
    fresh && `${fresh} becomes the default class`,
  ].filter(Boolean);
  return [
    risk('default-class-changed', latest(subject), [old, fresh], {
      at: ['default'],
      message: `${steps.join(', and ')}. That decides where claims go that name none, waiting ones included.`,
      hint: 'Make sure that this suits the workloads that rely on the default.',
    }),
  ];
}
