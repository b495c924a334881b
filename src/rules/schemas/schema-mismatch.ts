import { isArgocd } from '../../../core/argocd/application';
import { hookOf } from '../../../core/argocd/hooks';
import { canonical, findPath, formatPath, groupBy, mapsAt, sameData, textsAt } from '../../../core/data';
import { applyModeOf } from '../../../core/fate/applying';
import { identityOf } from '../../../core/fate/transition';
import { schemaFor, type Crd } from '../../../core/kubernetes/crd';
import { groupKindOf } from '../../../core/kubernetes/object';
import { schemaMismatches, type SchemaMismatch } from '../../../core/kubernetes/schema-mismatches';
import type { Cluster } from '../../../core/model/cluster';
import { isCrd, RANDOM, type Resource } from '../../../core/model/resource';
import type { Risk, Rule } from '../../../core/model/rule';

interface Mismatch {
  readonly subject: Resource;
  readonly crd: Resource;
  readonly flaw: SchemaMismatch;
}

const REFUSED =
  'The API server refuses such an object, so the sync fails and what it asks for does not happen.';

/** Templates leave such keys behind, and nothing is lost with them. */
const isEmpty = (value: unknown): boolean => [null, '', [], {}].some((empty) => sameData(value, empty));
const isRandom = (value: unknown): boolean =>
  findPath(value, (scalar) => String(scalar).includes(RANDOM)) !== undefined;

function flawsAgainst(crd: Resource & Crd, resource: Resource): SchemaMismatch[] {
  const { object } = resource;
  if (crd.versions.length > 0 && !crd.apis.includes(object.apiVersion)) {
    const served = crd.versions.flatMap(({ name, served }) => (served ? `${crd.defines.group}/${name}` : []));
    const hint =
      served.length > 0 ? `Use ${served.join(' or ')}, with the fields of that version.` : 'Serve a version.';
    return [
      {
        kind: 'invalid',
        path: ['apiVersion'],
        description: `is ${object.apiVersion}, which is not served`,
        hint,
      },
    ];
  }
  const schema = schemaFor(crd.object, object);
  const flaws = schema ? schemaMismatches(schema, object, applyModeOf(resource).isServerSide) : [];
  return flaws.filter(({ kind, value }) => !(kind === 'dropped' ? isEmpty(value) : isRandom(value)));
}

function mismatchesIn({ resources }: Cluster): Mismatch[] {
  const crds = groupBy(resources.filter(isCrd), ({ defines }) => canonical(defines));
  return resources.flatMap((subject) => {
    const { object } = subject;
    // These go to Argo CD's own cluster, and `unknown-key` knows their fields.
    if (isArgocd(object, 'Application') || isArgocd(object, 'AppProject') || hookOf(object)?.isSkipped)
      return [];
    // Of two copies of a CRD, either may be the one in the cluster.
    const [mildest = []] = (crds.get(canonical(groupKindOf(object))) ?? [])
      .map((crd) => flawsAgainst(crd, subject).map((flaw) => ({ subject, crd, flaw })))
      .sort((a, b) => a.length - b.length);
    return mildest;
  });
}

/** A webhook sees an object before it is validated. */
function isMutated({ object }: Resource, cluster: Cluster): boolean {
  const { group, kind } = groupKindOf(object);
  const stem = kind.toLowerCase().replace(/y$/, '');
  return cluster
    .ofKind('MutatingWebhookConfiguration')
    .flatMap((resource) => mapsAt(resource.object, 'webhooks').flatMap((hook) => mapsAt(hook, 'rules')))
    .some(
      (rule) =>
        textsAt(rule, 'apiGroups').includes(group) &&
        textsAt(rule, 'resources').some((name) => name === '*' || name.startsWith(stem)),
    );
}

function describe({ subject, crd, flaw }: Mismatch, cluster: Cluster): Risk {
  const { kind, path, description, hint } = flaw;
  const field = path.length > 0 ? `${formatPath(path)} of ${subject.target}` : subject.target;
  const said = (effect: string): Risk => ({
    subject,
    at: subject.renderedBy ? ['values'] : path,
    message: `${field} ${description}, according to the CRD ${crd.name}. ${effect}`,
    hint,
  });
  if (kind === 'missing' && isMutated(subject, cluster))
    return {
      ...said("The sync fails unless its operator's webhook fills it in, which Git cannot tell."),
      severity: 'warning',
    };
  if (kind !== 'dropped') return said(REFUSED);
  const dropped = said('The API server drops the field, so the operator acts as if it were not set.');
  // Many CRDs leave out the fields of a template's metadata, and their operators do without.
  return path.at(-2) === 'metadata' ? { ...dropped, severity: 'warning' } : dropped;
}

/** The same when only an item's place in its list changes. */
function keyOf({ subject, flaw: { path, description, value } }: Mismatch): string {
  return canonical([
    identityOf(subject),
    path.filter((step) => typeof step === 'string'),
    description,
    value,
  ]);
}

export const schemaMismatch: Rule = {
  id: 'schema-mismatch',
  stage: 'check',
  severity: 'error',
  why: "A custom resource does not fit the CRD that is rendered or written for the same cluster. The API server drops an unknown field, so a misspelt `storage` leaves the data without a volume. A missing field, a wrong type or value, a broken validation rule or a version that is not served fails the sync. `diff` reports what a change to either side brings. It is a warning where the operator's webhook may fill the field in.",
  fix: 'The finding names the field, and the nearest one that the CRD knows.',
  cluster: (cluster) => mismatchesIn(cluster).map((mismatch) => describe(mismatch, cluster)),
  change({ before, after }) {
    const found = mismatchesIn(after);
    const known = new Set(found.length > 0 ? mismatchesIn(before).map(keyOf) : []);
    return found
      .filter((mismatch) => !known.has(keyOf(mismatch)))
      .map((mismatch) => ({ ...describe(mismatch, after), states: [undefined, keyOf(mismatch)] }));
  },
};
