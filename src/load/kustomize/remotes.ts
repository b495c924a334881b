import { cached } from '../../../core/data';
import { UncheckedError } from '../../../core/errors';
import { withoutUrlCredentials } from '../../../core/secrets';
import type { Toolbox } from '../helm/toolbox';
import { writeTree } from '../tree/files';
import { scratchFolder } from '../tree/cleanup';
import { Snapshot } from '../tree/snapshot';
import { lookUp, type Place } from './places';
import { FetchFailure, fetchFile } from '../helm/download';
import { fetchRepository } from '../helm/git-download';

export const isHttp = (name: string): boolean => /^https?:/i.test(name);

export function mayBeRepository(name: string): boolean {
  return /^(git::|[a-z]+:\/\/|github\.com[/:]|[a-z][a-z\d-]*@[\w.-]+[/:])/i.test(name);
}

/**
 * How Kustomize finds where a repository's URL ends and the path in it begins, in its order. The fallback is two
 * segments.
 */
const REPOSITORY_ENDS = [/^.*?_git\/[^/]*/, /^.*?(?=\/\/)/, /^.*?\.git/, /^[^/]*\/[^/]*/];

export function parseRemoteBase(name: string): { repo: string; path: string; ref: string } {
  const [address = '', ...query] = name.replace(/^git::/i, '').split('?');
  const full = address.replace(/^github\.com[/:]/i, 'https://github.com/');
  const [, host = '', rest = ''] = /^(\w+:\/\/[^/]*\/|[^/:]*[/:])(.*)$/.exec(full) ?? [];
  const [repo = rest] = REPOSITORY_ENDS.map((end) => end.exec(rest)).find(Boolean) ?? [];
  const parameters = new URLSearchParams(query.join('?'));
  return {
    repo: host + repo,
    path: rest.slice(repo.length).replace(/^\/+/, ''),
    ref: parameters.get('ref') || parameters.get('version') || 'HEAD',
  };
}

/** Fetches what kustomizations name by URL, so that Kustomize itself need not. */
export class Remotes {
  private readonly files = new Map<string, Promise<Place>>();
  private readonly snapshots = new Map<string, Snapshot>();

  public constructor(private readonly tools: Toolbox) {}

  public async fetch(name: string, mayBeBase: boolean): Promise<Place> {
    if (isHttp(name) && (!mayBeBase || /\.(ya?ml|json)(\?|$)/i.test(name))) return this.file(name);
    try {
      return await this.base(name);
    } catch (error) {
      // Nothing in such a URL says whether it is a file's or a repository's.
      const mayBeFile = isHttp(name) && !/\.git\b|[^:]\/\/|[?&]ref=/.test(name);
      if (!mayBeFile || !(error instanceof FetchFailure)) throw error;
      const file = await this.file(name).catch(() => undefined);
      if (file && !file.snapshot.read(file.path, Infinity).trimStart().startsWith('<')) return file;
      throw error;
    }
  }

  private async base(name: string): Promise<Place> {
    const { repo, path, ref } = parseRemoteBase(name);
    const top = await fetchRepository(this.tools, repo, ref);
    const snapshot = cached(this.snapshots, top, () => new Snapshot(top));
    const place = lookUp({ snapshot, path: '.' }, path, () => undefined);
    if (place) return place;
    throw new UncheckedError(`The remote base ${withoutUrlCredentials(repo)} has no ${path} at ${ref}.`);
  }

  private file(url: string): Promise<Place> {
    return cached(this.files, url, async () => {
      const [top, path] = [scratchFolder(), /\/(\w[\w.-]{0,99})(?:\?|$)/.exec(url)?.[1] ?? 'download'];
      writeTree(top, [[path, await fetchFile(this.tools, url)]]);
      return { snapshot: new Snapshot(top), path };
    });
  }
}
