import { readFileSync, rmSync, statSync } from 'node:fs';
import { join, posix } from 'node:path';
import {
  cached,
  canonical,
  compareText,
  mapAt,
  textAt,
  unlessEmpty,
  withValue,
  type Data,
} from '../../../core/data';
import { InputError, UncheckedError } from '../../../core/errors';
import { hideSecrets } from '../../../core/hiding';
import type { KubeObject } from '../../../core/kubernetes/object';
import { inMebibytes, LIMITS } from '../../../core/limits';
import { toYaml } from '../../../core/yaml-text';
import { Cache, sha256 } from '../helm/cache';
import type { ChartStore } from '../helm/chart-store';
import { stableObjects, type StableObject, type Variant } from '../helm/random-output';
import type { Toolbox } from '../helm/toolbox';
import { resourcesIn } from '../manifests/documents';
import { scratchFolder } from '../tree/cleanup';
import { writeTree } from '../tree/files';
import type { Snapshot } from '../tree/snapshot';
import { toData } from '../yaml/nodes';
import { parseMap } from '../yaml/parse';
import { copyChart } from './chart-copy';
import { KUSTOMIZATION_NAMES, Remotes } from './finder';
import type { InflatedChart } from './helm-charts';
import type { KustomizeJob } from './options';
import { absolute, type Place } from './places';
import { Plan } from './plan';
import { findProgram, runBuild, type KustomizeCli } from './program';

export type { InflatedChart, KustomizeJob };

export interface Survey {
  /** The files and folders that the build can read, including those that it names and that do not exist. */
  readonly inputs: readonly string[];
  readonly charts: readonly InflatedChart[];
  readonly hasRemotes: boolean;
}

export interface BuiltObject extends StableObject {
  /** The file of the snapshot that it came from. */
  readonly file?: string;
  /** The index in the survey's charts. */
  readonly chart?: number;
}

const ORIGIN = ['metadata', 'annotations', 'config.kubernetes.io/origin'];
const MAX_REMOTE_DEPTH = 8;

export function hasKustomization(snapshot: Snapshot, folder: string): boolean {
  return KUSTOMIZATION_NAMES.some((name) => snapshot.has(posix.join(folder, name)));
}

/** Finds what a build would read. It runs nothing, and never throws. */
export function surveyKustomization(job: KustomizeJob): Survey {
  const { finder, charts } = new Plan(job);
  return {
    inputs: [...finder.inputs].sort(compareText),
    charts: charts.map(({ inflated }) => inflated),
    hasRemotes: finder.wanted.size > 0,
  };
}

const asText = (content: Data | string): string => (typeof content === 'string' ? content : toYaml(content));

function contentOf(place: Place): Buffer {
  const stats = statSync(absolute(place));
  if (stats.isFile() && stats.size <= LIMITS.manifestBytes) return readFileSync(absolute(place));
  throw new UncheckedError(
    `${place.path} is not a regular file of at most ${inMebibytes(LIMITS.manifestBytes)}.`,
  );
}

/** Kustomize says in an annotation which file or generator made each object. */
function withOrigin(built: StableObject, plan: Plan, snapshot: Snapshot): BuiltObject {
  const annotation = textAt(built.object, ORIGIN);
  if (annotation === undefined) return built;
  const origin = toData(parseMap(annotation));
  const path = posix.join(plan.root, textAt(origin, 'path') ?? textAt(origin, 'configuredIn') ?? '');
  const chart = plan.charts[Number(/^charts\/(\d+)\//.exec(path)?.[1])];
  const place = chart?.namedIn ?? plan.copies.get(path);
  const annotations = unlessEmpty(mapAt(withValue(built.object, ORIGIN, undefined), 'metadata.annotations'));
  const object = plan.keepsOrigins
    ? built.object
    : withValue(built.object, 'metadata.annotations', annotations);
  if (place?.snapshot !== snapshot) return { ...built, object };
  const surveyed = plan.charts.filter(({ namedIn }) => namedIn.snapshot === snapshot);
  return { ...built, object, file: place.path, chart: chart && surveyed.indexOf(chart) };
}

/** Builds kustomizations as Argo CD would, with Helm enabled and files allowed anywhere in their repository. */
export class Kustomizer {
  private readonly cache: Cache<string>;
  private readonly remotes: Remotes;
  private readonly builds = new Map<string, Promise<KubeObject[]>>();
  private program?: Promise<KustomizeCli>;

  public constructor(
    private readonly tools: Toolbox,
    private readonly store: ChartStore,
  ) {
    this.cache = new Cache(join(tools.cacheDir, 'builds'));
    this.remotes = new Remotes(tools);
  }

  /** Throws an InputError where Argo CD would fail too, an UncheckedError where only Stowage does, or a Failure. */
  public async build(job: KustomizeJob): Promise<BuiltObject[]> {
    const plan = await this.plan(job);
    const program = await (this.program ??= findProgram(this.tools));
    const charts = await Promise.all(
      plan.charts.map((chart, index) => copyChart(chart, index, job, this.store)),
    );
    const helm = charts.length > 0 ? await this.tools.helmVersion() : '';
    const files = [
      ...Array.from(plan.copies, ([path, place]) => [path, contentOf(place)] as const),
      ...Array.from(plan.generated, ([path, content]) => [path, asText(content)] as const),
    ];
    const digests = files.map(([path, content]) => [path, sha256(content)]);
    const digest = sha256(
      canonical([program.version, helm, plan.root, digests, charts.map(({ key }) => key)]),
    );

    const hide = (text: string): string =>
      charts.reduce(
        (rest, chartCopy) => chartCopy.hide(rest),
        hideSecrets(text, [...plan.generated.values()]),
      );
    const run = async (variant?: Variant): Promise<string> => {
      const top = scratchFolder();
      writeTree(top, [...files, ...charts.flatMap((chart) => chart.files(variant))]);
      const output = await runBuild(this.tools, program, top, plan.root, hide);
      rmSync(top, { recursive: true, force: true });
      this.tools.options.onProgress?.(`Building ${job.folder}`);
      return output;
    };
    // A chart may refuse a constant, as one that checks a password's strength does. It is then built with real
    // randomness.
    const inVariant = (variant: Variant): Promise<KubeObject[]> =>
      this.once(`${digest} ${variant}`, () =>
        run(variant).catch((error: unknown) => {
          if (error instanceof InputError) return run();
          throw error;
        }),
      );
    const objects = charts.some(({ isRandom }) => isRandom)
      ? stableObjects(...(await Promise.all([inVariant(0), inVariant(1)])))
      : (await this.once(digest, run)).map((object) => ({ object }));
    return objects.map((object) => withOrigin(object, plan, job.snapshot));
  }

  /** Plans the build in rounds. Each round fetches the URLs that the last one found, as a remote base may name more. */
  private async plan(job: KustomizeJob): Promise<Plan> {
    const fetched = new Map<string, Place>();
    for (let round = 0; round <= MAX_REMOTE_DEPTH; round += 1) {
      const plan = new Plan(job, fetched);
      const [error] = plan.errors;
      if (error) throw error;
      if (plan.finder.wanted.size === 0) return plan;
      await Promise.all(
        Array.from(plan.finder.wanted, async ([url, mayBeBase]) =>
          fetched.set(url, await this.remotes.fetch(url, mayBeBase)),
        ),
      );
    }
    throw new UncheckedError(`${job.folder} has remote bases more than ${MAX_REMOTE_DEPTH} deep.`);
  }

  private once(key: string, run: () => Promise<string>): Promise<KubeObject[]> {
    return cached(this.builds, key, async () => {
      const output = await this.cache.remember(key, run);
      return resourcesIn(output, '', { allowDuplicateKeys: true }).map(({ object }) => object);
    });
  }
}
