import { Failure } from '../../../core/errors';
import { count } from '../../../core/text';
import { connect, type AccessOptions } from '../../load/live/connect';
import { NODE, SNAPSHOT_CLASS, STORAGE_CLASS } from '../../load/live/kinds';
import type { Colors } from '../../report/style';
import { table } from '../../report/table';
import { liveSubject, loadDesired } from '../live/desired';
import { shortRevision } from '../live/readiness';
import type { Report } from '../report';
import { judge } from '../synth/synthesize';
import { surveyApplications, type ApplicationRow } from './applications';
import { surveyClasses, type SurveyedClass } from './classes';
import { surveyHealthSetting } from './health-setting';
import { checkRegistration } from './registration';
import { nodeFacts } from './scheduling';
import { surveySecrets } from './secrets';
import { FORBIDDEN, Survey } from './survey';
import { surveyClaims, surveyVolumes } from './volumes';
import { checkReplicas, readWorkloads } from './workloads';

interface ClassRow extends Omit<SurveyedClass, 'live'> {
  /** Absent for a snapshot class, and when volumes may not be listed. */
  readonly boundVolumes?: number;
}

async function surveyNodes(survey: Survey): Promise<void> {
  const listing = survey.clusters.destination.list(NODE, nodeFacts);
  const nodes = await survey.read(
    liveSubject(survey.desired),
    'Controller replicas and driver registration',
    listing,
  );
  if (nodes === FORBIDDEN) return;
  const workloads = await readWorkloads(survey);
  checkReplicas(survey, workloads, nodes);
  await checkRegistration(survey, workloads, nodes);
}

function tables(
  applications: readonly ApplicationRow[],
  classes: readonly ClassRow[],
  colors: Colors,
): string {
  const applicationRows = applications.map(({ name, state, sync = '-', health = '-', version = '-' }) => [
    name,
    state,
    sync,
    health,
    shortRevision(version),
  ]);
  const classRows = classes.map(({ kind, name, state, boundVolumes = '-' }) => [
    `${kind}/${name}`,
    state,
    String(boundVolumes),
  ]);
  return [
    table(['APPLICATION', 'STATE', 'SYNC', 'HEALTH', 'VERSION'], applicationRows, colors),
    table(['CLASS', 'STATE', 'BOUND VOLUMES'], classRows, colors),
  ]
    .filter(Boolean)
    .join('\n\n');
}

export async function runStatus(root: string, cluster: string, options: AccessOptions): Promise<Report> {
  const about = { cluster, context: options.context };
  const desired = await loadDesired(root, cluster);
  if ('findings' in desired)
    return {
      ...desired,
      summary: `${cluster}: the cluster was not read.`,
      data: { ...about, applications: [], classes: [] },
    };

  const survey = new Survey(desired, await connect(desired.facts, options));
  const applications = await surveyApplications(survey);
  const storage = await surveyClasses(survey, STORAGE_CLASS);
  if (!storage.isListed && applications.every(({ state }) => state === 'not checked')) {
    throw new Failure(
      `The user of the context ${options.context} may read neither Applications nor StorageClasses.`,
      'Give it the roles in docs/apply-and-status.md.',
    );
  }
  const snapshots = await surveyClasses(survey, SNAPSHOT_CLASS);
  const known = storage.isListed ? new Map(storage.classes.map((one) => [one.name, one])) : undefined;
  const bound = await surveyVolumes(survey, known);
  await surveyClaims(survey, known);
  await surveySecrets(survey);
  await surveyNodes(survey);
  await surveyHealthSetting(survey);

  const classes: ClassRow[] = [
    ...storage.classes.map(({ live, ...row }) => ({
      ...row,
      boundVolumes: bound && (bound.get(row.name) ?? 0),
    })),
    ...snapshots.classes.map(({ live, ...row }) => row),
  ];
  const ready = applications.filter(({ sync, health }) => sync === 'Synced' && health === 'Healthy').length;
  const declared = classes.filter(({ state }) => state !== 'left over' && state !== 'not managed');
  const inStep = declared.filter(({ state }) => state === 'in step').length;
  return {
    // A waiver cannot be called unused when its check may not have run.
    ...judge(desired.synthesis, survey.findings, survey.skipped.length === 0 ? ['status'] : []),
    skipped: survey.skipped,
    body: (colors) => tables(applications, classes, colors),
    summary: `${cluster}: ${ready} of ${count(applications.length, 'Application')} Synced and Healthy, ${inStep} of ${count(declared.length, 'class', 'classes')} in step.`,
    data: { ...about, applications, classes },
  };
}
