import { posix } from 'node:path';
import {
  CHART_NAME,
  CONFIG_NAME,
  installationOfChart,
  installationOfObject,
  isArgocdImage,
  PARAMETERS_NAME,
  shippedConfig,
  versionInTag,
  type Installation,
} from '../../../core/argocd/installation';
import { mapAt, mapsAt, textAt, textsAt, type Data } from '../../../core/data';
import { unlessThrows } from '../../../core/errors';
import { isKubeObject, type KubeObject } from '../../../core/kubernetes/object';
import { parseImage } from '../../../core/kubernetes/image';
import { LIMITS } from '../../../core/limits';
import { Finder, mayBeRepository } from '../kustomize/finder';
import { planChart } from '../kustomize/helm-charts';
import { isFolder, readDocuments, type Written } from '../kustomize/places';
import type { Place, Snapshot } from '../tree/snapshot';
import { follow, toData } from '../yaml/nodes';
import { patched } from './settings-patches';

/*
 * Kustomize cannot build an installation whose remote base is out of reach, and a build is too slow for a mere look at the
 * settings. So this follows a kustomization only as far as it concerns Argo CD's ConfigMaps, its ArgoCD resource and its image.
 */

/** The objects that tell of Argo CD, and the version and namespace where those do not show them. */
export interface InstalledObjects {
  readonly objects: readonly KubeObject[];
  readonly version?: string;
  readonly namespace?: string;
}

const NOTHING: InstalledObjects = { objects: [] };
const UPSTREAM = /[/:]argoproj\/argo-cd\b.*\bmanifests\/(?!crds)/;

const configMap = (name: string, data: unknown): KubeObject => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name },
  data,
});

function asObjects({ config, parameters, version, namespace }: Installation): InstalledObjects {
  const objects = [
    config && configMap(CONFIG_NAME, config),
    parameters && configMap(PARAMETERS_NAME, parameters),
  ];
  return { objects: objects.filter((object) => object !== undefined), version, namespace };
}

/** The manifests that Argo CD publishes, if this is their URL. */
export function upstreamManifests(url: string): InstalledObjects | undefined {
  if (url.length > 500 || !UPSTREAM.test(url)) return undefined;
  const version = url.split(/[/=&]/).map(versionInTag).find(Boolean);
  return asObjects({ version, config: shippedConfig(version), parameters: {} });
}

const joined = (first: InstalledObjects, second: InstalledObjects): InstalledObjects => ({
  objects: [...first.objects, ...second.objects],
  version: second.version ?? first.version,
  namespace: second.namespace ?? first.namespace,
});

export class KustomizationReader {
  /** The files that the settings have been read from so far. */
  public readonly usedFiles = new Set<string>();
  private readonly finder: Finder;
  private visits = 0;

  /** `mayTell` says whether a manifest is worth parsing. */
  public constructor(
    private readonly snapshot: Snapshot,
    private readonly mayTell: (path: string) => boolean,
  ) {
    this.finder = new Finder(snapshot, new Map());
  }

  /** `options` are the `kustomize` options of the Application. A kustomization that cannot be read tells nothing. */
  public installationsOf(folder: string, options: Data, start = NOTHING): Installation[] {
    const place = { snapshot: this.snapshot, path: folder };
    const read = (): InstalledObjects =>
      this.edited(start === NOTHING ? this.read(place, NOTHING, 0) : start, options, place, 0);
    const { objects, version, namespace } = unlessThrows(read) ?? NOTHING;
    return objects
      .flatMap((object) => installationOfObject(object) ?? [])
      .map((found) => ({
        ...found,
        version: version ?? found.version,
        namespace: namespace ?? found.namespace,
      }));
  }

  private used(file: Place): Place {
    this.usedFiles.add(file.path);
    return file;
  }

  /** A component works on the objects so far, which are `inherited`. */
  private read(folder: Place, inherited: InstalledObjects, depth: number): InstalledObjects {
    if (depth > LIMITS.nesting || (this.visits += 1) > 1000) throw new RangeError('It has too many bases.');
    const [written] = readDocuments(this.used(this.finder.kustomization(folder)));
    if (!written) return inherited;
    const data = mapAt(toData(written.node), []);
    const parts = [
      ...['resources', 'bases']
        .flatMap((key) => textsAt(data, key))
        .map((name) => this.resource(name, folder, depth)),
      ...this.charts(written, data, folder),
    ];
    const generated = mapsAt(data, 'configMapGenerator').reduce(
      (state, generator) => this.generated(state, generator, folder),
      parts.reduce(joined, inherited),
    );
    return this.edited(generated, data, folder, depth);
  }

  private resource(name: string, folder: Place, depth: number): InstalledObjects {
    if (mayBeRepository(name)) return upstreamManifests(name) ?? NOTHING;
    // A missing file stops the sync, and the settings stay as they were.
    const place = this.finder.lookUp(folder, name);
    if (!place) return NOTHING;
    if (isFolder(place)) return this.read(place, NOTHING, depth + 1);
    const documents = this.mayTell(place.path)
      ? readDocuments(this.used(place)).map(({ node }) => toData(node))
      : [];
    return { objects: documents.filter(isKubeObject).filter(installationOfObject) };
  }

  private charts(written: Written, data: Data, place: Place): InstalledObjects[] {
    return mapsAt(data, 'helmCharts').flatMap((listed, index) => {
      if (listed.name !== CHART_NAME) return [];
      for (const file of [
        textAt(listed, 'valuesFile') ?? [],
        textsAt(listed, 'additionalValuesFiles'),
      ].flat())
        this.usedFiles.add(posix.join(place.path, file));
      const entry = { ...written, node: follow(written.node, ['helmCharts', index]).node };
      const chartHome = textAt(data, 'helmGlobals.chartHome');
      const context = { place, finder: this.finder, chartHome, namespace: '', copy: '', wayToCopy: '' };
      const chart = planChart(entry, context);
      return asObjects(installationOfChart(chart.values, chart));
    });
  }

  private generated(state: InstalledObjects, generator: Data, folder: Place): InstalledObjects {
    const { name, behavior } = generator;
    if (name !== CONFIG_NAME && name !== PARAMETERS_NAME) return state;
    const contentOf = (file: string): string =>
      this.snapshot.read(this.used(this.finder.local(folder, file)).path);
    const lines = [
      ...textsAt(generator, 'envs').flatMap((file) => contentOf(file).split(/\r?\n/)),
      ...textsAt(generator, 'literals'),
    ];
    const entries = [
      ...lines.map(splitAtEquals).map(([key, value]) => [key, value.replace(/^(["'])(.*)\1$/s, '$2')]),
      ...textsAt(generator, 'files')
        .map((file) => splitAtEquals(file.includes('=') ? file : `${posix.basename(file)}=${file}`))
        .map(([key, file]) => [key, contentOf(file)]),
    ];
    const isSame = ({ metadata }: KubeObject): boolean => metadata.name === name;
    const old = state.objects.find(isSame);
    if (behavior === 'merge' && !old) return state;
    const data = { ...(behavior === 'merge' && mapAt(old, 'data')), ...Object.fromEntries(entries) } as Data;
    return {
      ...state,
      objects: [...state.objects.filter((object) => !isSame(object)), configMap(name, data)],
    };
  }

  /** Applies components, patches, images and the namespace, in Kustomize's order. */
  private edited(start: InstalledObjects, data: Data, folder: Place, depth: number): InstalledObjects {
    const state = textsAt(data, 'components')
      .filter((name) => !mayBeRepository(name))
      .reduce((sofar, name) => this.read(this.finder.local(folder, name), sofar, depth + 1), start);
    if (state.objects.length === 0) return state;
    const patches: Data[] = [
      ...textsAt(data, 'patchesStrategicMerge').map((text) =>
        text.includes('\n') ? { patch: text } : { path: text },
      ),
      ...mapsAt(data, 'patches'),
      ...mapsAt(data, 'patchesJson6902'),
    ];
    let { objects } = state;
    for (const entry of patches) {
      const [path, target] = [textAt(entry, 'path'), entry.target ? mapAt(entry, 'target') : undefined];
      const documents = path
        ? readDocuments(this.used(this.finder.local(folder, path)))
        : readDocuments(folder, textAt(entry, 'patch') ?? '');
      for (const patch of documents.map(({ node }) => toData(node)))
        objects = objects.flatMap((object) => patched(object, patch, target) ?? []);
    }
    const tag = imageTagIn(data);
    return {
      objects,
      version: tag === undefined ? state.version : versionInTag(tag),
      namespace: textAt(data, 'namespace') || state.namespace,
    };
  }
}

function splitAtEquals(text: string): [key: string, value: string] {
  const [key = '', ...rest] = text.split('=');
  return [key.trim(), rest.join('=')];
}

/** A kustomization lists its images as maps, and an Application as `[name=]image:tag`. */
function imageTagIn(data: Data): string | undefined {
  const entry = mapsAt(data, 'images').find((image) => isArgocdImage(textAt(image, 'name') ?? ''));
  const text = textsAt(data, 'images').find((image) => isArgocdImage(splitAtEquals(image)[0]));
  return text === undefined ? textAt(entry, 'newTag') : parseImage(text.replace(/^.*=/, '')).tag;
}
