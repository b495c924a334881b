import { posix } from 'node:path';
import { unique } from '../../../core/data';
import { inBoth, latest } from '../../../core/fate/transition';
import {
  fileSubject,
  hasErrors,
  isFinding,
  isUnchecked,
  unchecked,
  type Finding,
  type Unchecked,
} from '../../../core/finding';
import type { UncheckedInput } from '../../../core/model/unchecked-input';
import { Comparison, editsOf } from '../../../core/model/comparison';
import { count } from '../../../core/text';
import { failuresOf, type ClusterRenderer } from '../../load/helm/cluster-renderer';
import type { SourceOptions } from '../../load/sources';
import { gapOf } from '../../load/sources/coverage';
import { mentions } from '../../load/sources/resolved-source';
import type { Scope } from '../../load/sources/scope';
import { judgeChange, judgeCluster } from '../../rules/judge';
import { renderFailed } from '../../rules/releases/render-failed';
import { nothingToFollow } from '../nothing-to-follow';
import { changesOf, foldChanges } from './changes';
import { compareBranches, withInterims } from './compare-branches';
import { EditIndex } from './edit-index';
import { pairInstallations, Reach } from './reach';
import { followRevisions, type Revisions } from './revisions';
import { NOT_RENDERED, type DiffOptions, type DiffReport } from './run';
import { notJudged } from '../../rules/input/not-judged';
import { withLiveVolumes } from './volumes';
import { applyWaiversToChange } from '../../review/spent-waivers';
import { SETTINGS_FILE } from '../../load/config/settings';
import { interimsOf } from './interim';
import { unseenSwitch } from './switched-sources';

/** The edited manifests and values that no Application reads, on either side. */
function strayEdits({ before, after }: Revisions, reaches: readonly Reach[], edits: EditIndex): string[] {
  const branches = reaches.flatMap(({ installations }) => [
    ...installations.before.nodes,
    ...installations.after.nodes,
  ]);
  const { checkout } = after.follower.surroundings.repositories;
  const roots = new Set(
    [before, after].flatMap((side) =>
      side.roots.resources.map((resource) => checkout.pathOf(resource.locate([]).file ?? '')),
    ),
  );
  const isManifest = (path: string): boolean =>
    /\.(ya?ml|json)$/.test(path) &&
    (/values|^Chart\./.test(posix.basename(path)) ||
      [before, after].some(({ follower }) =>
        [/^apiVersion:/m, /^kind:/m].every((key) => mentions(follower.tree, path, key)),
      ));
  return edits
    .readByNone(branches)
    .map(({ path }) => path)
    .filter((path) => !roots.has(path) && isManifest(path));
}

/** These block whatever a change touches, however old their cause. */
const isAboutSight = (rule: string): boolean => rule === renderFailed.id || rule === notJudged.id;

/** A fault is the same one at another line, and under another version of its chart. */
const faultOf = ({ rule, target, message, severity }: Finding): string =>
  [rule, severity, target, message.replace(/\bv?\d+(\.\d+)+\S*/g, '')].join(' ');

/** What the rules of `check` say of the working tree and did not say of the base. */
async function newFaults(
  { before, after }: Comparison,
  isReached: (target: string) => boolean,
  renderer: ClusterRenderer,
): Promise<Finding[]> {
  const faultsOf = async (cluster: Comparison['after']): Promise<Finding[]> =>
    judgeCluster(await renderer.probe(cluster, ({ target }) => isReached(target)), 'check')
      .filter(isFinding)
      .filter(({ rule }) => !isAboutSight(rule));
  const faults = await faultsOf(after);
  const known = new Set(faults.length > 0 ? (await faultsOf(before)).map(faultOf) : []);
  return faults.filter((fault) => !known.has(faultOf(fault)));
}

async function judge(
  comparison: Comparison,
  isReached: (target: string) => boolean,
  renderer: ClusterRenderer,
): Promise<(Finding | Unchecked)[]> {
  // What a rule says of the base against itself was wrong before.
  const { before } = comparison;
  const standing = new Set(
    judgeChange(new Comparison(before, before))
      .filter(isFinding)
      .filter(({ rule }) => !isAboutSight(rule))
      .map(faultOf),
  );
  const risks = judgeChange(comparison).filter((one) => !isFinding(one) || !standing.has(faultOf(one)));
  const said = new Set(risks.filter(isFinding).map(({ rule, target }) => `${rule} ${target}`));
  const faults = (await newFaults(comparison, isReached, renderer)).filter(
    ({ rule, target }) => !said.has(`${rule} ${target}`),
  );
  return [...risks, ...faults].filter(({ cluster }) => cluster === comparison.after.facts.name);
}

/** Compares what somebody's Applications lead to at a commit with what they lead to in the working tree. */
export async function diffPaths(scope: Scope, flags: DiffOptions & SourceOptions): Promise<DiffReport> {
  const revisions = await followRevisions(scope, flags.base, { ...scope.options, ...flags });
  const { commit, edits, before, after } = revisions;
  const { surroundings } = after.follower;
  const { renderer, repositories } = surroundings;
  const isEmpty = [before, after].every(({ instances }) =>
    instances.every(({ roots, loose, unread }) => roots.length + loose.length + unread.length === 0),
  );
  if (isEmpty && !hasErrors(after.findings)) throw nothingToFollow(scope.paths, after.skipped);

  const index = new EditIndex(edits);
  const followers = { before: before.follower, after: after.follower };
  const reaches = pairInstallations(revisions).map(
    (installations) => new Reach(installations, followers, index),
  );
  for (const reach of reaches) await reach.load();
  for (const pair of inBoth(reaches.flatMap((reach) => reach.reached))) {
    const reason = await unseenSwitch(pair, { followers, edits: index, commit });
    if (reason) pair.after.uncheckedInputs.push({ subject: pair.after.resource, reason });
  }
  const strays = strayEdits(revisions, reaches, index);
  const edited = (unread: readonly UncheckedInput[]): UncheckedInput[] =>
    unread.filter((one) => editsOf({ after: one }, edits).length > 0);
  const unusable = { before: edited(before.unusable), after: edited(after.unusable) };
  const job = { ...surroundings, edits, strays, render: flags.render, unusable };
  const compared = await Promise.all(
    reaches.map(async (reach) =>
      withInterims(await compareBranches(reach, job), await interimsOf(reach, followers, index), job),
    ),
  );
  const comparisons = compared.flatMap((one) => one.comparisons);
  const clusters = comparisons.flatMap((comparison) => [comparison.before, comparison.after]);
  const reached = reaches.flatMap((reach) => reach.reached).filter((pair) => !latest(pair).isSet);
  const targets = new Set(reached.map((pair) => latest(pair).resource.target));
  const results = unique([
    ...(
      await Promise.all(
        comparisons.map((comparison) => judge(comparison, (target) => targets.has(target), renderer)),
      )
    ).flat(),
    ...compared.flatMap((one) => one.skipped),
    ...strays.map((path) =>
      unchecked(
        fileSubject(repositories.checkout.shown(path)),
        'No Application that is known reads this file.',
      ),
    ),
    ...(flags.render ? [] : [NOT_RENDERED]),
  ]);
  const isChange = (paths: readonly string[]): boolean =>
    paths.some((path) => posix.basename(path) !== SETTINGS_FILE);
  const history = { top: repositories.checkout.top, commit, isChange };
  const verdict = await applyWaiversToChange(
    results.filter(isFinding),
    scope.waivers,
    { stages: [], unjudged: [] },
    history,
  );
  const changes = foldChanges(comparisons.flatMap(changesOf));
  const total = reaches.flatMap(({ pairs }) => pairs).filter((pair) => !latest(pair).isSet).length;
  const judged = reached.filter((pair) =>
    [pair.before, pair.after].every((node) => !node || gapOf(node, clusters) === undefined),
  ).length;
  const report = {
    ...verdict,
    findings: [...scope.findings, ...verdict.findings],
    skipped: results.filter(isUnchecked),
    failures: failuresOf(clusters),
    changes,
    summary: `${judged} of ${count(total, 'Application')} judged against ${flags.base}; the change reaches ${reached.length === judged ? (judged === 0 ? 'none' : 'no other') : `${reached.length - judged} more`}.`,
    data: { base: commit, rendered: flags.render, renders: renderer.counts, changes },
  };
  return withLiveVolumes(report, comparisons, flags);
}
