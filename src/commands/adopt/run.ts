import { lstatSync } from 'node:fs';
import { join, relative } from 'node:path';
import { clusterFacts } from '../../../charts/plan/facts';
import { isLocal } from '../../../core/argocd/names';
import { mapAt, textAt } from '../../../core/data';
import { Failure, InputError } from '../../../core/errors';
import { fileSubject, hasErrors, type Finding } from '../../../core/finding';
import { judge, synthesize } from '../../generate/synthesize';
import { clusterFromText, listClusterFiles } from '../../load/config/cluster';
import { loadDrivers } from '../../load/config/entry';
import { ADD_REPO, findRoot, type Repository } from '../../load/config/repository';
import { isOnlyReviewed, loadSettings } from '../../load/config/settings';
import { createFile, toPosix } from '../../load/tree/files';
import { WorkingTree } from '../../load/tree/working-tree';
import { isMalformed } from '../../rules';
import type { Verdict } from '../../rules/waivers';
import { clusterText, configure, defined, fileOf, pickBy } from './cluster-file';
import { report } from './findings';
import { handoverSteps, nameClashFindings } from './handover';
import { loadInput } from './input';
import { checkNames, checkOptions, type AdoptOptions } from './options';
import { factsConfig } from './placement';
import { findProvenDraft, type Adoption } from './prove';
import { adoptionDifferences, leftBehind } from './report';
import { select } from './select';

/* The steps are load, select, draft, prove and report. Each imports only from the earlier steps. */

interface AdoptedComponent {
  readonly name: string;
  readonly type: string;
  readonly version?: string;
  readonly storageClasses: readonly string[];
}

export interface AdoptResult extends Verdict {
  /** How many objects the cluster file reproduces. It is undefined when there is no such file. */
  readonly provenObjects?: number;
  readonly data: {
    readonly cluster: string;
    readonly file: string;
    readonly written: boolean;
    readonly components: readonly AdoptedComponent[];
    readonly unrelated: readonly string[];
    /** Only a dry run has the text. */
    readonly text?: string;
  };
}

/** Opens the repository. Throws a Failure if the cluster's file would replace another, or would not be read. */
async function openRepository(root: string, file: string, options: AdoptOptions): Promise<Repository> {
  const { settings = { repo: { url: '' } }, ...loaded } = loadSettings(new WorkingTree(root));
  const tree = new WorkingTree(root).inMonorepo(settings.repo.path);
  const clusters = listClusterFiles(tree);
  const existing = clusters.find(({ name }) => name.toLowerCase() === options.cluster);
  if (!options.dryRun) {
    if (isOnlyReviewed(settings)) throw new Failure('stowage.yaml sets no repo to generate for.', ADD_REPO);
    if (existing ?? lstatSync(join(root, file), { throwIfNoEntry: false })) {
      const hint = 'Choose another name, move the file away, or see what would be written with --dry-run.';
      throw new Failure(`${existing?.file ?? file} exists, and adopt overwrites nothing.`, hint);
    }
    if (settings.entry !== undefined) {
      const hint = 'Run with --dry-run, and carry the props over to the app: they have the same names.';
      throw new Failure(`The clusters come from ${settings.entry}, so ${file} would not be read.`, hint);
    }
  }
  const drivers = await loadDrivers(settings.drivers, tree).catch((error: unknown) => {
    throw error instanceof InputError ? new Failure(error.message, error.hint) : error;
  });
  return { ...loaded, tree, settings, drivers, clusters: clusters.filter((other) => other !== existing) };
}

/** What `stowage synth` will say of the new cluster. A remote cluster may clash with other clusters in their shared Argo CD. */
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
    const type = textAt(component, 'type');
    const storageClasses = Object.keys(pickBy(mapAt(component, 'storageClasses'), (value) => value !== null));
    return type === undefined ? [] : { name, type, version: textAt(component, 'version'), storageClasses };
  });
}

/** File names in the result are relative to `cwd`. */
export async function runAdopt(paths: string[], cwd: string, options: AdoptOptions): Promise<AdoptResult> {
  checkOptions(options);
  const { cluster, distribution, kubernetes, dryRun = false } = options;
  const root = findRoot(cwd);
  const file = fileOf(cluster);
  const repository = await openRepository(root, file, options);

  const shown = (path: string): string => toPosix(relative(cwd, join(root, path)));
  const fromCwd = <T extends Finding>(item: T): T => ({ ...item, file: item.file && shown(item.file) });

  const flags = defined({ distribution, kubernetes });
  const { config: assumed } = configure(repository, cluster, clusterText(flags));
  const facts = clusterFacts(cluster, assumed, repository.drivers);
  const input = await loadInput({ ...options, paths, cwd }, facts);
  const { unrelated } = input.loaded;
  const data = { cluster, file: shown(file), written: false, components: [], unrelated };
  const resultOf = (...findings: (readonly Finding[])[]): AdoptResult => ({
    findings: findings.flat().map((finding) => ({ ...finding, cluster })),
    waived: [],
    data,
  });
  // A cluster file that is made from half of the input would stand in the way of the next run.
  const unreadable = [...repository.findings.map(fromCwd), ...input.loaded.findings];
  if (hasErrors(unreadable)) return resultOf(unreadable);

  checkNames(options, input.resources);
  const selection = select(input);

  const head = { ...flags, ...factsConfig(selection.facts, facts, assumed.argocd?.namePrefix) };
  const adoption = findProvenDraft(selection, head, repository);
  const { text, adopted } = adoption;
  const left = leftBehind(selection, adoption);
  if (adopted.length + selection.stowageApplications.length === 0) {
    const message = 'The input has no Helm Application or class that can be adopted.';
    const hint = 'Name the files that hold them.';
    return resultOf(left, [report('nothing-adopted', fileSubject(data.file), { message, hint })]);
  }
  const verdict = synthVerdict(adoption, file, repository);
  if (verdict.findings.some(isMalformed)) return resultOf(left, verdict.findings.map(fromCwd));

  if (!dryRun) createFile(join(root, file), text);
  const changes = adoptionDifferences(adoption, input, data.file);
  const handover = [...handoverSteps(adoption, input, data.file), ...nameClashFindings(adoption, input)];
  return {
    ...resultOf(left, changes, handover, verdict.findings.map(fromCwd)),
    waived: verdict.waived.map(fromCwd),
    provenObjects: adopted.length,
    data: { ...data, written: !dryRun, components: adoptedComponents(adoption), ...(dryRun && { text }) },
  };
}
