import { SYNC_WAVE } from '../../core/argocd/names';
import {
  getOwn,
  mapAt,
  pointerSteps,
  startsWith,
  textAt,
  toPath,
  valueAt,
  withValue,
  type Data,
  type Path,
} from '../../core/data';
import { differences } from '../../core/differences';
import type { KubeObject } from '../../core/kubernetes/object';
import type { ClusterFacts } from '../../core/model/facts';
import type { Driver } from '../drivers/driver';
import { applyPatch, VALUES } from '../patches/apply';
import { addressOf, isTarget, parseTarget } from '../patches/targets';
import { lastChangeIn, originAt, unpatched, type Origin, type Traced } from '../patches/traced';
import type { ComponentConfig } from '../props/component';
import type { Patch } from '../props/patches';
import { planRelease, type ReleasePlan } from './release';

/*
 * The project, the namespaces and the classes are derived from a few fields of the Application, which is itself made last.
 * So the plan applies the patches to an outline that has only those fields.
 */

/** The fields of an Application that other objects are derived from, besides its values, by the prop that sets each. */
export const PLANNED_FIELDS = {
  namespace: 'spec.destination.namespace',
  version: 'spec.source.targetRevision',
  releaseName: 'spec.source.helm.releaseName',
  'source.repo': 'spec.source.repoURL',
  'source.chart': 'spec.source.chart',
  'source.path': 'spec.source.path',
} as const;

export const WAVE: Path = ['metadata', 'annotations', SYNC_WAVE];

const OUTLINE_PATHS = [VALUES, WAVE, ...Object.values(PLANNED_FIELDS).map(toPath)];

/** The outline of an Application before and after its patches. */
export interface PatchedOutline {
  readonly before: KubeObject;
  readonly after: KubeObject;
  readonly origin: Origin;
  /** The component's props, without what the patches change in them. */
  readonly written: ComponentConfig;
}

function outlineOf(
  name: string,
  { namespace, version, annotations }: ComponentConfig,
  release?: ReleasePlan,
): KubeObject {
  const source = release && {
    repoURL: release.address.repo,
    chart: release.address.chart,
    path: release.address.path,
    targetRevision: version,
    helm: { releaseName: release.installation.releaseName, valuesObject: release.values },
  };
  const spec = { source, destination: { namespace: release?.namespace ?? namespace } };
  // A wave that is derived is not known yet.
  const metadata = { name, annotations: { [SYNC_WAVE]: getOwn(annotations, SYNC_WAVE) ?? '' } };
  return { apiVersion: 'argoproj.io/v1alpha1', kind: 'Application', metadata, spec };
}

function touchesOutline(pointer: string): boolean {
  const path: Path = pointerSteps(pointer);
  return OUTLINE_PATHS.some((field) => startsWith(path, field) || startsWith(field, path));
}

function partForOutline({ target, merge, json }: Patch): Patch {
  if (!json) {
    const { source, destination, $patch } = mapAt(merge, 'spec');
    const metadata = { annotations: { [SYNC_WAVE]: valueAt(merge, WAVE) } };
    return { target, merge: { metadata, spec: { source, destination, $patch } } };
  }
  // A test that always passes keeps the indexes of the other operations.
  const skip = { op: 'test', path: '/kind', value: 'Application' } as const;
  const parts = json.map((operation) => {
    const { op, path, from = '' } = operation;
    if (op === 'test') return skip;
    if (touchesOutline(path)) return operation;
    return op === 'move' && touchesOutline(from) ? ({ op: 'remove', path: from } as const) : skip;
  });
  return { target, json: parts };
}

/** What does not apply is reported when the whole Application is patched. */
function patchOutline(before: KubeObject, written: ComponentConfig, facts: ClusterFacts): PatchedOutline {
  const address = addressOf(before, facts.argocd.namespace);
  let outline: Traced<KubeObject> = unpatched(before);
  for (const [index, patch] of written.patches?.entries() ?? []) {
    if (!isTarget(parseTarget(patch.target), address)) continue;
    const result = applyPatch(outline, [index, partForOutline(patch)], []);
    if (!result?.value) break;
    outline = { ...result, value: result.value };
  }
  return { before, after: outline.value, origin: outline.origin, written };
}

function withPatchedProps(config: ComponentConfig, { before, after }: PatchedOutline): ComponentConfig {
  return Object.entries(PLANNED_FIELDS)
    .filter(([, field]) => valueAt(before, field) !== valueAt(after, field))
    .reduce((result, [prop, field]) => withValue(result, prop, textAt(after, field)), config);
}

function driverValuesPath({ source }: ComponentConfig): Path {
  return source?.valuesKey === undefined ? VALUES : [...VALUES, source.valuesKey];
}

/** The place of the patch that changed the prop at `at`, or else `at`. Both start at the configuration. */
export function causeOfProp(
  { outline, release }: { outline?: PatchedOutline; release?: ReleasePlan },
  at: Path,
): Path {
  if (!outline) return at;
  const [, , key, ...rest] = at;
  const added = release?.addedKey === undefined ? [] : [release.addedKey];
  const field =
    key === 'values' ? [...VALUES, ...added, ...rest] : getOwn<string>(PLANNED_FIELDS, at.slice(2).join('.'));
  const patch = field && lastChangeIn(originAt(outline.origin, toPath(field)));
  return patch ? [...at.slice(0, 2), ...patch] : at;
}

/** A component's props and release as the patches of its Application leave them. */
export function planPatchedRelease(
  name: string,
  written: ComponentConfig,
  driver: Driver,
  facts: ClusterFacts,
): { config: ComponentConfig; release?: ReleasePlan; outline?: PatchedOutline } {
  const plain = planRelease(name, written, driver, facts);
  if (!written.patches?.some(({ target }) => target.startsWith('Application')))
    return { config: written, release: plain };
  const first = patchOutline(outlineOf(name, written, plain), written, facts);
  const config = withPatchedProps(written, first);

  // The values that a driver adds depend on the version, the namespace and the user's own values.
  const driverValues = driverValuesPath(written);
  const changesAt =
    (path: Path) =>
    (values: Data): Data =>
      differences(mapAt(first.before, path), mapAt(first.after, path)).reduce(
        (result, change) => withValue(result, change.path, change.after),
        values,
      );
  const release = planRelease(name, config, driver, facts, changesAt(driverValues));
  if (!release) return { config, outline: first };
  const outline = patchOutline(withValue(first.before, VALUES, release.values), written, facts);
  const values = changesAt(release.addedKey === undefined ? VALUES : driverValues)(config.values ?? {});
  const installation = { ...release.installation, values: mapAt(outline.after, driverValues) };
  return {
    config: { ...config, values },
    outline,
    release: { ...release, values: mapAt(outline.after, VALUES), installation },
  };
}
