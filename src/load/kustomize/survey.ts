import type { Requirement } from '../../../core/argocd/requirements';
import { cached, canonical, compareText } from '../../../core/data';
import { Failure } from '../../../core/errors';
import { once } from '../../../core/read';
import { keepFact, recallFact } from '../tree/file-facts';
import type { InflatedChart } from './helm-charts';
import { optionsOf, type KustomizeJob } from './options';
import { Plan } from './plan';

/** What is known of a build without running it. */
export interface Survey {
  /** The paths that it can read, even those that do not exist. */
  readonly inputs: readonly string[];
  readonly remoteInputs: readonly string[];
  readonly charts: readonly InflatedChart[];
  readonly skippedFiles: readonly string[];
  readonly requirements: readonly Requirement[];
}

/** A survey, and all that it depends on. */
interface KeptSurvey {
  readonly survey: Survey;
  readonly contentIds: readonly (string | undefined)[];
  /** The remote bases, none of which led back to the files under review. */
  readonly remoteBases: readonly (readonly [url: string, ref: string])[];
}

/** Charts know the names that findings give to their files, so each way of naming files has its own surveys. */
const keptSurveys = once<object, Map<string, KeptSurvey[]>>(() => new Map());
const UNNAMED = {};

function holdsFor({ survey, contentIds, remoteBases }: KeptSurvey, job: KustomizeJob): boolean {
  return (
    survey.inputs.every((path, index) => job.snapshot.contentId(path) === contentIds[index]) &&
    !remoteBases.some(([url, ref]) => job.reviewedFiles?.(url, ref))
  );
}

/**
 * Follows a kustomization through its bases. It never throws. Most kustomizations are the same on both sides of a change,
 * and in earlier commits, so a survey is used again wherever none of its inputs differs.
 */
export function surveyKustomization(job: KustomizeJob): Survey {
  const { snapshot, folder, source } = job;
  const key = canonical([folder, source.written.kustomize, Boolean(source.written.plugin)]);
  const kept = cached(keptSurveys(snapshot.shown ?? UNNAMED), key, (): KeptSurvey[] => []);
  const ofEarlierRun = recallFact(`survey ${key}`) as KeptSurvey | undefined;
  const known = [ofEarlierRun ?? [], kept].flat().findLast((candidate) => holdsFor(candidate, job));
  if (known) return known.survey;

  const remoteBases: [string, string][] = [];
  const reviewedFiles: KustomizeJob['reviewedFiles'] = (url, ref) => {
    remoteBases.push([url, ref]);
    return job.reviewedFiles?.(url, ref);
  };
  const { finder, charts, skippedFiles, requirements, errors } = new Plan({ ...job, reviewedFiles });
  const survey = {
    inputs: [...finder.inputs].sort(compareText),
    remoteInputs: [...finder.remoteInputs],
    charts,
    skippedFiles,
    requirements: requirements.list(optionsOf(job).version),
  };
  const entry = { survey, remoteBases, contentIds: survey.inputs.map((path) => snapshot.contentId(path)) };
  const isComplete = !errors.some((error) => error instanceof Failure);
  if (!isComplete || entry.contentIds.includes(undefined) || !holdsFor(entry, job)) return survey;
  // Only the first, which is that of the base, is worth keeping for the next run. A chart is not plain data.
  if (kept.length === 0 && charts.length === 0 && errors.length === 0) keepFact(`survey ${key}`, entry);
  kept.push(entry);
  return survey;
}
