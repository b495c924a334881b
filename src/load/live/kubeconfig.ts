import { readFileSync } from 'node:fs';
import type { RequestOptions } from 'node:https';
import { homedir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { canonical, listAt, mapAt, mapsAt, textAt, textsAt, type Data } from '../../../core/data';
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

export const kubeconfigFailure = (message: string): Failure =>
  new Failure(message, 'Correct the kubeconfig.');

/** The messages never quote the file, which holds credentials. */
function readConfig(path: string, isRequired: boolean): ConfigFile[] {
  try {
    const content = toData(parseMap(readFileSync(path, 'utf8'), { lenient: true }));
    return [{ folder: dirname(resolve(path)), content }];
  } catch (error) {
    if (codeOf(error) === 'ENOENT' && !isRequired) return [];
    const cause =
      error instanceof InputError ? `it is not a YAML map (line ${error.line ?? 1})` : codeOf(error);
    throw new Failure(`The kubeconfig ${path} cannot be read: ${cause}.`, 'Check the path and the file.');
  }
}

/**
 * Finds the files as kubectl does. The client library would fall back on localhost if there is no file. It would also
 * fail if two files define a context, cluster or user of the same name.
 */
function readConfigs(kubeconfig: string | undefined): ConfigFile[] {
  if (kubeconfig !== undefined) return readConfig(kubeconfig, true);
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
    const entry = mapsAt(content, `${section}s`).find((candidate) => candidate.name === name);
    if (entry) return withAbsolutePaths(mapAt(entry, section), folder);
  }
  return undefined;
}

export function findContext(kubeconfig: string | undefined, name: string): KubeContext {
  const files = readConfigs(kubeconfig);
  const context = entryOf(files, 'context', name);
  if (context === undefined) {
    const known = files
      .flatMap(({ content }) => mapsAt(content, 'contexts'))
      .map((entry) => String(entry.name));
    const hint = known.length > 0 ? suggestion(name, known) : 'The kubeconfig has no context at all.';
    throw new Failure(`The kubeconfig has no context ${name}.`, hint);
  }
  const cluster = entryOf(files, 'cluster', context.cluster) ?? {};
  const address = textAt(cluster, 'server') ?? '';
  const server = withoutTrailingSlash(address.includes('://') ? address : `https://${address}`);
  if (!/^https?:/.test(server) || !URL.canParse(server))
    throw kubeconfigFailure(`The context ${name} refers to no cluster with a valid server URL.`);
  const user = context.user ? entryOf(files, 'user', context.user) : {};
  if (user === undefined)
    throw kubeconfigFailure(`The context ${name} refers to a user that is not defined.`);
  return { name, server, cluster, user };
}

/** Adds the variable that kubectl sets for a credential plugin, and the client library does not. */
function withExecInfo({ user, cluster, server }: KubeContext): Data | undefined {
  if (textAt(user, 'exec.command') === undefined) return undefined;
  const exec = mapAt(user, 'exec');
  const clusterInfo = { server, 'certificate-authority-data': cluster['certificate-authority-data'] };
  const spec = { interactive: false, cluster: exec.provideClusterInfo === true ? clusterInfo : undefined };
  const value = canonical({ apiVersion: exec.apiVersion, kind: 'ExecCredential', spec });
  return { ...exec, env: [...listAt(exec, 'env'), { name: 'KUBERNETES_EXEC_INFO', value }] };
}

function libraryConfig(context: KubeContext): string {
  const { name, server, cluster, user } = context;
  const tokenFile = textAt(user, 'tokenFile');
  const token = (tokenFile ? readFileSync(tokenFile, 'utf8') : textAt(user, 'token'))?.trim();
  // `kubectl proxy` serves plain HTTP. The client library refuses an http: server unless this key is set.
  const allowHttp = server.startsWith('http:') && { 'insecure-skip-tls-verify': true };
  return canonical({
    'current-context': name,
    contexts: [{ name, context: { cluster: name, user: name } }],
    clusters: [{ name, cluster: { ...cluster, server, ...allowHttp } }],
    users: [{ name, user: { ...user, token, exec: withExecInfo(context) } }],
  });
}

/** The library's own error is not shown, because it quotes what a plugin printed, which may be a token. */
function credentialFailure({ name, user }: KubeContext, error: unknown): Failure {
  const plugin = textAt(user, 'exec.command');
  const path = textAt(error, 'path');
  if (path !== undefined && path !== plugin)
    return kubeconfigFailure(`The context ${name} needs ${path}, which cannot be read: ${codeOf(error)}.`);
  if (plugin === undefined)
    return kubeconfigFailure(`The credentials of the context ${name} cannot be used.`);
  if (codeOf(error) === 'ENOENT') {
    const hint = textAt(user, 'exec.installHint') ?? 'Install it, or correct the kubeconfig.';
    return new Failure(`The credential plugin ${plugin} is not installed.`, hint);
  }
  return new Failure(
    `The credential plugin ${plugin} gave no credentials for the context ${name}.`,
    "Run it by hand to see why. The plugin's output is not shown here, because it may hold a token.",
  );
}

/** The agent and headers for a context. Runs its credential plugin, if it has one. */
export async function requestOptionsFor(context: KubeContext): Promise<RequestOptions> {
  const { KubeConfig } = await import('@kubernetes/client-node');
  // Without this, NODE_TLS_REJECT_UNAUTHORIZED=0 would turn verification off. Only the kubeconfig may do that.
  const options: RequestOptions = { rejectUnauthorized: true };
  try {
    const config = new KubeConfig();
    config.loadFromString(libraryConfig(context));
    await config.applyToHTTPSOptions(options);
  } catch (error) {
    throw credentialFailure(context, error);
  }
  Object.assign(options.agent ?? {}, { keepAlive: true });
  const groups = textsAt(context.user, 'as-groups');
  const headers = { ...mapAt(options, 'headers'), ...(groups.length > 0 && { 'Impersonate-Group': groups }) };
  return { ...options, headers };
}
