/* A volume gets the jobs of its class only when it is provisioned, so Git does not show the jobs of older volumes. */
import { textAt, textsAt } from '../../core/data';
import type { Cluster } from '../../core/model/cluster';
import type { Resource } from '../../core/model/resource';
import type { UnprotectedVolumes } from '../common/backup';
import { objectsOfKind } from '../common/backup-objects';
import { GROUP } from './settings';
import { asksFor, JOB, labelsOfSelector, PROVISIONER } from './volumes';

const DEFAULT_GROUP = '[{"name":"default","isGroup":true}]';

/** The backup jobs of a volume that was provisioned with this selector. */
function jobsOf(selector: string | undefined, cluster: Cluster): Resource[] {
  const labels = labelsOfSelector(selector || DEFAULT_GROUP);
  return objectsOfKind(cluster, { group: GROUP, kind: 'RecurringJob' }).filter(
    ({ name, object }) =>
      textAt(object, 'spec.task')?.startsWith('backup') &&
      asksFor(labels, name, textsAt(object, 'spec.groups')),
  );
}

export function olderVolumes(before: Cluster, after: Cluster): UnprotectedVolumes[] {
  return after.storageClasses.flatMap((subject) => {
    const old = before.storageClasses.find(({ name }) => name === subject.name);
    if (!old || subject.provisioner !== PROVISIONER) return [];
    const [from, to] = [old, subject].map(({ parameters }) => parameters.recurringJobSelector);
    const [job] = jobsOf(to, after);
    if (!job) return [];
    const hint = `Give each such claim the labels ${JOB}source: enabled and ${JOB}${job.name}: enabled. Or put the job into the group default, which has every volume without a job; in a cluster file, that is backup.defaultGroup: true.`;
    if (jobsOf(from, after).length === 0) {
      const message = `${job.target} backs up only new volumes of ${subject.name}. Those that exist keep the jobs that they were provisioned with, and none of these is a backup.`;
      return { subject, message, hint };
    }
    const hadDefault = jobsOf(undefined, before).some(({ name }) => name === job.name);
    if (!hadDefault || jobsOf(undefined, after).length > 0) return [];
    const message = `${job.target} leaves the group default. Volumes of ${subject.name} that are older than the class's recurringJobSelector lose their backup.`;
    return { subject, message, hint };
  });
}
