import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { mapAt, mapsAt, textAt, type Data } from '../../../core/data';
import { codeOf, Failure, InputError } from '../../../core/errors';
import { suggestion } from '../../../core/suggest';
import { withoutTrailingSlash } from '../../../core/text';
import { toData } from '../yaml/nodes';
import { parseMap } from '../yaml/parse';

/** One context of a kubeconfig, with absolute paths. */
export interface KubeContext {
  readonly name: string;
  readonly server: string;
  readonly cluster: Data;
  readonly user: Data;
}

interface ConfigFile {
  readonly folder: string;
  readonly content: unknown;
}

const PATH_KEYS = ['certificate-authority', 'client-certificate', 'client-key', 'tokenFile'];

/** The messages never quote the file, which holds credentials. */
function readConfig(path: string, isRequired: boolean): ConfigFile[] {
  try {
    const content = toData(parseMap(readFileSync(path, 'utf8'), { allowDuplicateKeys: true }));
    return [{ folder: dirname(resolve(path)), content }];
  } catch (error) {
    if (codeOf(error) === 'ENOENT' && !isRequired) return [];
    const cause =
      error instanceof InputError ? `it is not a YAML map (line ${error.line ?? 1})` : codeOf(error);
    throw new Failure(`The kubeconfig ${path} cannot be read: ${cause}.`, 'Check the path and the file.');
  }
}

/** kubectl's rules. The client library's own would fall back on localhost, and refuse a name that two files have. */
function readConfigs(given: string | undefined): ConfigFile[] {
  if (given !== undefined) return readConfig(given, true);
  const listed = (process.env.KUBECONFIG ?? '').split(delimiter).filter(Boolean);
  const paths = listed.length > 0 ? listed : [join(homedir(), '.kube', 'config')];
  const files = paths.flatMap((path) => readConfig(path, false));
  if (files.length > 0) return files;
  throw new Failure(
    `There is no kubeconfig at ${paths.join(' or ')}.`,
    'Pass --kubeconfig, or set KUBECONFIG.',
  );
}

function withAbsolutePaths(entry: Data, folder: string): Data {
  const resolved = { ...entry };
  for (const key of PATH_KEYS) {
    const path = textAt(entry, key);
    if (path) resolved[key] = resolve(folder, path);
  }
  const command = textAt(entry, 'exec.command');
  if (command && /[\\/]/.test(command))
    resolved.exec = { ...mapAt(entry, 'exec'), command: resolve(folder, command) };
  return resolved;
}

/** The first file that has the name wins. */
function entryOf(files: readonly ConfigFile[], section: string, name: unknown): Data | undefined {
  for (const { folder, content } of files) {
    const entry = mapsAt(content, `${section}s`).find((one) => one.name === name);
    if (entry) return withAbsolutePaths(mapAt(entry, section), folder);
  }
  return undefined;
}

export function findContext(kubeconfig: string | undefined, name: string): KubeContext {
  const files = readConfigs(kubeconfig);
  const context = entryOf(files, 'context', name);
  if (context === undefined) {
    const known = files.flatMap(({ content }) => mapsAt(content, 'contexts').map((one) => String(one.name)));
    const hint = known.length > 0 ? suggestion(name, known) : 'The kubeconfig has no context at all.';
    throw new Failure(`The kubeconfig has no context ${name}.`, hint);
  }
  const cluster = entryOf(files, 'cluster', context.cluster) ?? {};
  const address = textAt(cluster, 'server') ?? '';
  const server = withoutTrailingSlash(address.includes('://') ? address : `https://${address}`);
  if (!/^https?:/.test(server) || !URL.canParse(server))
    throw new Failure(`The context ${name} names no cluster with a valid server.`, 'Correct the kubeconfig.');
  const user = context.user ? entryOf(files, 'user', context.user) : {};
  if (user === undefined)
    throw new Failure(`The context ${name} names a user that is not defined.`, 'Correct the kubeconfig.');
  return { name, server, cluster, user };
}
