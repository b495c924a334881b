import { posix } from 'node:path';
import { InputError, UncheckedError } from '../../../core/errors';
import { withoutUrlCredentials } from '../../../core/secrets';
import { FetchFailure } from '../helm/fetch-failure';
import { fetchFile } from '../helm/file-download';
import { fetchRepository } from '../helm/git-download';
import type { Toolbox } from '../helm/toolbox';
import { scratchFolder } from '../tree/cleanup';
import { Snapshot, type Place } from '../tree/snapshot';
import { isFolder, linkTargets, lookUp } from './places';

export const KUSTOMIZATION_NAMES = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];

/** Finds the files that kustomizations refer to, and records every path that it looks for. */
export class Finder {
  /** The paths that it has looked for in the files of the source. */
  public readonly inputs = new Set<string>();
  /** For a source at a tag or a commit: the paths under review that its remote bases lead to. */
  public readonly remoteInputs = new Set<string>();
  /** URLs that are yet to be fetched, each with whether it may be a base. */
  public readonly pendingUrls = new Map<string, boolean>();

  public constructor(
    private readonly snapshot: Snapshot,
    private readonly fetched: ReadonlyMap<string, Place>,
    private readonly reviewedFiles?: (url: string, ref: string) => Snapshot | undefined,
  ) {}

  public note(from: Place, name: string): void {
    this.record(from.snapshot, posix.join(from.path, name));
  }

  private record(snapshot: Snapshot, path: string): void {
    if (path.startsWith('../')) return;
    const input = path.endsWith('/') ? path.slice(0, -1) : path;
    if (snapshot === this.snapshot) this.inputs.add(input);
    else if (snapshot.shown) this.remoteInputs.add(input);
  }

  /** Finds a file or a folder. A folder is not recorded as an input: only the files that are read in it are. */
  public lookUp(from: Place, name: string): Place | undefined {
    const place = lookUp(from, name, (path) => this.record(from.snapshot, path));
    if (place && !isFolder(place)) this.record(from.snapshot, place.path);
    return place;
  }

  public local(from: Place, name: string): Place {
    const place = this.lookUp(from, name);
    if (place) return place;
    throw new InputError(
      `${posix.join(from.path, name)}, which the kustomization needs, does not exist.`,
      'Check the path.',
    );
  }

  /** Undefined for a URL that is yet to be fetched. */
  public find(from: Place, name: string, mayBeBase: boolean): Place | undefined {
    const isRepository =
      mayBeBase && mayBeRepository(name) && !from.snapshot.has(posix.join(from.path, name));
    if (isHttp(name) || isRepository) {
      // The server's copy of the branch lacks the change that is being reviewed.
      const { repo, path, ref } = parseRawFile(name) ?? parseRemoteBase(name);
      const snapshot = this.reviewedFiles?.(repo, ref.replace(/^refs\/heads\//, ''));
      const own = snapshot && this.lookUp({ snapshot, path: '.' }, `./${path}`);
      if (own && (mayBeBase || !isFolder(own))) return own;
      if (!this.fetched.has(name)) this.pendingUrls.set(name, mayBeBase);
      return this.fetched.get(name);
    }
    const place = this.local(from, name);
    if (mayBeBase || !isFolder(place)) return place;
    throw new InputError(`${place.path} is a folder, where the kustomization needs a file.`, 'Name a file.');
  }

  public kustomization(folder: Place): Place {
    const present = KUSTOMIZATION_NAMES.flatMap((name) => this.lookUp(folder, name) ?? []);
    const [file, second] = present.filter((place) => !isFolder(place));
    if (file && !second) return file;
    throw new InputError(
      `${folder.path} has ${file ? 'more than one kustomization' : 'no kustomization.yaml'}.`,
      'Give it exactly one.',
    );
  }

  public chart(from: Place, name: string): Place | undefined {
    const place = this.lookUp(from, name);
    if (!place || !isFolder(place)) return undefined;
    for (const path of [place.path, ...linkTargets(place)]) this.note({ ...place, path: '.' }, path);
    return place;
  }
}

const isHttp = (name: string): boolean => /^https?:/i.test(name);

function parseRawFile(url: string): ReturnType<typeof parseRemoteBase> | undefined {
  const [, repo, ref = '', path = ''] =
    /^https:\/\/raw\.githubusercontent\.com\/([^/]+\/[^/]+)\/(?:refs\/heads\/)?([^/]+)\/([^?]+)/.exec(url) ??
    [];
  return repo === undefined ? undefined : { repo: `https://github.com/${repo}`, path, ref };
}

export function mayBeRepository(name: string): boolean {
  return /^(git::|[a-z]+:\/\/|github\.com[/:]|[a-z][a-z\d-]*@[\w.-]+[/:])/i.test(name);
}

/** The patterns by which Kustomize finds the end of the repository in a URL, in order. The last matches two segments. */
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

/** Fetches a URL that a kustomization refers to, so that Kustomize itself does not have to. */
export async function fetchRemote(tools: Toolbox, name: string, mayBeBase: boolean): Promise<Place> {
  if (isHttp(name) && (!mayBeBase || /\.(ya?ml|json)(\?|$)/i.test(name))) return remoteFile(tools, name);
  try {
    return await remoteBase(tools, name);
  } catch (error) {
    // Such a URL does not show whether it points at a file or at a repository.
    const mayBeFile = isHttp(name) && !/\.git\b|[^:]\/\/|[?&]ref=/.test(name);
    if (!mayBeFile || !(error instanceof FetchFailure)) throw error;
    const file = await remoteFile(tools, name).catch(() => undefined);
    // A Git host answers with an HTML page, which is not the file.
    if (file && !file.snapshot.read(file.path, Infinity).trimStart().startsWith('<')) return file;
    throw error;
  }
}

async function remoteBase(tools: Toolbox, name: string): Promise<Place> {
  const { repo, path, ref } = parseRemoteBase(name);
  const top = await fetchRepository(tools, repo, ref);
  const snapshot = tools.once(`snapshot ${top}`, () => new Snapshot(top));
  const place = lookUp({ snapshot, path: '.' }, path, () => undefined);
  if (place) return place;
  throw new UncheckedError(`The remote base ${withoutUrlCredentials(repo)} has no ${path} at ${ref}.`);
}

function remoteFile(tools: Toolbox, url: string): Promise<Place> {
  const path = /\/(\w[\w.-]{0,99})(?:\?|$)/.exec(url)?.[1] ?? 'download';
  return tools.once(`file ${url}`, async () => {
    const top = scratchFolder([[path, await fetchFile(tools, url)]]);
    return { snapshot: new Snapshot(top), path };
  });
}
