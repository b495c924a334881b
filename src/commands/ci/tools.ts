import { existsSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { getOwn } from '../../../core/data';
import { Failure, messageOf } from '../../../core/errors';
import { sha256 } from '../../load/helm/cache';
import { httpRequest } from '../../load/helm/http';
import { Toolbox } from '../../load/helm/toolbox';
import { scratchFolder } from '../../load/tree/cleanup';

const MAX_BYTES = 100 * 1024 ** 2;
const TIMEOUT_MS = 300_000;

export interface ToolRelease {
  readonly name: string;
  /** Programs that do as well. */
  readonly alternatives: readonly string[];
  /** The SHA-256 of the archive for Linux, by the processor's name in Go. */
  readonly digests: Readonly<Record<string, string>>;
  readonly url: (processor: string) => string;
  /** Where the program is in the archive. */
  readonly folder: (processor: string) => string;
}

const RELEASES: readonly ToolRelease[] = [
  {
    name: 'helm',
    alternatives: [],
    digests: {
      amd64: '97dbeb971be4ac4b27e3839976d9564c0fb35c6f3b1da89dd1e292d236af4096',
      arm64: '1f8de130dfbd04de64978e7b852a7a547be1404956a366608276d2520b678670',
    },
    url: (processor) => `https://get.helm.sh/helm-v4.2.0-linux-${processor}.tar.gz`,
    folder: (processor) => `linux-${processor}`,
  },
  {
    name: 'kustomize',
    alternatives: ['kubectl'],
    digests: {
      amd64: '029a7f0f4e1932c52a0476cf02a0fd855c0bb85694b82c338fc648dcb53a819d',
      arm64: '0953ea3e476f66d6ddfcd911d750f5167b9365aa9491b2326398e289fef2c142',
    },
    url: (processor) =>
      `https://github.com/kubernetes-sigs/kustomize/releases/download/kustomize/v5.8.1/kustomize_v5.8.1_linux_${processor}.tar.gz`,
    folder: () => '.',
  },
];

/** Returns the folder that holds the program. */
async function install(release: ToolRelease): Promise<string> {
  const hint = `Install ${release.name} in an earlier step of the job, or in its image.`;
  const processor = process.arch === 'x64' ? 'amd64' : process.arch;
  const digest = process.platform === 'linux' ? getOwn(release.digests, processor) : undefined;
  if (digest === undefined) throw new Failure(`${release.name} is not on PATH.`, hint);
  const url = new URL(release.url(processor));
  const refuse = (cause: string): never => {
    throw new Failure(`${release.name} could not be installed from ${url.href}. ${cause}`, hint);
  };
  const { status, body } = await httpRequest(new Toolbox({ timeout: TIMEOUT_MS }), {
    url,
    maxBytes: MAX_BYTES,
  }).catch((error: unknown) => refuse(messageOf(error)));
  if (status !== 200) refuse(`The server answers ${status}.`);
  if (sha256(body) !== digest) refuse('The archive has another checksum than the release.');
  const folder = scratchFolder();
  const file = join(folder, 'release.tar.gz');
  writeFileSync(file, body);
  await (await import('tar')).extract({ file, cwd: folder });
  return join(folder, release.folder(processor));
}

/** Downloads the programs that `path` lacks, for as long as this process runs. Returns a PATH that has them all. */
export async function pathWithTools(path = '', releases = RELEASES): Promise<string> {
  const folders = path.split(delimiter);
  const isOnPath = (program: string): boolean => folders.some((folder) => existsSync(join(folder, program)));
  const missing = releases.filter(({ name, alternatives }) => ![name, ...alternatives].some(isOnPath));
  return [...(await Promise.all(missing.map(install))), ...folders].join(delimiter);
}
