import { existsSync } from 'node:fs';
import { join, posix, resolve } from 'node:path';
import { parse } from 'yaml';
import { textsAt, valueAt } from '../../../core/data';
import { Failure, unlessThrows } from '../../../core/errors';
import { readText } from '../../load/tree/files';
import { forgejoFolder, forgeOf, GITLAB_FILE, type Forge } from './forge';
import { due } from './files';
import { repoOf } from './git';
import { jobText, suffixOf, type Job } from './job-text';
import { packageSource } from './package-source';

export interface JobRequest {
  readonly forge?: Forge;
  /** The repository's URL, if it is not the Git remote. */
  readonly url?: string;
  readonly package: string;
  /** Whether the repository's own package.json brings Stowage. */
  readonly isGenerated: boolean;
}

export interface PlannedJob {
  /** The one file to write, by its path from the folder of stowage.yaml. */
  readonly files: Record<string, string>;
  /** What npm is asked for. */
  readonly spec: string;
  readonly steps: readonly string[];
}

interface Place extends Pick<Job, 'stage'> {
  /** From the top of the repository. */
  readonly file: string;
  readonly steps: readonly string[];
}

const REQUIRE: Record<Forge, string> = {
  github: "In the branch's rules, require the review job, and either up-to-date branches or the merge queue.",
  gitlab:
    'Set the CI/CD variable STOWAGE_COMMENT_TOKEN, as the job says. Require pipelines to succeed, and either fast-forward merges or merge trains.',
  forgejo:
    "In the branch's protection, require the review job, and block the merge of outdated pull requests.",
};

/** A pipeline that exists is left as it is, and can include the jobs from a file of their own. */
function gitlabPlace(top: string, suffix: string): Place {
  const text = existsSync(join(top, GITLAB_FILE)) ? readText(join(top, GITLAB_FILE)) : undefined;
  if (text === undefined || text.includes(`\nstowage${suffix}-review:`))
    return { file: GITLAB_FILE, steps: [] };
  const pipeline = unlessThrows((): unknown => parse(text, { logLevel: 'error' }));
  const stages = textsAt(pipeline, 'stages').filter((stage) => !stage.startsWith('.'));
  const file = `.gitlab/stowage${suffix}.yml`;
  const steps = due({
    [`Add \`- local: ${file}\` to \`include\` in ${GITLAB_FILE}. Until then the review does not run.`]:
      !text.includes(file),
    [`Make sure that workflow:rules in ${GITLAB_FILE} allow \`$CI_PIPELINE_SOURCE == "merge_request_event"\`.`]:
      valueAt(pipeline, 'workflow.rules') !== undefined && !text.includes('merge_request_event'),
  });
  return { file, steps, stage: stages.includes('test') ? undefined : stages[0] };
}

/** Works out the review job for the repository that `folder` is in. The job goes to the top, where the forge reads it. */
export async function planJob(folder: string, request: JobRequest): Promise<PlannedJob> {
  const { url = request.url, path } = await repoOf(folder);
  const toTop = path?.replace(/[^/]+/g, '..') ?? '.';
  const top = resolve(folder, toTop);
  const known = request.forge ?? forgeOf(url, top);
  const forge = known ?? 'github';
  const { spec, action, steps } = await packageSource(request.package, folder, top);
  if (action && forge !== 'github')
    throw new Failure(`${request.package} names a GitHub Action.`, 'Give --package a Git URL or an archive.');
  const workflows = forge === 'github' ? '.github/workflows' : forgejoFolder(url, top);
  const place: Place =
    forge === 'gitlab'
      ? gitlabPlace(top, suffixOf(path))
      : { file: `${workflows}/stowage${suffixOf(path)}.yaml`, steps: [] };
  const text = jobText({ forge, path, action, stage: place.stage, ...(!request.isGenerated && { spec }) });
  const file = posix.join(toTop, place.file);
  const isOther = existsSync(join(folder, file)) && readText(join(folder, file)) !== text;
  const ofFile = due({
    [`The job for Forgejo belongs in ${workflows}, because Forgejo would stop reading that folder if .forgejo/workflows existed.`]:
      forge === 'forgejo' && workflows.startsWith('.github/'),
    [`${file} differs from the job that this command would write. To replace it, delete it and run this again.`]:
      isOther,
    'The remote does not show its forge, so the job is for GitHub. For another, delete it and run this again with --ci.':
      known === undefined,
  });
  const all = [...(isOther && !request.isGenerated ? [] : steps), ...ofFile, ...place.steps, REQUIRE[forge]];
  return { files: { [file]: text }, spec, steps: all };
}
