import { lstatSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { clusterFacts } from '../../../charts/plan/facts';
import { isLocal } from '../../../core/argocd/names';
import { Failure } from '../../../core/errors';
import { fileSubject, hasErrors, type Finding } from '../../../core/finding';
import { count } from '../../../core/text';
import { configureCluster } from '../../load/config/cluster';
import { clusterFromText, listClusterFiles } from '../../load/config/cluster-files';
import { findRoot, type Repository } from '../../load/config/repository';
import { loadSettings, SETTINGS_FILE } from '../../load/config/settings';
import { toPosix, WorkingTree } from '../../load/files';
import { Checkout } from '../../load/manifests/checkout';
import { readManifests } from '../../load/manifests/read';
import { printable } from '../../report/style';
import { isMalformed } from '../../rules';
import { legacyFinding } from '../../rules/legacy';
import type { Verdict } from '../../rules/waivers';
import type { Report } from '../report';
import { judge, synthesize } from '../synth/synthesize';
import { observeFacts } from './cluster-facts';
import { clusterText } from './cluster-text';
import { converge } from './converge';
import { oldOwners, takenNames } from './handover';
import { checkNames, checkOptions, type AdoptOptions } from './options';
import { defined } from './props';
import { classesInCharts, remainingDifferences, switchedOffDefaults } from './remaining';
import { select } from './selection';
import { adoptedComponents, componentLines } from './summary';
import { unreadFiles } from './unread-files';

/** The repository, once it is certain that the cluster's file would be read and would replace none. */
function openTarget(root: string, file: string, { cluster, dryRun }: AdoptOptions): Repository {
  const {
    settings = { repo: { url: '' } },
    defaults,
    waivers,
    findings,
  } = loadSettings(new WorkingTree(root));
  const tree = new WorkingTree(root).inMonorepo(settings.repo.path);
  const clusters = listClusterFiles(tree);
  const twin = clusters.find(({ name }) => name.toLowerCase() === cluster)?.file;
  if (!dryRun && (twin !== undefined || lstatSync(join(root, file), { throwIfNoEntry: false }))) {
    const hint = 'Choose another name, move the file away, or see what would be written with --dry-run.';
    throw new Failure(`${twin ?? file} exists, and adopt overwrites nothing.`, hint);
  }
  if (!dryRun && settings.entry !== undefined) {
    const hint = 'Run with --dry-run, and carry the props over to the app: they have the same names.';
    throw new Failure(
      `${SETTINGS_FILE} takes its clusters from ${settings.entry}, so ${file} would not be read.`,
      hint,
    );
  }
  return {
    tree,
    settings,
    defaults,
    waivers,
    findings,
    clusters: clusters.filter((one) => one.file !== twin),
  };
}

/** What `stowage synth` will say of the new cluster. A remote one may clash with others in their shared Argo CD. */
function synthVerdict(
  repository: Repository,
  name: string,
  file: string,
  text: string,
  isRemote: boolean,
): Verdict {
  const handle = { name, file, read: () => clusterFromText(name, file, text) };
  const { findings, waived } = judge(
    synthesize({ ...repository, clusters: [...(isRemote ? repository.clusters : []), handle] }),
  );
  const isOurs = ({ cluster }: Finding): boolean => cluster === name;
  return { findings: findings.filter(isOurs), waived: waived.filter(isOurs) };
}

/** File names in the report start at `cwd`. */
export async function runAdopt(
  paths: readonly string[],
  cwd: string,
  options: AdoptOptions,
): Promise<Report> {
  checkOptions(options);
  const { cluster, distribution, kubernetes, provisioner: provisioners = [], dryRun = false } = options;
  const [root, file] = [findRoot(cwd), `clusters/${cluster}.yaml`];
  const repository = openTarget(root, file, options);
  const fromCwd = <T extends Finding>(one: T): T => ({
    ...one,
    file: one.file && toPosix(relative(cwd, join(root, one.file))),
  });
  const shown = toPosix(relative(cwd, join(root, file)));
  const input = await readManifests(paths, cwd);
  const data = { cluster, file: shown, written: false, components: [], unrelated: input.unrelated };
  const refusal = (findings: readonly Finding[]): Report => ({
    findings: findings.map((one) => ({ ...one, cluster })),
    waived: [],
    data,
    summary: 'Nothing is written.',
  });
  // A file with half of the input would stand in the way of the next run.
  const unusable = [...repository.findings.map(fromCwd), ...input.findings];
  if (hasErrors(unusable)) return refusal(unusable);

  const { resources: everything } = input;
  checkNames(options, everything);
  const flags = defined({ distribution, kubernetes });
  const { config: assumed } = configureCluster(
    clusterFromText(cluster, file, clusterText(flags)),
    repository.defaults,
    repository.tree,
  );
  const assumedFacts = clusterFacts(cluster, assumed);
  const checkout = new Checkout(cwd);
  const selection = select(everything, assumedFacts, checkout, cwd, options);
  const { facts, config } = observeFacts(selection, everything, assumedFacts, assumed);
  const adoption = converge(
    { selection, everything, facts, provisioners },
    { ...flags, ...config },
    file,
    repository,
  );
  const { text, draft } = adoption;
  const left = [...unreadFiles(input, cwd), ...selection.notes, ...draft.notes, ...adoption.findings];
  if (draft.adopted.length + selection.own.length === 0) {
    const detail = {
      message: 'The input has no Helm Application or class that can be adopted.',
      hint: 'Name the files that hold them.',
    };
    return refusal([...left, legacyFinding('nothing-adopted', fileSubject(shown), detail)]);
  }
  const verdict = synthVerdict(repository, cluster, file, text, !isLocal(facts.argocd.destination));
  if (verdict.findings.some(isMalformed)) return refusal([...left, ...verdict.findings.map(fromCwd)]);

  if (!dryRun) {
    mkdirSync(dirname(join(root, file)), { recursive: true });
    writeFileSync(join(root, file), text, { flag: 'wx' });
  }
  const findings = [
    ...left,
    ...classesInCharts(adoption, everything),
    ...remainingDifferences(adoption, selection.own),
    ...switchedOffDefaults(adoption, shown),
    ...oldOwners(adoption, everything, shown, checkout, cwd),
    ...takenNames(adoption, everything),
    ...verdict.findings.map(fromCwd),
  ];
  const components = adoptedComponents(adoption.config);
  const proven = `${count(components.length, 'component')}, proven against ${count(draft.adopted.length, 'object')}`;
  return {
    findings: findings.map((one) => ({ ...one, cluster })),
    waived: verdict.waived.map(fromCwd),
    data: { ...data, written: !dryRun, components, ...(dryRun && { text }) },
    body: (colors) => (dryRun ? printable(text).trimEnd() : componentLines(components, colors)),
    summary: `${dryRun ? 'Would write' : 'Wrote'} ${shown}: ${proven}.`,
  };
}
