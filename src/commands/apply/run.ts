import { once, setMaxListeners } from 'node:events';
import { Failure, messageOf } from '../../../core/errors';
import { hasErrors } from '../../../core/finding';
import { withoutUrlCredentials } from '../../../core/secrets';
import { connect } from '../../load/live/connect';
import type { Verdict } from '../../rules/waivers';
import { isApplication, loadDesired, type Desired } from '../live/desired';
import type { Report } from '../report';
import { judge } from '../synth/synthesize';
import type { ApplyOptions, Job } from './job';
import { Journal } from './journal';
import { inStages, needingPush } from './order';
import { preflight } from './preflight';
import { Progress } from './progress';
import { comparePushed } from './pushed';
import { applyReport, saveReport } from './report';
import { rollOut } from './rollout';

const LEFT_OUT = 'Left out by --unpushed: it reads this repository, or depends on an Application that does.';
const RUN_AGAIN = 'Run the same command again to go on. Nothing is applied twice.';

async function bootstrap(
  desired: Desired,
  parts: Pick<Job, 'options' | 'journal' | 'progress' | 'signal'>,
): Promise<void> {
  const { options, journal, progress, signal } = parts;
  const held = options.unpushed ? needingPush(desired) : undefined;
  for (const file of inStages(desired.files).flat()) {
    if (held?.has(file)) journal.leaveOut(file, isApplication(file.resource) ? LEFT_OUT : undefined);
    else journal.plan(file);
  }
  const pushed = options.unpushed ? undefined : await comparePushed(desired);
  journal.report(pushed?.findings ?? []);
  if (journal.hasFailed) return;

  const job = { ...parts, desired, pushed, clusters: await connect(desired.facts, options, signal) };
  const stages = inStages(desired.files.filter((file) => !held?.has(file)));
  progress.say(`Checking ${desired.facts.name} against the context ${options.context}`);
  await preflight(job, stages.flat());
  if (!journal.hasFailed && !options.dryRun) await rollOut(job, stages);
}

/** Checks, applies and waits. When `signal` ends, it stops at once and still saves the report. */
export async function runApply(
  root: string,
  name: string,
  options: ApplyOptions,
  signal: AbortSignal,
): Promise<Report> {
  setMaxListeners(0, signal);
  const progress = new Progress();
  const journal = new Journal(progress, options.dryRun ?? false);
  const conclude = (verdict: Verdict, failure?: Failure): Report => {
    const hasFailed = failure !== undefined || hasErrors(verdict.findings);
    const report = {
      ...applyReport(name, options, journal, verdict, hasFailed),
      failures: failure && [failure],
    };
    if (options.report !== undefined) saveReport(options.report, report, journal.entries);
    return report;
  };
  let verdict = (): Verdict => ({ findings: [], waived: [] });
  // Fails now if the folder cannot be written, and a run that is killed leaves no earlier success behind.
  conclude(verdict(), new Failure('The run did not finish.', RUN_AGAIN));

  try {
    const desired = await loadDesired(root, name);
    if ('findings' in desired) return conclude(desired);
    verdict = () => judge(desired.synthesis, journal.findings);
    // A credential plugin that waits for a person takes no notice of the signal.
    await Promise.race([bootstrap(desired, { options, journal, progress, signal }), once(signal, 'abort')]);
    signal.throwIfAborted();
  } catch (cause) {
    const error = signal.aborted ? new Failure('Interrupted.', RUN_AGAIN) : cause;
    progress.stop();
    const hint = error instanceof Failure ? error.hint : RUN_AGAIN;
    const report = conclude(verdict(), new Failure(withoutUrlCredentials(messageOf(error)), hint));
    // Whoever has had something written to the cluster needs to know how far it went.
    if (error instanceof Failure && journal.entries.some(({ isWritten }) => isWritten)) return report;
    throw error;
  }
  return conclude(verdict());
}
