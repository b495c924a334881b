import { mkdtempSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { ApiObject } from 'cdk8s';
import { Construct } from 'constructs';
import { Cluster } from '../../../charts/cluster';
import { BUILT_IN_DRIVERS, type Drivers } from '../../../charts/drivers';
import { isDriver } from '../../../charts/drivers/define';
import { compareText, formatPath, isList, isMap, valueAt, type Data, type Path } from '../../../core/data';
import { codeOf, InputError, messageOf } from '../../../core/errors';
import type { Location } from '../../../core/finding';
import { LIMITS } from '../../../core/limits';
import { isInside, toPosix } from '../tree/files';
import type { Tree } from '../tree/tree';
import type { ClusterHandle } from './cluster';
import type { Layer } from './layers';

/** The app's own failure, with the place in the user's code. */
export class EntryError extends InputError {
  public constructor(
    message: string,
    hint: string,
    public readonly location: Location,
  ) {
    super(message, hint, location.line);
  }
}

const STACK_FRAME = /(?:\(|at |^)((?:\/|[A-Z]:\\)[^\n]*?\.[cm]?ts):(\d+):\d+/gm;

/** The innermost frame of a stack that lies in the user's code. */
function userFrame(stack: string, root: string): Location | undefined {
  for (const [, path = '', line] of stack.matchAll(STACK_FRAME)) {
    const file = toPosix(relative(root, path));
    if (isInside(root, path) && !file.includes('node_modules/')) return { file, line: Number(line) };
  }
  return undefined;
}

/** Runs the app so that it cannot disturb the command: its `app.synth()` goes to a scratch folder, its prints to stderr. */
async function run(path: string): Promise<unknown> {
  const tsx = await import('tsx/cjs/api');
  const scratch = mkdtempSync(join(tmpdir(), 'stowage-entry-'));
  const outdir = process.env.CDK8S_OUTDIR;
  const write = process.stdout.write.bind(process.stdout);
  process.env.CDK8S_OUTDIR = scratch;
  process.stdout.write = process.stderr.write.bind(process.stderr);
  process.setSourceMapsEnabled(true);
  const unregister = tsx.register();
  try {
    return createRequire(path)(path) as unknown;
  } finally {
    unregister();
    process.stdout.write = write;
    if (outdir === undefined) delete process.env.CDK8S_OUTDIR;
    else process.env.CDK8S_OUTDIR = outdir;
    rmSync(scratch, { recursive: true, force: true });
  }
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
  const { edited } = cluster;
  const name = cluster.node.id;
  const data = cluster.declaration();
  const extras = cluster.extras();
  assertPlain(data, []);
  const layer: Layer = {
    find(path) {
      const component =
        path[0] === 'components' ? cluster.components.find(({ node }) => node.id === path[1]) : undefined;
      const missing = path.findIndex((_, index) => valueAt(data, path.slice(0, index + 1)) === undefined);
      const location = userFrame((component ?? cluster).createdAt, root) ?? { file: entry };
      return { ...location, depth: missing === -1 ? path.length : missing };
    },
  };
  return { name, file: entry, read: () => ({ name, file: entry, data, layer, extras, edited }) };
}

function clustersOf(exported: readonly unknown[]): Cluster[] {
  const app = exported.find((value) => Construct.isConstruct(value));
  if (app === undefined)
    throw new InputError('The file exports no cdk8s app.', 'End it with: export default app;');
  const constructs = app.node.root.node.findAll();
  const stray = constructs.find(
    (construct) =>
      ApiObject.isApiObject(construct) && !construct.node.scopes.some((scope) => Cluster.isCluster(scope)),
  );
  const hint = 'Make it a descendant of the Cluster that it is for.';
  if (stray) throw new InputError(`${stray.node.path} belongs to no Cluster.`, hint);
  return constructs
    .filter((construct) => Cluster.isCluster(construct))
    .sort((a, b) => compareText(a.node.id, b.node.id));
}

/** The clusters of a TypeScript app, and `drivers` with those that the app defines. Throws an EntryError. */
export function loadEntry(
  entry: string,
  files: Tree,
  drivers: Drivers,
): Promise<{ clusters: ClusterHandle[]; drivers: Drivers }> {
  return withModule(entry, files, (exported, path, root) => {
    const clusters = clustersOf(exported);
    const used = clusters.flatMap(({ components }) => components.flatMap(({ driver }) => driver ?? []));
    return {
      drivers: drivers.with(used),
      clusters: clusters.map((cluster) => toHandle(cluster, toPosix(relative(root, path)), root)),
    };
  });
}

/** The built-in drivers, and the drivers of the modules listed under `drivers` in stowage.yaml. Throws an EntryError. */
export async function loadDrivers(modules: readonly string[] = [], files: Tree): Promise<Drivers> {
  let drivers = BUILT_IN_DRIVERS;
  for (const file of modules) {
    drivers = await withModule(file, files, (exported) => {
      const defined = exported.flat().filter(isDriver);
      if (defined.length === 0)
        throw new InputError('The module exports no driver.', 'Export what defineDriver returns.');
      return drivers.with(defined);
    });
  }
  return drivers;
}

/** Runs a module of the user's, and hands `use` the module itself and each of its exports. */
async function withModule<T>(
  entry: string,
  files: Tree,
  use: (exported: readonly unknown[], path: string, root: string) => T,
): Promise<T> {
  let root = files.root;
  try {
    const path = files.resolve(entry);
    root = dirname(files.resolve('stowage.yaml'));
    const loaded = await run(path);
    return use([loaded, ...Object.values((loaded ?? {}) as Data)], path, root);
  } catch (error) {
    if (error instanceof InputError) throw new EntryError(error.message, error.hint, { file: entry });
    const location = userFrame(error instanceof Error ? (error.stack ?? '') : '', root) ?? { file: entry };
    // Node's message also lists the files that led to a missing module, including Stowage's own files.
    const [message] =
      codeOf(error) === 'MODULE_NOT_FOUND' ? messageOf(error).split('\n') : [messageOf(error)];
    const hint = `Run it by itself for the full trace: npx tsx ${entry}`;
    throw new EntryError(`The app failed: ${message}`, hint, location);
  }
}
