import { IN_CLUSTER } from '../../../core/argocd/names';
import { formatPath, unlessEmpty, valueAt, type Data, type Path } from '../../../core/data';
import { dataEntry } from '../../../core/kubernetes/config-file';
import { LAST_APPLIED, type KubeObject } from '../../../core/kubernetes/object';
import { selects } from '../../../core/kubernetes/selectors';
import { textMap } from '../../../core/read';
import { asStringMap, flattened, normalized, selectorOf, withValues, type SetContext } from './context';
import type { Params } from './engine';

const entryOf = (secret: KubeObject, key: string): string => dataEntry(secret, key) ?? '';

function parametersOf(secret: KubeObject, goTemplate: boolean): Params {
  const maps = (['labels', 'annotations'] as const).flatMap((field) => {
    // The last-applied annotation repeats the whole Secret, credentials included.
    const entries = Object.entries(textMap(secret.metadata[field])).filter(([key]) => key !== LAST_APPLIED);
    const map = unlessEmpty(Object.fromEntries(entries));
    return map ? [[field, asStringMap(map)] as const] : [];
  });
  const name = entryOf(secret, 'name');
  const metadata = Object.fromEntries(maps);
  return {
    name,
    nameNormalized: normalized(name),
    server: entryOf(secret, 'server'),
    project: entryOf(secret, 'project'),
    ...(goTemplate ? { metadata } : flattened({ metadata })),
  };
}

export async function clusterParameters(clusters: Data, path: Path, run: SetContext): Promise<Params[]> {
  const selector = selectorOf(valueAt(clusters, 'selector'), path);
  const secrets = run.clusterSecrets.filter((secret) => valueAt(secret, 'sops') === undefined);
  const isChosen = ({ metadata }: KubeObject): boolean =>
    !selector || selects(selector, textMap(metadata.labels));
  const chosen = secrets.filter(isChosen);
  const findsNone = chosen.length === 0 && !run.otherSecrets?.some(isChosen);
  const byName = new Map(chosen.map((secret) => [entryOf(secret, 'name'), secret]));
  const selected = [...byName.values()].map((secret) => parametersOf(secret, run.goTemplate));
  if (!selector && !selected.some(({ server }) => server === IN_CLUSTER.server))
    selected.push({ ...IN_CLUSTER, nameNormalized: IN_CLUSTER.name, project: '' });

  const subject = `The clusters generator in ${formatPath(path.slice(0, -1))}`;
  const note = (cause: string, isOnlyListed?: true): unknown =>
    run.unchecked.push({ reason: `${subject} ${cause}.`, isOnlyListed });
  if (secrets.length < run.clusterSecrets.length)
    note('may match a cluster whose Secret is encrypted with SOPS');
  else if (selector && findsNone) note('selects no cluster whose Secret is in the input');
  else if (findsNone) note('finds no cluster Secret in the input, so only the local cluster is known', true);

  const values = textMap(valueAt(clusters, 'values'));
  const rows = await Promise.all(selected.map((parameters) => withValues(parameters, values, path, run)));
  return valueAt(clusters, 'flatList') === true ? [{ clusters: rows }] : rows;
}
