import { IN_CLUSTER } from '../../../core/argocd/names';
import { formatPath, unlessEmpty, valueAt, type Data, type Path } from '../../../core/data';
import type { KubeObject, StringMap } from '../../../core/kubernetes/object';
import { meets, type Requirement } from '../../../core/kubernetes/selectors';
import { textMap } from '../../../core/read';
import { shownParameters, standInOfSecret } from './cluster-secrets';
import { asStringMap, asTypedList, normalized, selectorOf, withValues, type SetContext } from './context';
import type { Params } from './engine';
import { LABELS, requirementsOf } from './stand-in';

/** Turns the dotted keys of a cluster into the parameters that the controller gives a template. */
function parametersOf(cluster: StringMap, goTemplate: boolean): Params {
  const parameters = { project: '', nameNormalized: normalized(cluster.name ?? ''), ...cluster };
  if (!goTemplate) return parameters;
  const entries = Object.entries(parameters);
  const maps = ['labels', 'annotations'].flatMap((field) => {
    const prefix = `metadata.${field}.`;
    const below = entries.filter(([key]) => key.startsWith(prefix));
    const map = unlessEmpty(
      Object.fromEntries(below.map(([key, value]) => [key.slice(prefix.length), value])),
    );
    return map ? [[field, asStringMap(map)] as const] : [];
  });
  const others = entries.filter(([key]) => !key.startsWith('metadata.'));
  return { ...Object.fromEntries(others), metadata: Object.fromEntries(maps) };
}

const fullyShown = (secrets: readonly KubeObject[]): StringMap[] =>
  secrets.filter((secret) => !standInOfSecret(secret)).map(shownParameters);

/** Whether a selector is about these clusters: it selects one of them, or asks for a label that one of them has. */
export function isAbout(requirements: readonly Requirement[], clusters: readonly StringMap[]): boolean {
  const ofLabels = requirements.filter(({ key }) => key.startsWith(LABELS));
  return clusters.some(
    (cluster) =>
      ofLabels.every((asked) => meets(asked, cluster)) ||
      ofLabels.some(({ key }) => Object.hasOwn(cluster, key)),
  );
}

export async function clusterParameters(clusters: Data, path: Path, run: SetContext): Promise<Params[]> {
  const selector = selectorOf(valueAt(clusters, 'selector'), path);
  const own = requirementsOf(selector, LABELS);
  const shown = fullyShown(run.clusterSecrets);
  const chosen = shown.filter((cluster) => own.every((asked) => meets(asked, cluster)));
  const byName = new Map(chosen.map((cluster) => [cluster.name, cluster]));
  const selected = [...byName.values()].map((cluster) => parametersOf(cluster, run.goTemplate));
  if (!selector && !selected.some(({ server }) => server === IN_CLUSTER.server))
    selected.push({ ...IN_CLUSTER, nameNormalized: IN_CLUSTER.name, project: '' });

  const requirements = [...own, ...run.requirements];
  const isExact =
    run.hasDestinations === true || isAbout(requirements, [...shown, ...fullyShown(run.otherSecrets ?? [])]);
  const isFlat = valueAt(clusters, 'flatList') === true;
  // An Application that is the same for all clusters goes to a real cluster, so it must not be built from guessed
  // values.
  const standIns = isFlat ? undefined : run.standIns?.({ path, requirements, isExact });
  const names = new Set(selected.map(({ name }) => name));
  for (const cluster of standIns ?? [])
    if (!names.has(cluster.name)) selected.push(parametersOf(cluster, run.goTemplate));

  const subject = `The clusters generator in ${formatPath(path.slice(0, -1))}`;
  const note = (cause: string, isOnlyListed?: true): unknown =>
    run.unchecked.push({ reason: `${subject} ${cause}.`, isOnlyListed });
  if (isExact) {
    if (selected.length === 0) note('selects none of the clusters that are known', true);
  } else if (!standIns) {
    if (shown.length < run.clusterSecrets.length)
      note('may match a cluster whose Secret is not readable in Git');
    else if (selector) note('selects no cluster whose Secret is in the input');
    else note('finds no cluster Secret in the input, so only the local cluster is known', true);
  }

  const values = textMap(valueAt(clusters, 'values'));
  const rows = await Promise.all(selected.map((parameters) => withValues(parameters, values, path, run)));
  return isFlat ? [{ clusters: asTypedList(rows) }] : rows;
}
