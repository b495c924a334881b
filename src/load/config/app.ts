import { relative } from 'node:path';
import { ApiObject, Chart } from 'cdk8s';
import type { IConstruct } from 'constructs';
import { Cluster } from '../../../charts/cluster';
import type { Drivers } from '../../../charts/drivers';
import type { Component } from '../../../charts/drivers/component';
import { ComponentObject } from '../../../charts/drivers/component-object';
import { compareText, formatPath, isList, isMap, valueAt, type Path } from '../../../core/data';
import { InputError } from '../../../core/errors';
import type { Location } from '../../../core/finding';
import { LIMITS } from '../../../core/limits';
import { isInside, toPosix } from '../tree/files';
import type { ClusterHandle } from './cluster';
import type { Layer } from './layers';

export interface AppClusters {
  readonly clusters: readonly ClusterHandle[];
  /** The given drivers, and those that the app defines. */
  readonly drivers: Drivers;
}

const STACK_FRAME = /(?:\(|at |^)((?:\/|[A-Z]:\\)[^\n]*?\.[cm]?[jt]s):(\d+):\d+/gm;

/** The innermost frame of a stack that lies in the user's code. */
export function userFrame(stack: string, root: string): Location | undefined {
  for (const [, path = '', line] of stack.matchAll(STACK_FRAME)) {
    const file = toPosix(relative(root, path));
    if (isInside(root, path) && !file.includes('node_modules/')) return { file, line: Number(line) };
  }
  return undefined;
}

function assertPlain(value: unknown, path: Path): void {
  if (path.length > LIMITS.nesting)
    throw new Error(`${formatPath(path.slice(0, 4))} is circular or nested too deeply.`);
  if (isMap(value) || isList(value)) {
    for (const [key, item] of Object.entries(value)) assertPlain(item, [...path, key]);
    return;
  }
  const isScalar =
    typeof value === 'number' ? Number.isFinite(value) : !/object|function|symbol/.test(typeof value);
  const allowed = 'maps, lists, strings, finite numbers and booleans';
  if (!isScalar && value !== null) throw new Error(`${formatPath(path)} is not plain data: use ${allowed}.`);
}

function toHandle(cluster: Cluster, entry: string, root: string): ClusterHandle {
  cluster.assertValid();
  const name = cluster.node.id;
  const [data, extras] = [cluster.declaration(), cluster.extras()];
  assertPlain(data, []);
  const components = new Map<unknown, Component<object>>(
    cluster.components.map((component) => [component.node.id, component]),
  );
  const layer: Layer = {
    find(path) {
      const component = path[0] === 'components' ? components.get(path[1]) : undefined;
      const missing = path.findIndex((_, index) => valueAt(data, path.slice(0, index + 1)) === undefined);
      const location = userFrame((component ?? cluster).createdAt, root) ?? { file: entry };
      return { ...location, depth: missing === -1 ? path.length : missing };
    },
  };
  const locateCall = (stack: string): Location | undefined => userFrame(stack, root);
  const source = { name, file: entry, data, layer, extras, construct: cluster, locateCall };
  return { name, file: entry, read: () => source };
}

/** An object that no cluster holds would be left out of `dist/`, and Argo CD would prune it. */
function assertNoStray(app: IConstruct, clusters: readonly Cluster[]): void {
  const inTree = new Set(clusters.flatMap(({ node }) => node.findAll()));
  const held = new Set(clusters.flatMap(({ constructs }) => constructs));
  const stray = app.node
    .findAll()
    .filter((construct) => ApiObject.isApiObject(construct))
    .find((object) => !(ComponentObject.isComponentObject(object) ? inTree : held).has(object));
  if (!stray) return;
  const hint = ComponentObject.isComponentObject(stray)
    ? 'Make its component a descendant of the Cluster that it is for.'
    : `Pass the chart ${Chart.of(stray).node.path} to cluster.addChart(). Moving the chart into a Cluster would rename its objects.`;
  throw new InputError(`${stray.node.path} belongs to no Cluster.`, hint);
}

/** The clusters of the app that a construct is in. `root` is the folder of `stowage.yaml`. Throws if the app is invalid. */
export function readApp(construct: IConstruct, entry: string, root: string, drivers: Drivers): AppClusters {
  const app = construct.node.root;
  const clusters = app.node
    .findAll()
    .filter((child) => Cluster.isCluster(child))
    .sort((a, b) => compareText(a.node.id, b.node.id));
  assertNoStray(app, clusters);
  const used = clusters.flatMap(({ components }) => components.flatMap(({ driver }) => driver ?? []));
  return { drivers: drivers.with(used), clusters: clusters.map((cluster) => toHandle(cluster, entry, root)) };
}
