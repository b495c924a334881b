import { driverBehind } from '../../../charts/drivers/lookup';
import { classProps } from '../../../charts/props/storage-class';
import type { Cluster } from '../../../core/cluster';
import { mapAt, textAt, unique } from '../../../core/data';
import type { Finding } from '../../../core/finding';
import { isDefaultClass } from '../../../core/kubernetes/object';
import { asStorageClass, provisionerOf } from '../../../core/kubernetes/storage-class';
import type { Resource } from '../../../core/resource';
import { suggestion } from '../../../core/suggest';
import { legacyFinding } from '../legacy';

const MAX_PARAMETERS = 512;
const MAX_PARAMETER_BYTES = 262_144;

/** What the API server itself would refuse. */
function malformedParameters(resource: Resource): Finding[] {
  const entries = Object.entries(mapAt(resource.object, 'parameters'));
  const report = (key: string | undefined, message: string, hint: string): Finding =>
    legacyFinding('invalid-value', resource, {
      at: key === undefined ? ['parameters'] : ['parameters', key],
      message,
      hint,
    });
  const findings = entries
    .filter(([, value]) => typeof value !== 'string' && value !== null)
    .map(([key]) =>
      report(key, `The parameter ${key} is not a string, which the API server refuses.`, 'Quote it.'),
    );
  if (entries.some(([key]) => key === '')) findings.push(report('', 'A parameter has no name.', 'Name it.'));
  if (entries.length > MAX_PARAMETERS || Buffer.byteLength(entries.flat().join('')) > MAX_PARAMETER_BYTES) {
    const message = `A class takes at most ${MAX_PARAMETERS} parameters and ${MAX_PARAMETER_BYTES} bytes of them.`;
    findings.push(report(undefined, message, 'Remove some.'));
  }
  return findings;
}

/** What a class that somebody wrote can get wrong, and a prop cannot. */
function malformedChoices(resource: Resource): Finding[] {
  return (['reclaimPolicy', 'volumeBindingMode'] as const).flatMap((key) => {
    const [value, allowed] = [textAt(resource.object, key), classProps[key].enum as string[]];
    if (!value || allowed.includes(value)) return [];
    return legacyFinding('invalid-value', resource, {
      at: [key],
      message: `The API server refuses ${value} for ${key}.`,
      hint: suggestion(value, allowed),
    });
  });
}

export function classPitfalls({ resources, releases }: Cluster): Finding[] {
  return resources
    .filter(({ kind }) => kind === 'StorageClass')
    .flatMap((resource) => {
      const { driver, release } = driverBehind(resource, releases);
      const pitfalls =
        driver?.classes?.pitfalls?.(asStorageClass(resource.object), release?.installation) ?? [];
      const findings = [
        ...malformedChoices(resource),
        ...malformedParameters(resource),
        ...pitfalls.map((one) => legacyFinding(one.rule, resource, one)),
      ];
      if (resource.object.allowVolumeExpansion !== true || driver?.classes?.canExpand !== false)
        return findings;
      return [
        ...findings,
        legacyFinding('expansion-unsupported', resource, {
          at: ['allowVolumeExpansion'],
          message: `${provisionerOf(resource.object)} cannot expand volumes: a resize is accepted and then hangs.`,
          hint: `Set allowVolumeExpansion to false${resource.renderedBy ? ', in the values for the class that the chart makes' : ''}.`,
        }),
      ];
    });
}

/** `isNew` tells the classes to report on from those that have been judged before. */
export function defaultClasses(
  { resources, facts }: Cluster,
  isNew: (one: Resource) => unknown = () => true,
): Finding[] {
  const classes = resources.filter(({ kind }) => kind === 'StorageClass');
  const nameOf = ({ object }: Resource): string => object.metadata.name;
  const ours = unique(
    classes.filter(({ object }) => isDefaultClass(object)),
    nameOf,
  );
  const builtin = facts.builtinClasses.filter(
    (one) => one.default && !classes.some((other) => nameOf(other) === one.name),
  );
  const names = [
    ...builtin.map(({ name }) => `${name} (built in)`),
    ...ours.map(
      (one) => nameOf(one) + (one.renderedBy ? ` (from the chart ${one.renderedBy.chartName})` : ''),
    ),
  ];
  const hint =
    builtin.length > 0 ? " If the cluster's own class is not its default, say so in builtinClasses." : '';
  // The first one is not at fault.
  return ours
    .slice(builtin.length > 0 ? 0 : 1)
    .filter(isNew)
    .map((resource) =>
      legacyFinding('multiple-default-classes', resource, {
        at: ['default'],
        message: `The cluster has ${names.length} default classes: ${names.join(', ')}. The newest gets the claims.`,
        hint: `Keep one default.${hint}`,
      }),
    );
}

export function builtinClassConflicts({ resources, facts }: Cluster): Finding[] {
  return resources
    .filter(({ kind }) => kind === 'StorageClass')
    .filter(({ object }) => facts.builtinClasses.some(({ name }) => name === object.metadata.name))
    .map((resource) =>
      legacyFinding('builtin-class-conflict', resource, {
        message: `The cluster already has a class ${resource.object.metadata.name}, which its distribution manages.`,
        hint: 'Choose another name, or leave it out of builtinClasses if the cluster does not have it.',
      }),
    );
}
