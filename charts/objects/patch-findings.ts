import { asApplication } from '../../core/argocd/application';
import { CREATE_NAMESPACE } from '../../core/argocd/names';
import { formatPath, groupBy, mapAt, textAt, textsAt, type Path } from '../../core/data';
import { VALUES } from '../patches/apply';
import type { PatchFinding } from '../patches/patch-error';
import {
  ambiguityHint,
  isTarget,
  listTargets,
  nearTarget,
  parseTarget,
  type Address,
} from '../patches/targets';
import { lastChangeIn, originAt } from '../patches/traced';
import type { ClusterPlan } from '../plan';
import type { ComponentPlan } from '../plan/components';
import type { PlacedObject } from './placed';
import { generatedAddress } from './patched';

const ARGOCD_KINDS = ['Application', 'AppProject'];

function unmatchedHint(
  target: Address,
  all: readonly Address[],
  { name, release }: ComponentPlan,
  prefix: string,
): string {
  const meant = nearTarget(target, all, prefix);
  if (meant) return `Did you mean ${meant}?`;
  if (target.kind === 'Namespace') return `Set its labels and annotations under namespaces.${target.name}.`;
  if (!release || ARGOCD_KINDS.includes(target.kind)) return listTargets(all);
  return `Argo CD cannot patch an object that the chart renders. Change the chart's values, in Application/${name} at ${formatPath(VALUES)}, or turn the object off there and write it in a manifests component. ${listTargets(all)}`;
}

/** The patches that match no object, or several. */
function targetFindings(
  component: ComponentPlan,
  placed: readonly PlacedObject[],
  prefix: string,
  hasRepo: boolean,
): PatchFinding[] {
  const { name, config, patched, objects } = component;
  const generated = placed.filter(({ folder }) => folder !== 'manifests').map(generatedAddress);
  const byName = groupBy(generated, (address) => address.name);
  return (config.patches ?? []).flatMap((patch, index): PatchFinding[] => {
    const target = parseTarget(patch.target);
    const matches = [
      ...(byName.get(target.name) ?? []).filter((address) => isTarget(target, address)),
      ...(patched?.matches[index] ?? []),
    ];
    const isLeftOut = !hasRepo && objects && target.name === name && ARGOCD_KINDS.includes(target.kind);
    if (matches.length === 1 || isLeftOut) return [];
    const [count, hint] =
      matches.length > 1
        ? [`${matches.length} objects`, ambiguityHint(matches)]
        : [
            'no object',
            unmatchedHint(target, [...generated, ...(patched?.addresses ?? [])], component, prefix),
          ];
    const message = `The target ${patch.target} matches ${count} of ${name}.`;
    return [{ rule: 'invalid-patch', at: ['patches', index, 'target'], message, hint }];
  });
}

/** What a patch of an Application's sync policy breaks in the rest of the cluster, as the prop `sync` would. */
function syncFindings(
  { object, fieldOrigins, component }: PlacedObject,
  { components, namespaces }: ClusterPlan,
): PatchFinding[] {
  if (!fieldOrigins || object.kind !== 'Application') return [];
  const changeOf = (key: string): Path | undefined =>
    lastChangeIn(originAt(fieldOrigins, ['spec', 'syncPolicy', key]));
  const policy = mapAt(object, 'spec.syncPolicy');
  const findings: PatchFinding[] = [];

  const dependent = components.find(({ config }) => config.dependsOn?.includes(component?.name ?? ''));
  const automation = changeOf('automated');
  if (dependent && automation && !asApplication(object).automated) {
    const message = `${dependent.name} depends on ${component?.name}, which this patch leaves to be synced by hand, so nothing can wait for it.`;
    const hint = 'Keep its automated sync on, or remove it from dependsOn.';
    findings.push({ rule: 'invalid-dependency', at: automation, message, hint });
  }
  const namespace = textAt(object, 'spec.destination.namespace');
  const creation =
    (policy.managedNamespaceMetadata !== undefined && changeOf('managedNamespaceMetadata')) ||
    (textsAt(policy, 'syncOptions').includes(CREATE_NAMESPACE) && changeOf('syncOptions'));
  if (creation && component?.release && namespaces.some(({ name }) => name === namespace)) {
    const message = `Stowage owns the namespace ${namespace}, so the Application would race with it.`;
    const hint = `Remove this, or set namespaces.${namespace}.managed to false.`;
    findings.push({ rule: 'sync-option', at: creation, message, hint });
  }
  return findings;
}

/** The findings about all patches of a cluster. Their paths start at its configuration. */
export function patchFindings(plan: ClusterPlan, objects: readonly PlacedObject[]): PatchFinding[] {
  const patchedComponents = plan.components.filter(({ config }) => config.patches);
  if (patchedComponents.length === 0) return [];
  const byComponent = groupBy(objects, ({ component }) => component?.name);
  const hasRepo = objects.some(({ folder }) => folder === 'root');
  return patchedComponents.flatMap((component) => {
    const placed = byComponent.get(component.name) ?? [];
    return [
      ...(component.patched?.findings ?? []),
      ...placed.flatMap((object) => object.patchFindings ?? []),
      ...placed.filter(({ folder }) => folder === 'apps').flatMap((object) => syncFindings(object, plan)),
      ...targetFindings(component, placed, plan.facts.argocd.namePrefix, hasRepo),
    ].map((finding) => ({ ...finding, at: ['components', component.name, ...finding.at] }));
  });
}
