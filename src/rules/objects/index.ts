import type { Cluster } from '../../../core/cluster';
import type { Finding } from '../../../core/finding';
import { argocdVersions, syncOptions } from './argocd-fields';
import { builtinClassConflicts, classPitfalls, defaultClasses } from './classes';
import { literalSecrets } from './literal-secrets';
import { duplicateNames, invalidNames } from './names';
import { driverPitfalls, floatingVersions, nullValues } from './releases';
import { snapshotClasses, snapshotControllers } from './snapshots';

const RULES = [
  invalidNames,
  duplicateNames,
  floatingVersions,
  literalSecrets,
  nullValues,
  driverPitfalls,
  classPitfalls,
  defaultClasses,
  builtinClassConflicts,
  snapshotClasses,
  snapshotControllers,
  syncOptions,
  argocdVersions,
];

/** The rules that need only the objects, whoever wrote them. */
export function objectFindings(model: Cluster): Finding[] {
  return RULES.flatMap((rule) => rule(model));
}
