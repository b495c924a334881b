import { existsSync, lstatSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import type { DistributionName } from '../../../charts/distributions';
import { DRIVERS } from '../../../charts/drivers';
import { csiDriverNfs } from '../../../charts/drivers/csi-driver-nfs';
import { clusterProps } from '../../../charts/props/cluster';
import { fill } from '../../../charts/props/fields';
import { mapAt } from '../../../core/data';
import { Failure } from '../../../core/errors';
import { hasUrlCredentials } from '../../../core/secrets';
import { count } from '../../../core/text';
import { name as packageName } from '../../../package.json';
import { listClusterFiles } from '../../load/config/cluster-files';
import { CLUSTER_NAME } from '../../load/config/repository';
import { PLACEHOLDER_URL } from '../../load/config/settings';
import { WorkingTree } from '../../load/files';
import { tryGit } from '../../load/git';
import { printable } from '../../report/style';
import type { Report } from '../report';
import { commonFiles, dependenciesFor, packageFile } from './files';
import { dependencySpec, readJson, specIn } from './installation';
import { repoOf } from './remote';
import { clusterFile, mainFile } from './starter';

export interface InitOptions {
  /** The first cluster's name, or false for none. */
  readonly cluster?: string | false;
  readonly driver?: readonly string[];
  readonly distribution?: DistributionName;
  readonly kubernetes?: string;
  readonly repo?: string;
  readonly revision?: string;
  readonly package?: string;
  readonly typescript?: boolean;
}

function firstCluster(folder: string, options: InitOptions): Record<string, string> {
  const { cluster, driver: types = [], typescript } = options;
  const hasClusters = listClusterFiles(new WorkingTree(folder)).length > 0;
  if (cluster === false || (cluster === undefined && hasClusters && !typescript)) return {};
  const name = cluster ?? 'main';
  const defaults = fill(clusterProps, {});
  const drivers = DRIVERS.filter(({ type }) => types.includes(type));
  const distribution =
    options.distribution ??
    drivers.find(({ shippedWith }) => shippedWith)?.shippedWith?.distribution ??
    defaults.distribution;
  const settings = { kubernetes: options.kubernetes ?? defaults.kubernetes, distribution };
  if (typescript) return { 'main.ts': mainFile(name, settings, drivers) };
  const file = existsSync(join(folder, `clusters/${name}.yml`))
    ? `clusters/${name}.yml`
    : `clusters/${name}.yaml`;
  return { [file]: clusterFile(settings, drivers, csiDriverNfs) };
}

/**
 * A package.json that was made by installing Stowage gains the tools that it lacks, and nothing in it changes. Any
 * other is not ours to edit. Gives what is still to be installed.
 */
function completePackage(path: string, wanted: Readonly<Record<string, string>>): string[] {
  const resource = readJson(path);
  const lacking = Object.entries(wanted).filter(([name]) => specIn(resource, name) === undefined);
  if (specIn(resource, packageName) === undefined) return lacking.map(([name, spec]) => `${name}@${spec}`);
  const devDependencies = { ...mapAt(resource, 'devDependencies'), ...Object.fromEntries(lacking) };
  const spacing = /^[ \t]+/m.exec(readFileSync(path, 'utf8'))?.[0] ?? 2;
  if (lacking.length > 0)
    writeFileSync(path, `${JSON.stringify({ ...mapAt(resource, []), devDependencies }, null, spacing)}\n`);
  return [];
}

/** Starts a repository. A file that exists stays as it is. */
export async function runInit(dir: string, options: InitOptions): Promise<Report> {
  if (options.cluster && !CLUSTER_NAME.test(options.cluster)) {
    throw new Failure(
      `${options.cluster} cannot be the name of a cluster.`,
      'Use lower-case letters, digits, dots and hyphens.',
    );
  }
  if (options.cluster === false && (options.typescript || options.driver)) {
    throw new Failure(
      '--no-cluster leaves nothing for --driver or --typescript to make.',
      'Drop one of them.',
    );
  }
  if (hasUrlCredentials(options.repo ?? ''))
    throw new Failure('--repo holds credentials.', "Put them in Argo CD's repository Secret.");
  const folder = resolve(dir);
  mkdirSync(folder, { recursive: true });
  const found = await repoOf(folder);
  const repo = {
    url: options.repo ?? found.url ?? PLACEHOLDER_URL,
    revision: options.revision ?? found.revision ?? 'main',
    path: found.path,
  };
  const typescript = options.typescript ?? false;
  const spec =
    options.package ?? specIn(readJson(join(folder, 'package.json')), packageName) ?? dependencySpec(folder);
  const dependencies = dependenciesFor(spec, typescript);
  const files = {
    ...commonFiles(repo, typescript),
    ...firstCluster(folder, options),
    'package.json': packageFile(dependencies),
  };

  const kept = Object.keys(files).filter((file) => lstatSync(join(folder, file), { throwIfNoEntry: false }));
  const created = Object.entries(files).filter(([file]) => !kept.includes(file));
  for (const [file, text] of created) {
    mkdirSync(dirname(join(folder, file)), { recursive: true });
    writeFileSync(join(folder, file), text, { flag: 'wx' });
  }
  const toInstall = kept.includes('package.json')
    ? completePackage(join(folder, 'package.json'), dependencies)
    : [];
  const isIgnored = async (path: string): Promise<boolean> =>
    (await tryGit(folder, ['check-ignore', '-q', path]).catch(() => undefined))?.ok ?? false;

  const steps = {
    'Set repo.url in stowage.yaml: Git has no remote here to take it from.':
      repo.url === PLACEHOLDER_URL && !kept.includes('stowage.yaml'),
    'Replace the example values in the cluster with your own.': options.driver !== undefined,
    'Add `entry: main.ts` to stowage.yaml.': typescript && kept.includes('stowage.yaml'),
    'Make sure that `output` in cdk8s.yaml is not dist, and that its `app` is `stowage cdk8s-app`.':
      kept.includes('cdk8s.yaml'),
    'Add node_modules/ and .cdk8s-staging/ to .gitignore.':
      kept.includes('.gitignore') && !(await isIgnored('.cdk8s-staging/x')),
    'Stop ignoring dist/ in Git: Argo CD reads it from there.': await isIgnored('dist/x/root/x.yaml'),
    'Move .github/ and renovate.json to the top of the Git repository.': repo.path !== undefined,
    [`${packageName} comes from a path on this machine. For CI, give package.json a Git URL or a committed archive.`]:
      /^(git\+file:|file:(\.\.|\/))/.test(spec),
  };
  const install = [
    'npm install',
    ...(toInstall.length > 0 ? ['--save-dev', ...toInstall.map(quoted)] : []),
  ].join(' ');
  const way = relative(process.cwd(), folder);
  const commands = [
    way && `cd ${quoted(way)}`,
    install,
    options.cluster === false ? 'npx stowage adopt --cluster NAME PATH' : 'npx cdk8s synth',
  ];
  const next = [
    ...Object.entries(steps).flatMap(([step, applies]) => (applies ? step : [])),
    `Run: ${commands.filter(Boolean).join(' && ')}`,
  ];
  const lines = [
    ...created.map(([file]) => `created  ${file}`),
    ...kept.map(
      (file) =>
        `kept     ${file}${file === 'package.json' && toInstall.length === 0 ? ', with the tools that it lacked' : ''}`,
    ),
    '',
    'Next:',
    ...next.map((step) => `  ${step}`),
  ];
  return {
    findings: [],
    waived: [],
    body: () => printable(lines.join('\n')),
    summary: `${count(created.length, 'file')} created.`,
    data: { created: created.map(([file]) => file), kept, next },
  };
}

function quoted(word: string): string {
  return /^[\w@./:+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
