import { canonical, formatPath, unique } from '../../../core/data';
import type { Finding } from '../../../core/finding';
import { replaceFiles } from '../../edit/files';
import { staleFindings } from '../../generate/staleness';
import type { LoadFlags, Scope } from '../../review/scope';
import type { Report } from '../report';
import { runSynth } from '../synth/run';
import { planFixes } from './fixes';
import type { Fix } from './planned-fix';
import { runCheck } from './run';

/** An edit as the report lists it. */
export interface ListedFix {
  readonly rule: string;
  readonly file: string;
  /** `Kind/name`, in a file of manifests. */
  readonly object?: string;
  readonly path: string;
  readonly added: readonly unknown[];
  /** The value that is set, if the path is not that of a list. */
  readonly value?: unknown;
  readonly inherited?: readonly unknown[];
  readonly clusters: readonly string[];
}

export interface FixReport extends Report {
  readonly data: Report['data'] & {
    /** The edits that `--fix` has made. */
    readonly fixed?: readonly ListedFix[];
    /** The edits that it would make. */
    readonly fixable?: readonly ListedFix[];
  };
}

function listed({ file, object, path, added, edit, inherited, findings }: Fix): ListedFix {
  return {
    rule: findings[0]?.rule ?? '',
    file,
    object: object && `${object.kind}/${object.name}`,
    path: formatPath(path),
    added,
    value: edit?.value,
    inherited: inherited.length > 0 ? inherited : undefined,
    clusters: unique(findings.map(({ cluster }) => cluster)).filter(Boolean),
  };
}

function withRefusal(finding: Finding, refused: readonly Fix[]): Finding {
  const fix = refused.find(({ findings }) => findings.includes(finding));
  if (!fix) return finding;
  const cause = `--fix leaves ${fix.file} alone: the edit would reach other values through an anchor, or the file is not strict YAML 1.2.`;
  return { ...finding, hint: `${cause}\n${finding.hint}` };
}

/** Runs `check`. With `fix`, it makes the edits that are certain, brings `dist/` up to date, and reports what is left. */
export async function runCheckWithFixes(
  scope: Scope,
  flags: LoadFlags & { readonly fix?: boolean },
): Promise<FixReport> {
  let report = await runCheck(scope, flags);
  let plan = planFixes(report, scope.cwd);
  if (!flags.fix) {
    const fixable = plan.fixes.length > 0 ? plan.fixes.map(listed) : undefined;
    return { ...report, data: { ...report.data, fixable } };
  }

  const fixed: Fix[] = [];
  const keyOf = ({ file, object, path, added }: Fix): string => canonical([file, object?.name, path, added]);
  // One edit may make another possible. An edit that is asked for again has not helped.
  while (plan.fixes.length > 0 && !plan.fixes.some((fix) => fixed.map(keyOf).includes(keyOf(fix)))) {
    replaceFiles(scope.cwd, plan.texts);
    fixed.push(...plan.fixes);
    report = await runCheck(scope, flags);
    plan = planFixes(report, scope.cwd);
  }
  const { generation } = report;
  const isStale = generation !== undefined && staleFindings(generation.dist).length > 0;
  const synth = isStale ? await runSynth(scope.cwd, { cluster: generation.only }) : undefined;
  const known = new Set(report.findings.map(({ rule, target }) => `${rule} ${target}`));
  const synthErrors = (synth?.findings ?? []).filter(
    ({ rule, target, severity }) => severity === 'error' && !known.has(`${rule} ${target}`),
  );
  const { written, removed } = synth?.data ?? {};
  return {
    ...report,
    findings: [...report.findings.map((finding) => withRefusal(finding, plan.refused)), ...synthErrors],
    summary: [synth?.summary, report.summary].filter(Boolean).join('\n'),
    data: { ...report.data, fixed: fixed.map(listed), written, removed },
  };
}
