import { groupBy } from '../../../core/data';
import { Failure } from '../../../core/errors';
import { isBlobOf, listBlobs, MAX_GIT_BYTES, objectId, tryGit } from '../../load/git';
import { clusterOf, DIST, SYNCED_FILE } from '../../load/generated/files';

/** Reads `dist/` from Git's objects. Neither the checkout nor the index is touched. */
export class BaseDist {
  private readonly paths: ReadonlyMap<string, readonly string[]>;

  private constructor(
    private readonly root: string,
    public readonly commit: string,
    /** The blob of each file that Argo CD syncs, by its path below `dist/`. */
    private readonly blobs: ReadonlyMap<string, string>,
  ) {
    this.paths = groupBy(blobs.keys(), clusterOf);
  }

  public static async open(root: string, ref: string): Promise<BaseDist> {
    const commit = await resolveCommit(root, ref);
    const entries = [...(await listBlobs(root, [commit, '--', `${DIST}/`]))]
      .map(([path, id]) => [path.slice(DIST.length + 1), id] as const)
      .filter(([path]) => SYNCED_FILE.test(path));
    return new BaseDist(root, commit, new Map(entries));
  }

  public get clusters(): string[] {
    return [...this.paths.keys()];
  }

  public pathsOf(cluster: string): readonly string[] {
    return this.paths.get(cluster) ?? [];
  }

  /** Whether the file had this text, told without reading it. */
  public had(path: string, text: string): boolean {
    return isBlobOf(text, this.blobs.get(path) ?? '');
  }

  public async read(paths: readonly string[]): Promise<Map<string, string>> {
    const input = paths.map((path) => `${this.blobs.get(path)}\n`).join('');
    const { stdout } = await tryGit(this.root, ['cat-file', '--batch'], { input, maxBytes: MAX_GIT_BYTES });
    const texts = new Map<string, string>();
    let offset = 0;
    for (const path of paths) {
      const start = stdout.indexOf('\n', offset) + 1;
      const size = Number(/ blob (\d+)\n$/.exec(stdout.toString('latin1', offset, start))?.[1]);
      if (Number.isNaN(size))
        throw new Failure(`This clone lacks ${DIST}/${path} as of the base.`, 'Run: git fetch --refetch');
      texts.set(path, stdout.toString('utf8', start, start + size));
      offset = start + size + 1;
    }
    return texts;
  }
}

async function resolveCommit(root: string, ref: string): Promise<string> {
  const commit = await objectId(root, `${ref}^{commit}`);
  if (commit !== undefined) return commit;
  const shallow = await tryGit(root, ['rev-parse', '--is-shallow-repository']);
  if (!shallow.ok)
    throw new Failure(
      `Git cannot read a repository here: ${shallow.stderr}`,
      'Run `git init` and commit first.',
    );
  if (shallow.stdout.toString().trim() === 'true') {
    throw new Failure(
      `This clone is shallow, and lacks ${ref}.`,
      'Run `git fetch --unshallow`. In GitHub Actions, check out with fetch-depth: 0.',
    );
  }
  throw new Failure(`Git knows no commit ${ref}.`, 'Check the name, or get it with `git fetch`.');
}
