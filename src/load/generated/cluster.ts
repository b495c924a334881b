import { App } from 'cdk8s';
import { ClusterChart } from '../../../charts/cluster-chart';
import type { PlacedObject } from '../../../charts/cluster-chart';
import { mapAt, textAt } from '../../../core/data';
import type { Path } from '../../../core/data';
import { driverOfChart } from '../../../charts/drivers';
import type { ClusterPlan } from '../../../charts/plan';
import type { RepoProps } from '../../../charts/props/settings';
import type { LoadedCluster } from '../config/cluster';
import { locateIn } from '../config/layers';
import { chartNameOf } from '../../../core/cluster';
import type { Cluster, Resource, Release } from '../../../core/cluster';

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

function releaseOf(application: Resource): Release[] {
  const { component, object } = application;
  if (object.kind !== 'Application' || component?.release === undefined) return [];
  const { address, namespace, values, installation } = component.release;
  const chartName = chartNameOf(address);
  const valuesKey = component.config.source?.valuesKey;
  return [
    {
      cluster: application.cluster,
      target: application.target,
      locate: (at) => application.locate(at),
      application,
      source: mapAt(object, 'spec.source'),
      address,
      revision: textAt(object, 'spec.source.targetRevision') ?? '',
      chartName,
      releaseName: installation.releaseName,
      namespace,
      values,
      chartValueFiles: [],
      integerParameters: [],
      // A known chart keeps its pitfalls when it is installed as a `helm` component.
      driver: component.driver.chart?.upstream ? component.driver : driverOfChart(valuesKey ?? chartName),
      valuesKey,
      installation,
    },
  ];
}

/** Runs the cdk8s charts for one cluster. */
export function generateCluster(loaded: LoadedCluster, plan: ClusterPlan, repo: RepoProps): Cluster {
  const { source, layers } = loaded;
  const chart = new ClusterChart(new App(), 'cluster', { repo, plan, extras: source.extras });
  const resources = chart.placedObjects().map((placed): Resource => ({
    ...placed,
    cluster: source.name,
    locate: (at) => locateIn(layers, ...causes(placed, at)),
  }));
  return { facts: plan.facts, resources, releases: resources.flatMap(releaseOf), isComplete: true };
}
