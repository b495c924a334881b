import { rmSync } from 'node:fs';
import { posix } from 'node:path';
import { canonical, mapAt, textAt, unlessEmpty, withValue, type Data } from '../../../core/data';
import { Failure, InputError, LimitError, UncheckedError } from '../../../core/errors';
import { hideSecrets } from '../../../core/hiding';
import type { KubeObject } from '../../../core/kubernetes/object';
import { atLeast } from '../../../core/versions';
import { toYaml } from '../../../core/yaml-text';
import { sha256 } from '../helm/cache';
import type { ChartStore } from '../helm/chart-store';
import { mayRenderRandomly, stableObjects, type StableObject, type Variant } from '../helm/random-output';
import { safeReason } from '../helm/renderer';
import type { Toolbox } from '../helm/toolbox';
import { syncedOutput } from '../manifests/synced-documents';
import { scratchFolder } from '../tree/cleanup';
import { errorOutput, isMachineTrouble } from '../tree/process';
import type { Place, Snapshot } from '../tree/snapshot';
import { assertWithinLimits } from '../yaml/limits';
import { toData } from '../yaml/nodes';
import { parseMap } from '../yaml/parse';
import { fetchRemote, KUSTOMIZATION_NAMES } from './finder';
import { filesOf, loadChart } from './helm-charts';
import type { KustomizeJob } from './options';
import { contentOf, errorInFile, prefetch } from './places';
import { Plan } from './plan';

export interface BuiltObject extends StableObject {
  readonly file?: string;
  /** The index of the chart that rendered it, in the charts that `surveyKustomization` returns. */
  readonly chart?: number;
}

const ORIGIN = ['metadata', 'annotations', 'config.kubernetes.io/origin'];
const BUILD_FLAGS = ['--enable-helm', '--load-restrictor=LoadRestrictionsNone'];
const MAX_REMOTE_DEPTH = 8;

export function hasKustomization(snapshot: Snapshot, folder: string): boolean {
  return KUSTOMIZATION_NAMES.some((name) => snapshot.has(posix.join(folder, name)));
}

const asText = (content: Data | string): string => (typeof content === 'string' ? content : toYaml(content));

/** Kustomize records in an annotation which file or generator produced each object. */
function withOrigin(built: StableObject, plan: Plan, snapshot: Snapshot): BuiltObject {
  const annotation = textAt(built.object, ORIGIN);
  if (annotation === undefined) return built;
  const origin = toData(parseMap(annotation));
  const path = posix.join(plan.root, textAt(origin, 'path') ?? textAt(origin, 'configuredIn') ?? '');
  const chart = plan.charts[Number(/^charts\/(\d+)\//.exec(path)?.[1])];
  const place = chart?.entry ?? plan.copies.get(path);
  const annotations = unlessEmpty(mapAt(withValue(built.object, ORIGIN, undefined), 'metadata.annotations'));
  const object = plan.keepsOrigins
    ? built.object
    : withValue(built.object, 'metadata.annotations', annotations);
  if (place?.snapshot !== snapshot) return { ...built, object };
  const surveyed = plan.charts.filter(({ entry }) => entry.snapshot === snapshot);
  return { ...built, object, file: place.path, chart: chart && surveyed.indexOf(chart) };
}

interface KustomizeCli {
  readonly name: string;
  readonly verb: string;
  readonly version: string;
}

const INSTALL = 'Install Kustomize 5.8 or later, as Argo CD has, and put it on PATH.';
/** Helm refuses its input with exit code 1. Kustomize reports any other end of Helm in the same way. */
const HELM_ENDED = /installed\?\): (signal: [a-z ]+|exit status (?!1\b)\d+)/;
const WRONG_HELM = /requires helm V3/i;

async function findProgram(tools: Toolbox): Promise<KustomizeCli> {
  const ask = (name: string, ...args: string[]): Promise<string> =>
    tools.run(name, args).then(
      ({ stdout }) => stdout.toString(),
      () => '',
    );
  const standalone = /v\d+\.\d+\.\d+/.exec(await ask('kustomize', 'version'))?.[0];
  if (standalone !== undefined && atLeast(standalone, '5'))
    return { name: 'kustomize', verb: 'build', version: standalone };
  const bundled = /Kustomize Version: (\S+)/.exec(await ask('kubectl', 'version', '--client'))?.[1];
  if (bundled !== undefined && atLeast(bundled, '5'))
    return { name: 'kubectl', verb: 'kustomize', version: bundled };
  throw new Failure('A source needs Kustomize 5, and neither kustomize nor kubectl on PATH has it.', INSTALL);
}

/** Where Kustomize begins to quote an object, a patch or a value. */
const QUOTE =
  /(literal sources|env source files|JSON patch from|in object|for value|node contents|(?=map\[|\{")).*/s;
/** The words around the cause that only say what Kustomize was doing, or what else it tried. */
const NOISE = [
  /(Use --debug flag|: unable to run: |': must build at directory).*/gs,
  /accumulation err='accumulating resources from '[^']*': (read [^:]*: is a directory|'[^']*' must resolve to a file)': /g,
  /\b(error|accumulating (resources|components)|accumulateDirectory|recursed accumulation of path '[^']*'): "?/gi,
  /accumulation err='| with config: `.*`| &\{0x[^}]*\}|(?<=cannot unmarshal !!\w{3,5}) `[^`]*`/gs,
];

/** Kustomize's error as one line. It names the innermost base that failed, and uses the paths of the repository. */
function causeIn(stderr: string, top: string): string {
  const error = errorOutput(stderr, /^error: /im);
  const base = [...error.matchAll(/recursed accumulation of path '([^']*)'/g)].at(-1)?.[1];
  const cause = NOISE.reduce((text, noise) => text.replace(noise, ''), error).replace(QUOTE, '$1 …');
  return `${base === undefined ? '' : `in ${base}, `}${cause}`
    .replaceAll(`${top}/`, '')
    .replace(/(\.\.?\/){0,50}(repository-[\d-]+|charts\/\d+)\/|(?<![\w./])\.\//g, '')
    .replace(/\s+/g, ' ')
    .trim();
}

/** The error for a failed build. The caller must have removed any secrets from `cause`. */
function buildError(cause: string): Error {
  if ((isMachineTrouble(cause) || WRONG_HELM.test(cause)) && !cause.includes('execution error'))
    return new Failure(
      `Kustomize could not build on this machine: ${cause}`,
      cause.includes('helm V3') ? INSTALL : 'Check the free space, the memory and the permissions.',
    );
  return new InputError(
    `Kustomize fails: ${cause}`,
    'Run kustomize build on the folder to see all that it says.',
  );
}

/** Builds kustomizations as Argo CD would, with Helm enabled and files allowed anywhere in their repository. */
export class Kustomizer {
  public constructor(
    private readonly tools: Toolbox,
    private readonly store: ChartStore,
  ) {}

  /** Throws an InputError where Argo CD would fail too, an UncheckedError where only Stowage does, or a Failure. */
  public async build(job: KustomizeJob): Promise<BuiltObject[]> {
    const plan = await this.plan(job);
    const program = await this.tools.once('kustomize-program', () => findProgram(this.tools));
    const charts = await Promise.all(plan.charts.map((chart) => loadChart(chart, job, this.store)));
    const helm = charts.length > 0 ? await this.tools.helmVersion() : '';
    prefetch(plan.copies.values());
    const copies = Array.from(plan.copies, ([path, place]) => ({ path, place, content: contentOf(place) }));
    const files = [
      ...copies.map(({ path, content }) => [path, content] as const),
      ...Array.from(plan.generated, ([path, content]) => [path, asText(content)] as const),
    ];
    const digests = files.map(([path, content]) => [path, sha256(content)]);
    const chartKeys = charts.map((chart) => [chart.content.digest, chart.generator, chart.valuesFiles]);
    const digest = sha256(canonical([program.version, helm, plan.root, digests, chartKeys]));

    const run = async (variant?: Variant): Promise<string> => {
      for (const { place, content } of copies) assertWithinLimits(place.path, content);
      const input = [...files, ...charts.flatMap((chart) => filesOf(chart, variant))];
      const top = scratchFolder(input);
      const inputBytes = input.reduce((bytes, [, content]) => bytes + content.length, 0);
      const args = [program.verb, `${top}/${plan.root}`, ...BUILD_FLAGS];
      const { ok, stdout, stderr } = await this.tools.render(program.name, args, {
        name: job.folder,
        inputBytes,
      });
      if (!ok) {
        const [, ending] = HELM_ENDED.exec(stderr) ?? [];
        if (ending !== undefined)
          throw new Failure(
            `Helm was killed or crashed (${ending}) while Kustomize built ${job.folder}.`,
            'Check the free memory, and run again.',
          );
        let cause = hideSecrets(causeIn(stderr, top), [...plan.generated.values()]);
        for (const { content, values } of charts) cause = safeReason(cause, content, values);
        throw buildError(cause.slice(0, 1000));
      }
      rmSync(top, { recursive: true, force: true });
      this.tools.options.onProgress?.(`Building ${job.folder}`);
      return stdout.toString();
    };
    // A chart may refuse a constant, for example as a weak password. It is then built with real random values.
    const inVariant = (variant: Variant): Promise<KubeObject[]> =>
      this.objectsOf(`${digest} ${variant}`, job, () =>
        run(variant).catch((error: unknown) => {
          if (error instanceof InputError) return run();
          throw error;
        }),
      );
    const objects = charts.some(({ content, values }) => mayRenderRandomly(content, values))
      ? stableObjects(...(await Promise.all([inVariant(0), inVariant(1)])))
      : (await this.objectsOf(digest, job, run)).map((object) => ({ object }));
    return objects.map((object) => withOrigin(object, plan, job.snapshot));
  }

  /** Plans in rounds. Each round fetches the URLs that the previous round found, as a remote base may refer to more. */
  private async plan(job: KustomizeJob): Promise<Plan> {
    const fetched = new Map<string, Place>();
    for (let round = 0; round <= MAX_REMOTE_DEPTH; round += 1) {
      const plan = new Plan(job, fetched);
      const [error] = plan.errors;
      if (error) throw error;
      if (plan.finder.pendingUrls.size === 0) return plan;
      await Promise.all(
        Array.from(plan.finder.pendingUrls, async ([url, mayBeBase]) =>
          fetched.set(url, await fetchRemote(this.tools, url, mayBeBase)),
        ),
      );
    }
    throw new UncheckedError(`${job.folder} has remote bases more than ${MAX_REMOTE_DEPTH} deep.`);
  }

  /** The objects of a build. `run` is called only if neither this command nor the cache has them. */
  private objectsOf(
    key: string,
    { folder }: KustomizeJob,
    run: () => Promise<string>,
  ): Promise<KubeObject[]> {
    return this.tools.once(`build ${key}`, async () => {
      const output = await this.tools.cache<string>('builds').remember(key, run);
      try {
        return syncedOutput(output).map(({ object }) => object);
      } catch (error) {
        throw error instanceof LimitError ? errorInFile(`The output of ${folder}`, error) : error;
      }
    });
  }
}
