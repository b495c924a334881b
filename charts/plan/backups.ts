import { sumDuration } from '../../core/duration';
import { hoursOfRuns, runsPerDay, toFiveFields } from '../../core/kubernetes/api/schedule';
import type { BackupProps } from '../props/storage-class';
import { backupName, isLonghorn } from './backup-names';
import type { ClassPlan } from './classes';
import type { ComponentPlan } from './components';

const RETAIN_UNITS = { h: 1, d: 24, w: 7 * 24 };

/** The `backup` of one class. */
export interface BackupPlan {
  readonly name: string;
  readonly props: BackupProps;
  readonly storageClass: ClassPlan;
  readonly component: ComponentPlan;
  readonly tool: 'longhorn' | 'velero';
  /** The component that installs the tool. */
  readonly installer?: ComponentPlan;
}

/** How many backups `retain` stands for. */
export function retainedCount({ schedule, retain }: BackupProps): number {
  const hours = sumDuration(String(retain), RETAIN_UNITS);
  if (hours === undefined) return Number(retain);
  const runs = (hours / 24) * (runsPerDay(toFiveFields(schedule)) ?? 1);
  return Math.max(1, Math.ceil(Number(runs.toFixed(6))));
}

/** For how many hours `retain` keeps a backup. A count lasts through the schedule's longest pause. */
export function retainedHours({ schedule, retain }: BackupProps): number {
  return sumDuration(String(retain), RETAIN_UNITS) ?? Math.ceil(hoursOfRuns(schedule, Number(retain)) ?? 0);
}

function installs({ driver, release, config }: ComponentPlan, chart: string): boolean {
  return [driver.chart?.upstream?.name, release?.address.chart, config.source?.valuesKey].includes(chart);
}

export function planBackups(components: readonly ComponentPlan[]): BackupPlan[] {
  return components.flatMap((component) =>
    component.classes.flatMap((storageClass): BackupPlan[] => {
      const props = storageClass.props.backup;
      if (!props) return [];
      const tool = isLonghorn(storageClass) ? 'longhorn' : 'velero';
      const installer = components.find((other) => installs(other, tool));
      return [{ name: backupName(storageClass.name), props, storageClass, component, tool, installer }];
    }),
  );
}
