import { App } from 'cdk8s';
import { Cluster as ClusterChart } from '../../charts/cluster';
import type { PlacedObject } from '../../charts/objects/placed';
import { driversOf } from '../../charts/drivers/lookup';
import { patchFindings } from '../../charts/objects/patch-findings';
import { patchedCauses, patchedFields } from '../../charts/objects/patched-props';
import { planCluster, type ClusterPlan } from '../../charts/plan';
import type { ComponentPlan } from '../../charts/plan/components';
import type { RepoProps } from '../../charts/props/settings';
import { formatPath, type Path } from '../../core/data';
import { inputFinding, isFinding, type Finding, type Waiver } from '../../core/finding';
import { Cluster } from '../../core/model/cluster';
import type { ClusterFacts } from '../../core/model/facts';
import {
  isApplication,
  toResource,
  withOwner,
  type ApplicationResource,
  type ComponentNote,
  type Resource,
} from '../../core/model/resource';
import type { ConfiguredCluster } from '../load/config/cluster';
import { located } from '../load/config/findings';
import { locateIn } from '../load/config/layers';
import type { ConfigFinding } from '../../charts/validation/findings';
import { planFindings } from '../../charts/validation/plan';
import { releasesOf } from '../load/manifests/releases';
import { judgeCluster, withoutSuperseded } from '../rules/judge';
import { DIST, fileFindings, filesOf, livesWithArgocd, type GeneratedFile } from './files';
import { sharingWith } from './shared-objects';
import { strictFindings } from './strict-findings';

/** A cluster as its input describes it, with the files of `dist/` that hold it. */
export interface GeneratedCluster {
  readonly cluster: Cluster;
  readonly plan: ClusterPlan;
  /** The layers that the cluster extends. */
  readonly inputs: readonly string[];
  readonly files: readonly GeneratedFile[];
  readonly waivers: readonly Waiver[];
  /** What is wrong with the input, as far as that shows without Helm. */
  readonly findings: readonly Finding[];
  /** What the rules found. `check` runs them again, with the charts rendered. */
  readonly ruleFindings: readonly Finding[];
}

/** The places in a cluster file that can be the cause of `at` in an object. */
function causes({ origin, component }: PlacedObject, at: Path): Path[] {
  const [section, key, ...rest] = at;
  if (section === 'values' && key !== undefined && key === component?.release?.addedKey) {
    return [[...origin, section, ...rest]];
  }
  if (section !== 'parameters' || key === undefined) return [[...origin, ...at]];
  const props = Object.entries(component?.driver.classes?.parameters ?? {});
  const prop = props.find(([, parameter]) => parameter === key)?.[0] ?? key;
  return [
    [...origin, prop],
    [...origin, ...at],
    [...origin.slice(0, 2), prop],
  ];
}

export function noteOn({
  name,
  driver,
  release,
  config: { project, sync, source },
}: ComponentPlan): ComponentNote {
  return {
    name,
    type: driver.type,
    isInstalledElsewhere: driver.isInstalledElsewhere,
    hasOwnProject: project?.existing === undefined,
    hasOwnChart: release?.ownRevision !== undefined,
    stated: { project, sync },
    knownChart: driver.chart?.upstream?.name,
    chartVersion: source?.chartVersion,
    valuesKey: source?.valuesKey,
  };
}

/** The model that `synth` judges. It is built from the files in memory, without rendering charts or following Applications. */
function clusterOfFiles(facts: ClusterFacts, files: readonly GeneratedFile[], isComplete: boolean): Cluster {
  const written = withOwners(files, facts.name);
  const releases = written
    .filter(isApplication)
    .filter(({ component }) => component)
    .flatMap((application) => releasesOf(application, driversOf(facts)));
  return new Cluster({ facts, written, releases, isComplete });
}

/** The root syncs the Applications and projects. Each other folder is synced by the Application whose path refers to it. */
function withOwners(files: readonly GeneratedFile[], cluster: string): Resource[] {
  const applications = files
    .filter(livesWithArgocd)
    .map(({ resource }) => resource)
    .filter(isApplication);
  const declaredRoot = applications.find(({ target }) => target === 'Application/storage-root');
  const root = declaredRoot && { ...withOwner(declaredRoot, undefined), syncsItself: true };
  const owned = new Map<Resource, ApplicationResource | undefined>(
    applications.map((application) => [
      application,
      application === declaredRoot ? root : withOwner(application, root),
    ]),
  );
  const byFolder = new Map(
    [...owned.values()].map((application) => [
      `/${application?.sources[0]?.path}`.split(`/${DIST}/${cluster}/`).at(-1),
      application,
    ]),
  );
  const ownerOf = (file: GeneratedFile): ApplicationResource | undefined =>
    livesWithArgocd(file)
      ? root
      : byFolder.get(file.path.slice(cluster.length + 1, file.path.lastIndexOf('/')));
  return files.map((file) => owned.get(file.resource) ?? withOwner(file.resource, ownerOf(file)));
}

/** A volume or a source is planned without the invalid keys, so it would seem to lack what the user has written. */
function followsFromInvalidKey({ at }: ConfigFinding, earlier: readonly Finding[]): boolean {
  const [, component, key, volume] = at;
  if (key === 'source' || key === 'version') {
    const keys = ['source', 'version'].map((name) => formatPath([...at.slice(0, 2), name]));
    return earlier.some(
      ({ rule, message }) => rule === 'invalid-value' && keys.some((path) => message.startsWith(path)),
    );
  }
  const targets = key === 'volumes' ? [`Application/${component}`, `PersistentVolume/${volume}`] : [];
  return earlier.some(({ severity, target }) => severity === 'error' && targets.includes(target));
}

/** Synthesizes one cluster. A cluster file gets a Cluster in an app of its own, so that a fleet takes linear time. */
export function generateCluster(
  configured: ConfiguredCluster,
  repo: RepoProps,
  previous?: GeneratedCluster,
): GeneratedCluster {
  const { source, layers, config, waivers, dropped } = configured;
  const plan = planCluster(source.name, config, configured.drivers, repo);
  const chart = source.construct ?? new ClusterChart(new App(), source.name);
  const failedPatches: Finding[] = [];
  const { objects, dependencyErrors } = chart.generate({ repo, plan, extras: source.extras });
  const invalidDependencies = dependencyErrors.map(({ dependency, message, hint }) => {
    const location = source.locateCall?.(dependency.stack) ?? locateIn(layers, []);
    const subject = { cluster: source.name, target: dependency.source, locate: () => location };
    return inputFinding('invalid-dependency', subject, { message, hint });
  });
  const share = sharingWith(previous?.cluster.written ?? []);
  const placements = objects.map((placed) => {
    const { object, target, folder, component, patchError } = placed;
    const locate = (at: Path): ReturnType<typeof locateIn> =>
      locateIn(layers, ...patchedCauses(placed, at, causes));
    if (patchError !== undefined) {
      const detail = { message: patchError, hint: 'Compare its path with the file in dist/.' };
      failedPatches.push(inputFinding('entry-failed', { cluster: source.name, target, locate }, detail));
    }
    const resource = toResource(share(target, object), {
      cluster: source.name,
      target,
      stableKey: livesWithArgocd(placed) ? target : undefined,
      isListedAlone: true,
      hasDerivedRights: /^AppProject\/storage-(root|classes|namespaces|volumes)$/.test(target),
      component: component && noteOn(component),
      locate,
      patchedValues:
        placed.fieldOrigins &&
        ((at: Path) =>
          patchedFields(placed, at).map((field) => ({ ...field, locate: () => locateIn(layers, field.at) }))),
    });
    return { folder, resource };
  });
  const files = filesOf(source.name, placements, source.file);
  const cluster = clusterOfFiles(plan.facts, files, dropped.length === 0);
  const ruleFindings = judgeCluster(cluster, 'synth').filter(isFinding);
  const mistakes = planFindings(plan, dropped).filter(
    (mistake) => !followsFromInvalidKey(mistake, configured.findings),
  );
  const findings = withoutSuperseded([
    ...configured.findings,
    ...failedPatches,
    ...invalidDependencies,
    ...located(source.name, layers, [...patchFindings(plan, objects), ...mistakes]),
    ...fileFindings(files),
    ...strictFindings(files, cluster),
    ...ruleFindings,
  ]);
  return { cluster, plan, inputs: configured.inputs, files, waivers, findings, ruleFindings };
}
