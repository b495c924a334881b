import { unique } from '../../../core/data';
import { Failure } from '../../../core/errors';
import {
  finding,
  hasErrors,
  isFinding,
  isUnchecked,
  type Finding,
  type Unchecked,
} from '../../../core/finding';
import { count } from '../../../core/text';
import { failuresOf } from '../../load/helm/cluster-renderer';
import { followAll, type Followed, type SourceOptions } from '../../load/sources';
import { coverageOf, renderAll } from '../../load/sources/coverage';
import type { Scope } from '../../load/sources/scope';
import { invalidValue, misspeltKind } from '../../rules/input/invalid-value';
import { unknownFields, unknownKey } from '../../rules/input/unknown-key';
import { judgeCluster } from '../../rules/judge';
import { applyWaivers } from '../../rules/waivers';
import { nothingToFollow } from '../nothing-to-follow';
import type { Report } from '../report';
import type { Resource } from '../../../core/model/resource';

/** A patch or a template is in no model, and can have a misspelt field all the same. */
function findingsOutside({ outside }: Followed): Finding[] {
  return [
    ...outside
      .flatMap(unknownFields)
      .map((observation) => finding(unknownKey, observation.subject, observation)),
    ...outside
      .flatMap(misspeltKind)
      .map((observation) => finding(invalidValue, observation.subject, observation)),
  ];
}

function apart({ instances: { length } }: Followed): Unchecked[] {
  const reason = `The input seems to be for several clusters, so it was judged in ${length} parts, and clashes between them were not looked for.`;
  return length > 1 ? [{ cluster: '', target: '', reason }] : [];
}

/** Runs the rules on all that somebody's Applications lead to. */
export async function checkPaths(scope: Scope, flags: SourceOptions): Promise<Report> {
  const followed = await followAll(scope.paths, scope.cwd, { ...scope.options, ...flags });
  const { renderer, facts } = followed.follower.surroundings;
  const clusters = await Promise.all((await renderAll(followed)).map((cluster) => renderer.probe(cluster)));
  const judged = clusters.flatMap((cluster) =>
    judgeCluster(cluster, 'check').filter((one) => one.cluster === cluster.facts.name),
  );
  const outcomes = unique<Finding | Unchecked>([
    ...followed.findings,
    ...followed.skipped,
    ...findingsOutside(followed),
    ...judged,
    ...apart(followed),
  ]);
  const applications = coverageOf(followed, clusters);
  const { length: whole } = applications.filter(({ rendered }) => rendered);
  const objects = new Set(clusters.flatMap(({ resources }) => resources.map(({ object }) => object))).size;
  const failures = failuresOf(clusters);
  const findings = outcomes.filter(isFinding);
  const gaps = outcomes.filter(isUnchecked);
  const isSubstance = ({ kind }: Resource): boolean =>
    gaps.length === 0 || !/^(AppProject|Namespace)$/.test(kind);
  const hasJudged = whole > 0 || followed.instances.some(({ loose }) => loose.some(isSubstance));
  if (!hasJudged && failures.length === 0 && !hasErrors(findings))
    failures.push(nothingJudged(scope, applications.length, gaps));
  const coverage = {
    stages:
      scope.isWhole && !scope.generates && whole === applications.length
        ? (['input', 'synth', 'check'] as const)
        : [],
    unjudged: [],
  };
  const verdict = applyWaivers(findings, scope.waivers, coverage);
  const helm = clusters.some(({ rendered }) => rendered.length > 0)
    ? await renderer.tools.helmVersion()
    : undefined;
  return {
    ...verdict,
    findings: [...scope.findings, ...verdict.findings],
    skipped: gaps,
    failures,
    summary: `${whole} of ${count(applications.length, 'Application')} judged: ${count(objects, 'object')} for Kubernetes ${facts.kubernetes}${helm ? `, with Helm ${helm.replace(/\+.*/, '')}` : ''}.`,
    data: { helm, renders: renderer.counts, applications },
  };
}

function nothingJudged({ paths }: Scope, applications: number, skipped: readonly Unchecked[]): Failure {
  return applications === 0
    ? nothingToFollow(paths, skipped)
    : new Failure(
        'No Application could be rendered, so nothing was judged.',
        'Each is listed with its reason.',
      );
}
