import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { mapAt, textAt } from '../../../core/data';
import { unlessThrows } from '../../../core/errors';
import { run } from '../tree/process';

export type Credentials =
  | { readonly user: string; readonly password: string; readonly refreshToken?: undefined }
  | { readonly refreshToken: string };

const DOCKER_HUB = 'https://index.docker.io/v1/';

/** The files that `helm registry login` and `docker login` write, in the order in which Helm reads them. */
function credentialFiles(env = process.env): string[] {
  const onMac = process.platform === 'darwin' ? 'Library/Preferences' : '.config';
  const onWindows = process.platform === 'win32' ? env.APPDATA : undefined;
  const settings = env.XDG_CONFIG_HOME || onWindows || join(homedir(), onMac);
  return [
    env.HELM_REGISTRY_CONFIG || join(env.HELM_CONFIG_HOME || join(settings, 'helm'), 'registry/config.json'),
    join(env.DOCKER_CONFIG || join(homedir(), '.docker'), 'config.json'),
  ];
}

export const parseJson = (text: Buffer): unknown => unlessThrows((): unknown => JSON.parse(text.toString()));

/** An entry may be written as a URL. Docker Hub has three names. */
function hostOf(address: string): string {
  const [host = ''] = address.replace(/^\w+:\/\//, '').split('/');
  return host.replace(/^(index|registry-1)\.(?=docker\.io$)/, '');
}

/** Asks a program such as `docker-credential-osxkeychain`. Its output is never shown. */
async function askHelper(helper: string, host: string, timeoutMs: number): Promise<Credentials | undefined> {
  const input = host === 'docker.io' ? DOCKER_HUB : host;
  const asked = run(`docker-credential-${helper}`, ['get'], { input, timeoutMs });
  const answer = await asked.then(
    ({ ok, stdout }) => (ok ? parseJson(stdout) : undefined),
    () => undefined,
  );
  const [user = '', secret] = [textAt(answer, 'Username'), textAt(answer, 'Secret')];
  if (!secret) return undefined;
  return user === '<token>' ? { refreshToken: secret } : { user, password: secret };
}

function writtenCredentials(entry: unknown): Credentials | undefined {
  const refreshToken = textAt(entry, 'identitytoken');
  if (refreshToken) return { refreshToken };
  const [name, ...rest] = Buffer.from(textAt(entry, 'auth') ?? '', 'base64')
    .toString()
    .split(':');
  const user = name || textAt(entry, 'username');
  return user ? { user, password: rest.join(':') || (textAt(entry, 'password') ?? '') } : undefined;
}

/** What the user has stored for exactly this host and port. */
export async function credentialsFor(registry: string, timeoutMs: number): Promise<Credentials | undefined> {
  const host = hostOf(registry);
  for (const file of credentialFiles()) {
    const config = unlessThrows(() => parseJson(readFileSync(file)));
    const entryIn = (section: string): unknown =>
      Object.entries(mapAt(config, section)).find(([address]) => hostOf(address) === host)?.[1];
    const helper = entryIn('credHelpers') ?? textAt(config, 'credsStore');
    const fromHelper = typeof helper === 'string' ? await askHelper(helper, host, timeoutMs) : undefined;
    const credentials = fromHelper ?? writtenCredentials(entryIn('auths'));
    if (credentials) return credentials;
  }
  return undefined;
}
