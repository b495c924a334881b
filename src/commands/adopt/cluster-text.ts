import { isMap, mapAt, own, unlessEmpty, valueAt, withValue, type Data } from '../../../core/data';
import { toYaml } from '../../../core/yaml-text';
import { defined } from './props';

const SCHEMA_LINE = '# yaml-language-server: $schema=../node_modules/cdk8s-stowage/schema/cluster.json';

/** Adds a null for each key that the defaults would bring in. Inside Helm values a null would itself be a value. */
function overriding(lower: Data, upper: Data): Data {
  const removed = Object.keys(lower).filter((key) => !key.startsWith('x-') && own(upper, key) === undefined);
  const kept = Object.entries(upper).map(([key, value]) => {
    const below = own(lower, key);
    return [
      key,
      key !== 'values' && isMap(below) && isMap(value) ? overriding(below, value) : value,
    ] as const;
  });
  return Object.fromEntries([...kept, ...removed.map((key) => [key, null] as const)]);
}

/** Keeps the repository's defaults from adding anything to what runs. */
export function overDefaults(defaults: Data, config: Data): Data {
  const sections = ['namespaces', 'components'].map((key) => {
    return [key, unlessEmpty(overriding(mapAt(defaults, key), mapAt(config, key)))] as const;
  });
  const merged = defined({ ...config, ...Object.fromEntries(sections) });
  const destination = valueAt(config, 'argocd.destination');
  if (!isMap(destination)) return merged;
  return withValue(
    merged,
    'argocd.destination',
    overriding(mapAt(defaults, 'argocd.destination'), destination),
  );
}

/** The text of a cluster file, with a blank line between its sections and between its components. */
export function clusterText({ namespaces, components, ...cluster }: Data): string {
  const yaml = (data: Data): string => toYaml(data, { sort: false });
  // Each component is written under its real parent, so that block scalars keep their indentation.
  const entries = Object.entries(mapAt(components, [])).map(([name, component], index) => {
    const text = yaml({ components: { [name]: component } });
    return index === 0 ? text : text.slice(text.indexOf('\n') + 1);
  });
  const head = [cluster, defined({ namespaces })].flatMap((data) => (unlessEmpty(data) ? yaml(data) : []));
  return `${SCHEMA_LINE}\n${[...head, ...entries].join('\n')}`;
}
