import { unique } from '../../../core/data';
import { Failure } from '../../../core/errors';
import { fileSubject, finding, hasErrors, withoutLine, type Finding } from '../../../core/finding';
import type { Release, RenderedRelease } from '../../../core/model/release';
import { count } from '../../../core/text';
import { isPinned } from '../../../core/versions';
import { judge, synthesize } from '../../generate/synthesize';
import { load } from '../../load/config/repository';
import { ChartStore, refOf } from '../../load/helm/chart-store';
import { describeChart, isInGit } from '../../load/helm/download';
import { LOCK_FILE, lockKey, openLock, writeLock, type Lock } from '../../load/helm/lock-file';
import { Toolbox, type HelmOptions } from '../../load/helm/toolbox';
import { WorkingTree } from '../../load/tree/working-tree';
import { CHECK_RULES } from '../../rules/tables/input';
import type { Report } from '../report';

type Fetched = Pick<RenderedRelease, 'release' | 'chart'>;

const canBeLocked = ({ revision, address }: Release): boolean => isPinned(revision, isInGit(address));
const keyOf = (release: Release): string => lockKey(refOf(release));

function changed({ release, chart }: Fetched, { entries }: Lock): Finding[] {
  const locked = entries?.get(keyOf(release))?.digest;
  if (locked === undefined || locked === chart.digest) return [];
  const message = `The content of ${describeChart(refOf(release))} has changed since it was locked: it was ${locked.slice(0, 19)} and is ${chart.digest.slice(0, 19)}.`;
  const rule = CHECK_RULES['chart-changed'];
  return [finding(rule, release, { at: ['version'], message, hint: rule.fix })];
}

export function lockFindings(lock: Lock, charts: readonly Fetched[]): readonly Finding[] {
  const pinned = charts.filter(({ release }) => canBeLocked(release));
  const hint = `Run \`stowage lock\` and commit ${LOCK_FILE}.`;
  if (lock.entries === undefined) {
    if (pinned.length === 0 || lock.findings.length > 0) return lock.findings;
    const message = `There is no ${LOCK_FILE}, so a chart that is published again under the same version would go unnoticed.`;
    return [finding(CHECK_RULES['not-locked'], withoutLine(fileSubject(LOCK_FILE)), { message, hint })];
  }
  const unverified = unique(pinned, ({ release }) => keyOf(release)).flatMap(({ release, chart }) => {
    const name = describeChart(refOf(release));
    if (!lock.entries?.has(keyOf(release)))
      return finding(CHECK_RULES['not-locked'], release, {
        at: ['version'],
        message: `${name} is not in ${LOCK_FILE}.`,
        hint,
      });
    const message = `The repository of ${name} did not answer. The cached copy was checked, and not what is published now.`;
    return chart.origin === 'stale' ? unverifiable(release, message, 'Run again when it answers.') : [];
  });
  return [...pinned.flatMap((fetched) => changed(fetched, lock)), ...unverified];
}

function unverifiable(release: Release, message: string, hint: string): Finding {
  return finding(CHECK_RULES['not-locked'], release, { at: ['version'], severity: 'warning', message, hint });
}

/** Fetches every pinned chart anew and records its digest. */
export async function runLock(root: string, options: HelmOptions): Promise<Report> {
  const releases: Release[] = [];
  const synthesis = synthesize(await load(new WorkingTree(root)), {
    onCluster: ({ cluster }) => releases.push(...cluster.releases),
  });
  const lock = openLock(new WorkingTree(root));
  const verdict = judge(synthesis, lock.findings);
  if (hasErrors(verdict.findings)) return { ...verdict, summary: `${LOCK_FILE} is untouched.` };

  const store = new ChartStore(new Toolbox(options), () => true);
  const distinct = unique(releases.filter(canBeLocked), keyOf);
  const charts = await Promise.all(
    distinct.map(async (release) => ({ release, chart: await store.chartOf(release) })),
  );
  const stale = charts.find(({ chart }) => chart.origin === 'stale');
  if (stale)
    throw new Failure(
      `The repository of ${describeChart(refOf(stale.release))} did not answer.`,
      'Check the network, and run again.',
    );
  const entries = charts.map(({ release, chart }) => ({ ...refOf(release), digest: chart.digest }));
  writeLock(root, entries);

  const relocked = charts
    .flatMap((chart) => changed(chart, lock))
    .map((finding): Finding => ({
      ...finding,
      severity: 'warning',
      hint: 'The new digest is recorded. Find out what changed before you commit it.',
    }));
  const unpacked = charts.filter(
    ({ chart, release }) => chart.origin === 'folder' && !isInGit(release.address),
  );
  const fromFolders = unpacked.map(({ release }) =>
    unverifiable(
      release,
      `The digest of ${describeChart(refOf(release))} is that of a folder, which may differ from the published archive.`,
      'Lock the archive before you commit.',
    ),
  );
  const findings = [...verdict.findings, ...relocked, ...fromFolders];
  return {
    ...verdict,
    findings,
    summary: `${count(entries.length, 'chart')} in ${LOCK_FILE}.`,
    data: { charts: entries },
  };
}
