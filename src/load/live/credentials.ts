import { readFileSync } from 'node:fs';
import type { RequestOptions } from 'node:https';
import { canonical, listAt, mapAt, textAt, textsAt, type Data } from '../../../core/data';
import { codeOf, Failure } from '../../../core/errors';
import type { KubeContext } from './kubeconfig';

/** What kubectl tells a credential plugin, and the client library does not. */
function withExecInfo({ user, cluster, server }: KubeContext): Data | undefined {
  if (textAt(user, 'exec.command') === undefined) return undefined;
  const exec = mapAt(user, 'exec');
  const about = { server, 'certificate-authority-data': cluster['certificate-authority-data'] };
  const spec = { interactive: false, cluster: exec.provideClusterInfo === true ? about : undefined };
  const value = canonical({ apiVersion: exec.apiVersion, kind: 'ExecCredential', spec });
  return { ...exec, env: [...listAt(exec, 'env'), { name: 'KUBERNETES_EXEC_INFO', value }] };
}

function libraryConfig(context: KubeContext): string {
  const { name, server, cluster, user } = context;
  const tokenFile = textAt(user, 'tokenFile');
  const token = (tokenFile ? readFileSync(tokenFile, 'utf8') : textAt(user, 'token'))?.trim();
  // The library takes plain HTTP, as `kubectl proxy` serves it, only together with this switch.
  const plain = server.startsWith('http:') && { 'insecure-skip-tls-verify': true };
  return canonical({
    'current-context': name,
    contexts: [{ name, context: { cluster: name, user: name } }],
    clusters: [{ name, cluster: { ...cluster, server, ...plain } }],
    users: [{ name, user: { ...user, token, exec: withExecInfo(context) } }],
  });
}

/** The library's errors quote what a plugin printed, which may be a token. */
function credentialFailure({ name, user }: KubeContext, error: unknown): Failure {
  const [plugin, path] = [textAt(user, 'exec.command'), textAt(error, 'path')];
  if (path !== undefined && path !== plugin) {
    const message = `The context ${name} needs ${path}, which cannot be read: ${codeOf(error)}.`;
    return new Failure(message, 'Correct the kubeconfig.');
  }
  if (plugin === undefined)
    return new Failure(`The credentials of the context ${name} cannot be used.`, 'Correct the kubeconfig.');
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
  // Said aloud, so that only the kubeconfig can turn verification off, and no environment variable.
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
