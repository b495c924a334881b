import { getOwn, mapAt } from '../data';
import * as read from '../read';
import { dataEntry } from './config-file';
import { parseImage, type Image } from './image';
import type { KubeObject } from './object';
import { asWorkload, type Container } from './workload';

/** How a container starts its program. A value that only the running pod knows stays in the text as `$(NAME)`. */
export interface Launch {
  readonly image: Image;
  /** The version of the program, if the image tag shows it. */
  readonly version?: string;
  readonly hostname: string;
  readonly workingDir: string;
  /** The command and arguments, with shell scripts split into words. */
  readonly words: readonly string[];
  readonly variables: ReadonlyMap<string, string>;
  /** The contents of the ConfigMaps that the container mounts. */
  readonly files: readonly string[];
  /** Whether the container reads a ConfigMap that is not in Git. */
  readonly hasUnseenSettings: boolean;
  /** The contents of the Secrets that the container mounts. A finding must not quote them. */
  secretFiles(): string[];
  /** The value of the first name that is set. A name is a variable, or an option such as `--datadir`. */
  setting(...names: string[]): string | undefined;
  /** The value of a key in one of `files`, written as `key = value`, `key: value` or `key value`. */
  configured(key: string): string | undefined;
  /** Replaces references to the container's environment variables with their values. */
  expand(text: string): string;
}

/** Finds an object in the pod's namespace, or a PersistentVolume, if Git has it. */
export type FindObject = (kind: string, name: string) => KubeObject | undefined;

/** Stands for the name of a pod that gets a new name each time that it is created. */
export const RANDOM_POD_NAME = '$(metadata.name)';

function podNameOf({ kind, metadata: { name } }: KubeObject): string {
  return getOwn({ Pod: name, StatefulSet: `${name}-0` }, kind) ?? RANDOM_POD_NAME;
}

function expand(text: string, variables: ReadonlyMap<string, string>): string {
  return text.replace(/\$[({]?(\w+)(?![\w.])[)}]?/g, (whole, name: string) => variables.get(name) ?? whole);
}

/** A container's environment. The values of Secrets are never read, so that no finding can hold one. */
function variablesOf(
  container: Container,
  fields: Record<string, string>,
  find: FindObject,
): Map<string, string> {
  const variables = new Map<string, string>();
  const dataOf = (name: string): Record<string, string> => read.textMap(find('ConfigMap', name)?.data);
  for (const { prefix, configMapRef, secretRef } of container.envFrom) {
    const secret = secretRef && find('Secret', secretRef.name);
    for (const key of Object.keys({ ...mapAt(secret, 'data'), ...mapAt(secret, 'stringData') }))
      variables.set(prefix + key, `$(${prefix}${key})`);
    for (const [key, value] of Object.entries(configMapRef ? dataOf(configMapRef.name) : {}))
      variables.set(prefix + key, value);
  }
  for (const { name, value, valueFrom } of container.env) {
    const { fieldRef, configMapKeyRef: entry, secretKeyRef } = valueFrom;
    if (fieldRef) variables.set(name, getOwn(fields, fieldRef.fieldPath) ?? `$(${fieldRef.fieldPath})`);
    else if (entry) variables.set(name, getOwn(dataOf(entry.name), entry.key) ?? `$(${name})`);
    else variables.set(name, secretKeyRef ? `$(${name})` : expand(value, variables));
  }
  return variables;
}

function optionIn(words: readonly string[], name: string): string | undefined {
  const index = words.findLastIndex((word) => word === name || word.startsWith(`${name}=`));
  return words[index] === name ? words[index + 1] : words[index]?.slice(name.length + 1);
}

export function launchOf(
  workload: KubeObject,
  namespace: string,
  container: Container,
  find: FindObject,
): Launch {
  const { pod } = asWorkload(workload);
  const podName = podNameOf(workload);
  const podFields = { 'metadata.name': podName, 'metadata.namespace': namespace };
  const variables = variablesOf(container, podFields, find);
  const commandLine = expand([...container.command, ...container.args].join(' '), variables);
  const words = commandLine.replace(/["']/g, '').match(/[^\s;&|\\]+/g) ?? [];
  const sources = pod.volumes
    .filter((volume) => container.volumeMounts.some(({ name }) => name === volume.name))
    .flatMap((volume) => [volume, ...volume.projected.sources]);
  const mounted = sources.flatMap(({ configMap }) => configMap?.name ?? []);
  const files = mounted.flatMap((name) => Object.values(read.textMap(find('ConfigMap', name)?.data)));
  const imported = container.envFrom.flatMap(({ configMapRef }) => configMapRef?.name ?? []);
  return {
    image: parseImage(container.image),
    hostname: pod.hostname || (pod.hostNetwork ? '$(spec.nodeName)' : podName),
    workingDir: container.workingDir,
    words,
    variables,
    files,
    hasUnseenSettings: [...mounted, ...imported].some((name) => !find('ConfigMap', name)),
    secretFiles: () =>
      sources
        .flatMap(
          ({ secret }) =>
            (secret && find('Secret', 'name' in secret ? secret.name : secret.secretName)) ?? [],
        )
        .flatMap((secret) =>
          Object.keys({ ...mapAt(secret, 'data'), ...mapAt(secret, 'stringData') }).flatMap(
            (key) => dataEntry(secret, key) ?? [],
          ),
        ),
    setting: (...names) =>
      names.map((name) => (name.startsWith('-') ? optionIn(words, name) : variables.get(name))).find(Boolean),
    configured: (key) =>
      new RegExp(`^[ \\t]*${key.replaceAll('.', '\\.')}[ \\t=:]+["']?([^\\s"']+)`, 'm').exec(
        files.join('\n'),
      )?.[1],
    expand: (text) => expand(text, variables),
  };
}
