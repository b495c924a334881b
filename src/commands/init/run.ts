import { existsSync, mkdirSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { DRIVERS } from '../../../charts/drivers';
import { clusterProps } from '../../../charts/props/cluster';
import { Failure } from '../../../core/errors';
import { fill } from '../../../core/fields';
import { hasUrlCredentials } from '../../../core/secrets';
import { shellWord } from '../../../core/text';
import { DIST, roleOf } from '../../generate/files';
import { CDK8S_FILE, CDK8S_STAGING } from '../../load/config/cdk8s';
import { listClusterFiles } from '../../load/config/cluster';
import { checkClusterName } from '../../load/config/repository';
import { isOnlyReviewed, loadSettings, PLACEHOLDER_URL, SETTINGS_FILE } from '../../load/config/settings';
import type { ApplicationGraph } from '../../load/sources/discovery';
import { WorkingTree } from '../../load/tree/working-tree';
import { applicationsIn, readersOf, rootsOf } from './applications';
import { entryOf, mendOutput, ownAppCommand } from './cdk8s-project';
import { CDK8S_APP, commonFiles, due, writeMissing } from './files';
import { isIgnored, repoOf } from './git';
import { planJob, type PlannedJob } from './job';
import type { InitOptions, InitResult } from './options';
import { completePackage, defaultSpec, dependenciesFor, jsonText, specOfProject } from './package-file';
import { initReview, refuseMisplacedReview } from './review';
import { clusterFile, mainFile } from './starter';

function firstCluster(folder: string, options: InitOptions, entry: string): Record<string, string> {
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
  if (typescript) return { [entry]: mainFile(name, settings, drivers) };
  const extension = existsSync(join(folder, `clusters/${name}.yml`)) ? 'yml' : 'yaml';
  return { [`clusters/${name}.${extension}`]: clusterFile(settings, drivers) };
}

function checkOptions({ cluster, typescript, driver, repo = '' }: InitOptions): void {
  if (cluster) checkClusterName(cluster);
  const hint = 'Drop one of them.';
  if (cluster === false && (typescript || driver))
    throw new Failure('--no-cluster leaves nothing for --driver or --typescript to make.', hint);
  if (hasUrlCredentials(repo))
    throw new Failure('--repo holds credentials.', "Put them in Argo CD's repository Secret.");
}

const asksForCluster = ({ driver, typescript, cluster, repo, revision }: InitOptions): boolean =>
  (driver ?? typescript ?? cluster ?? repo ?? revision) !== undefined;

/** What the folder's stowage.yaml is for, if it has one. */
function purposeOf(folder: string): 'review' | 'generate' | undefined {
  if (!existsSync(join(folder, SETTINGS_FILE))) return undefined;
  const { settings } = loadSettings(new WorkingTree(folder));
  return settings && isOnlyReviewed(settings) ? 'review' : 'generate';
}

async function generatorJob(folder: string, options: InitOptions): Promise<PlannedJob> {
  const spec = options.package ?? specOfProject(folder) ?? (await defaultSpec(folder));
  return planJob(folder, { forge: options.ci, url: options.repo, package: spec, isGenerated: true });
}

/** Adds only the review to a folder that has Applications, or with `--ci` to a generated one. Undefined for any other. */
async function addOnlyReview(
  folder: string,
  options: InitOptions,
  existing?: ApplicationGraph,
): Promise<InitResult | undefined> {
  const purpose = purposeOf(folder);
  if (purpose === 'generate') {
    if (!options.ci) return undefined;
    const { files, steps } = await generatorJob(folder, options);
    return { data: { ...writeMissing(folder, files), changed: [], next: steps }, isPackageComplete: true };
  }
  const isCdk8sApp = !purpose && !options.ci && existsSync(join(folder, CDK8S_FILE));
  if (existing) return isCdk8sApp ? undefined : initReview(folder, options, rootsOf(existing));
  if (options.ci ?? options.package) await refuseMisplacedReview(folder);
  return undefined;
}

/** Starts a repository. A file that exists stays as it is, but for the output in cdk8s.yaml and the tools in package.json. */
export async function runInit(dir: string, options: InitOptions): Promise<InitResult> {
  checkOptions(options);
  const folder = resolve(dir);
  if (options.roots) return initReview(folder, options);
  const existing = await applicationsIn(folder);
  const review = asksForCluster(options) ? undefined : await addOnlyReview(folder, options, existing);
  if (review) return review;
  mkdirSync(folder, { recursive: true });
  const fromGit = await repoOf(folder);
  const repo = {
    url: options.repo ?? fromGit.url ?? PLACEHOLDER_URL,
    revision: options.revision ?? fromGit.revision ?? 'main',
    path: fromGit.path,
  };
  const typescript = options.typescript ?? false;
  const job = await generatorJob(folder, options);
  const devDependencies = dependenciesFor(job.spec, typescript);
  const scripts = { synth: 'stowage synth', check: 'stowage check' };
  const ownApp = ownAppCommand(folder);
  const ownEntry = entryOf(ownApp, folder);
  const entry = ownEntry ?? 'main.ts';
  const changed = mendOutput(folder);
  const { created, kept } = writeMissing(folder, {
    ...commonFiles(repo, typescript ? entry : undefined),
    ...job.files,
    ...firstCluster(folder, options, entry),
    'package.json': jsonText({ private: true, scripts, devDependencies }),
  });
  const toInstall = kept.includes('package.json') ? completePackage(folder, devDependencies) : [];
  const hasEntry =
    kept.includes('stowage.yaml') && loadSettings(new WorkingTree(folder)).settings?.entry !== undefined;
  const notIgnored: string[] = [];
  for (const name of kept.includes('.gitignore') ? ['node_modules', CDK8S_STAGING] : [])
    if (!(await isIgnored(folder, name)) && !(await isIgnored(folder, `${name}/x`)))
      notIgnored.push(`${name}/`);

  const steps = {
    'Set repo.url in stowage.yaml: Git has no remote here to take it from.':
      repo.url === PLACEHOLDER_URL && !kept.includes('stowage.yaml'),
    'Replace the example values in the cluster with your own.':
      options.driver !== undefined && !kept.includes(entry),
    [`Add \`entry: ${entry}\` to stowage.yaml.`]: typescript && kept.includes('stowage.yaml') && !hasEntry,
    [`In ${entry}, make a Cluster, hand it each chart with cluster.addChart(chart), and end with \`export default app\`. Do not nest a chart in the Cluster: that renames its objects.`]:
      kept.includes(entry) && !hasEntry,
    [`Add the components that --driver names to ${entry}, which was kept as it is.`]:
      options.driver !== undefined && kept.includes(entry),
    [`The charts of ${entry} are in no cluster, and cdk8s does not write them to dist/. To have them there, add \`entry: ${entry}\` to stowage.yaml, and hand each to a Cluster with cluster.addChart(chart).`]:
      ownEntry !== undefined && !typescript && !hasEntry,
    [`For \`cdk8s synth\` to write dist/, set \`app: ${CDK8S_APP}\` in cdk8s.yaml.`]: ownApp !== undefined,
    'Delete the files that cdk8s wrote to dist/ once their charts are in a cluster. `stowage diff` judges that.':
      changed.length > 0 &&
      new WorkingTree(folder).below(DIST).some((path) => !roleOf(path.slice(DIST.length + 1))),
    [`Add ${notIgnored.join(' and ')} to .gitignore.`]: notIgnored.length > 0,
    'Stop ignoring dist/ in Git: Argo CD reads it from there.': await isIgnored(folder, 'dist/x/root/x.yaml'),
    'Move renovate.json to the top of the Git repository.': repo.path !== undefined,
  };
  const relativePath = relative(process.cwd(), folder);
  const commands = [
    relativePath && `cd ${shellWord(relativePath)}`,
    toInstall.length > 0 ? `npm install --save-dev ${toInstall.map(shellWord).join(' ')}` : 'npm install',
    options.cluster === false
      ? 'npx stowage adopt --cluster NAME PATH'
      : `npx ${ownApp ? 'stowage' : 'cdk8s'} synth`,
  ];
  const next = [
    ...readersOf(existing, created),
    ...due(steps),
    ...job.steps,
    `Run: ${commands.filter(Boolean).join(' && ')}`,
  ];
  return {
    data: { created, changed, kept: kept.filter((file) => !changed.includes(file)), next },
    isPackageComplete: toInstall.length === 0,
  };
}
