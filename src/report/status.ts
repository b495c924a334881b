import { shortRevision } from '../../core/argocd/live-application';
import type { StatusReport } from '../commands/status/run';
import type { Colors } from './style';
import { table } from './table';

export function statusText({ data }: StatusReport, colors: Colors): string {
  const applications = data.applications.map(({ name, state, sync, health, version }) =>
    [name, state, sync, health, version && shortRevision(version)].map((cell) => cell ?? '-'),
  );
  const classes = data.classes.map((storageClass) => [
    `${storageClass.kind}/${storageClass.name}`,
    storageClass.state,
    `${storageClass.boundVolumes ?? '-'}`,
  ]);
  const tables = [
    table(['APPLICATION', 'STATE', 'SYNC', 'HEALTH', 'VERSION'], applications, colors),
    table(['CLASS', 'STATE', 'BOUND VOLUMES'], classes, colors),
  ];
  return tables.filter(Boolean).join('\n\n');
}
