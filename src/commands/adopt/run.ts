import { lstatSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { clusterFacts } from '../../../charts/plan/facts';
import { isLocal } from '../../../core/argocd/names';
import { mapAt, textAt } from '../../../core/data';
import { Failure, InputError } from '../../../core/errors';
import { fileSubject, finding, hasErrors, type Finding } from '../../../core/finding';
import { configureCluster } from '../../load/config/cluster';
import { clusterFromText, listClusterFiles } from '../../load/config/cluster-files';
import { ADD_REPO, findRoot, type Repository } from '../../load/config/repository';
import { isOnlyReviewed, loadSettings } from '../../load/config/settings';
import { toPosix } from '../../load/tree/files';
import { WorkingTree } from '../../load/tree/working-tree';
import { isMalformed } from '../../rules';
import { ADOPT_RULES } from '../../rules/tables/adopt';
import type { Verdict } from '../../rules/waivers';
import { judge, synthesize } from '../../generate/synthesize';
import { factsConfig } from './cluster-facts';
import { clusterText, defined } from './cluster-file';
import { changesOf, classesInCharts, switchedOffDefaults } from './differences';
import { handoverSteps, takenNames } from './handover';
import { Input } from './input';
import { unreadFiles } from './left-behind';
import { checkNames, checkOptions, type AdoptOptions } from './options';
import { findProvenDraft, type Adoption } from './proof';
import { select } from './selection';
import { loadInput } from './load';
import { loadDrivers } from '../../load/config/entry';

export interface AdoptedComponent {
  readonly name: string;
  readonly type: string;
  readonly version?: string;
  readonly storageClasses: readonly string[];
}

export interface AdoptResult extends Verdict {
  /** How many objects the cluster file gives again. Undefined when there is no such file. */
  readonly provenObjects?: number;
  readonly data: {
    readonly cluster: string;
    readonly file: string;
    readonly written: boolean;
    readonly components: readonly AdoptedComponent[];
    readonly unrelated: readonly string[];
    /** Only in a dry run. */
    readonly text?: string;
  };
}

/** The repository, once it is certain that the cluster's file would be read and would replace none. */
function openRepositoryFor(
  file: string,
  root: string,
  { cluster, dryRun }: AdoptOptions,
): Omit<Repository, 'drivers'> {
  const { settings = { repo: { url: '' } }, ...loaded } = loadSettings(new WorkingTree(root));
  if (!dryRun && isOnlyReviewed(settings))
    throw new Failure('stowage.yaml names no repo to generate for.', ADD_REPO);
  const tree = new WorkingTree(root).inMonorepo(settings.repo.path);
  const clusters = listClusterFiles(tree);
  const existing = clusters.find(({ name }) => name.toLowerCase() === cluster)?.file;
  if (!dryRun && (existing !== undefined || lstatSync(join(root, file), { throwIfNoEntry: false }))) {
    const hint = 'Choose another name, move the file away, or see what would be written with --dry-run.';
    throw new Failure(`${existing ?? file} exists, and adopt overwrites nothing.`, hint);
  }
  if (!dryRun && settings.entry !== undefined) {
    const hint = 'Run with --dry-run, and carry the props over to the app: they have the same names.';
    throw new Failure(`The clusters come from ${settings.entry}, so ${file} would not be read.`, hint);
  }
  return {
    ...loaded,
    tree,
    settings,
    clusters: clusters.filter((clusterHandle) => clusterHandle.file !== existing),
  };
}

/** What `stowage synth` will say of the new cluster. A remote one may clash with others in their shared Argo CD. */
function synthVerdict({ text, generated }: Adoption, file: string, repository: Repository): Verdict {
  const { name, argocd } = generated.facts;
  const others = isLocal(argocd.destination) ? [] : repository.clusters;
  const clusters = [...others, { name, file, read: () => clusterFromText(name, file, text) }];
  const { findings, waived } = judge(synthesize({ ...repository, clusters }));
  const isOurs = ({ cluster }: Finding): boolean => cluster === name;
  return { findings: findings.filter(isOurs), waived: waived.filter(isOurs) };
}

function adoptedComponents({ config }: Adoption): AdoptedComponent[] {
  return Object.entries(mapAt(config, 'components')).flatMap(([name, component]) => {
    const [type, version] = [textAt(component, 'type'), textAt(component, 'version')];
    const classes = Object.entries(mapAt(component, 'storageClasses')).filter(([, one]) => one !== null);
    return type === undefined ? [] : { name, type, version, storageClasses: classes.map(([key]) => key) };
  });
}

/** File names in the result start at `cwd`. */
export async function runAdopt(paths: string[], cwd: string, options: AdoptOptions): Promise<AdoptResult> {
  checkOptions(options);
  const { cluster, distribution, kubernetes, dryRun = false } = options;
  const [root, file] = [findRoot(cwd), `clusters/${cluster}.yaml`];
  const opened = openRepositoryFor(file, root, options);
  const drivers = await loadDrivers(opened.settings.drivers, opened.tree).catch((error: unknown) => {
    throw error instanceof InputError ? new Failure(error.message, error.hint) : error;
  });
  const repository = { ...opened, drivers };
  const shown = (path: string): string => toPosix(relative(cwd, join(root, path)));
  const fromCwd = <T extends Finding>(finding: T): T => ({
    ...finding,
    file: finding.file && shown(finding.file),
  });
  const read = await loadInput(paths, cwd, options, drivers);
  const data = { cluster, file: shown(file), written: false, components: [], unrelated: read.unrelated };
  const resultOf = (...findings: (readonly Finding[])[]): AdoptResult => ({
    findings: findings.flat().map((finding) => ({ ...finding, cluster })),
    waived: [],
    data,
  });
  // A file with half of the input would stand in the way of the next run.
  const unusable = [...repository.findings.map(fromCwd), ...read.findings];
  if (hasErrors(unusable)) return resultOf(unusable);

  const input = new Input(read, drivers, options.only);
  checkNames(options, input.resources);
  const flags = defined({ distribution, kubernetes });
  const bare = clusterFromText(cluster, file, clusterText(flags));
  const { config: assumed } = configureCluster(bare, repository.defaults, repository.tree, drivers);
  const facts = clusterFacts(cluster, assumed, drivers);
  const selection = select(input, facts, options);

  const head = { ...flags, ...factsConfig(selection.facts, facts, assumed.argocd?.namePrefix) };
  const adoption = findProvenDraft(selection, head, file, repository);
  const { text, adopted } = adoption;
  const leftBehind = [...unreadFiles(read, cwd), ...selection.findings, ...adoption.findings];
  if (adopted.length + selection.stowageApplications.length === 0) {
    const message = 'The input has no Helm Application or class that can be adopted.';
    const hint = 'Name the files that hold them.';
    return resultOf(leftBehind, [
      finding(ADOPT_RULES['nothing-adopted'], fileSubject(data.file), { message, hint }),
    ]);
  }
  const verdict = synthVerdict(adoption, file, repository);
  if (verdict.findings.some(isMalformed)) return resultOf(leftBehind, verdict.findings.map(fromCwd));

  if (!dryRun) {
    mkdirSync(dirname(join(root, file)), { recursive: true });
    writeFileSync(join(root, file), text, { flag: 'wx' });
  }
  const result = resultOf(
    leftBehind,
    classesInCharts(adoption, input),
    adoption.compared.flatMap(changesOf),
    switchedOffDefaults(adoption, data.file),
    handoverSteps(adoption, input, data.file),
    takenNames(adoption, input),
    verdict.findings.map(fromCwd),
  );
  return {
    ...result,
    waived: verdict.waived.map(fromCwd),
    provenObjects: adopted.length,
    data: { ...data, written: !dryRun, components: adoptedComponents(adoption), ...(dryRun && { text }) },
  };
}
