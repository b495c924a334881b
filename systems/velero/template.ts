import { labelSelector } from '../../core/kubernetes/selectors';
import * as read from '../../core/read';
import type { BackupRetention } from '../common/backup';
import { durationHours } from '../common/backup-times';

const toggle = read.optional(read.flag);

/** The `spec.template` of a Schedule, which is the `spec` of each of its Backups. */
export const readTemplate = read.shape({
  includedNamespaces: read.texts,
  excludedNamespaces: read.texts,
  includedResources: read.texts,
  excludedResources: read.texts,
  includeClusterResources: toggle,
  includedNamespaceScopedResources: read.texts,
  excludedNamespaceScopedResources: read.texts,
  includedClusterScopedResources: read.texts,
  excludedClusterScopedResources: read.texts,
  labelSelector,
  orLabelSelectors: read.list(labelSelector),
  defaultVolumesToFsBackup: toggle,
  defaultVolumesToRestic: toggle,
  snapshotVolumes: toggle,
  snapshotMoveData: toggle,
  storageLocation: read.text,
  volumeSnapshotLocations: read.texts,
  resourcePolicy: read.shape({ kind: read.text, name: read.text }),
  ttl: read.text,
});

export type Template = ReturnType<typeof readTemplate>;

/** Velero takes a ttl that is absent or zero for its default. */
const ttlHours = (ttl: string): number | undefined =>
  ttl === '' || ttl === '0' ? 0 : durationHours(ttl.replace(/^\+/, ''));

export function retentionOf({ ttl }: Template, defaultTtl: string): BackupRetention | undefined {
  const hours = ttlHours(ttl) === 0 ? ttlHours(defaultTtl) : ttlHours(ttl);
  if (hours === undefined) return undefined;
  return { hours, text: hours % 24 === 0 ? `${hours / 24}d` : `${Number(hours.toFixed(2))}h` };
}

export function usesOldFilters(template: Template): boolean {
  const { includedResources, excludedResources, includeClusterResources } = template;
  return includedResources.length + excludedResources.length > 0 || includeClusterResources !== undefined;
}

const FILTERS = ['Namespaces', 'Resources', 'NamespaceScopedResources', 'ClusterScopedResources'] as const;

function filterFault(template: Template, filter: (typeof FILTERS)[number]): string | undefined {
  const included = new Set(template[`included${filter}`]);
  const excluded = new Set(template[`excluded${filter}`]);
  if (included.has('*') && included.size > 1) return `included${filter} has "*" beside other entries`;
  const mayExcludeAll = filter.includes('Scoped') && excluded.size === 1 && included.size === 0;
  if (excluded.has('*') && !mayExcludeAll) return `excluded${filter} has "*"`;
  const inBoth = [...excluded].find((entry) => included.has(entry));
  return inBoth && `${inBoth} is in both included${filter} and excluded${filter}`;
}

function isNamespacePattern(pattern: string): boolean {
  if (pattern.length > 63 || pattern.includes('**')) return false;
  const hasStrayBracket = /[[\]]/.test(pattern.replace(/\[[^\]]{1,63}\]/g, ''));
  return !hasStrayBracket && /^([a-z\d]([a-z\d-]*[a-z\d])?)?$/.test(pattern.replace(/[*?[\]]/g, 'x'));
}

/** Why Velero fails every Backup with this template. */
export function templateFault(template: Template): string | undefined {
  if (ttlHours(template.ttl) === undefined) return `the ttl ${template.ttl} is no duration such as 720h`;
  if (template.labelSelector && template.orLabelSelectors.length > 0)
    return 'it has both labelSelector and orLabelSelectors';
  const usesScopedFilters = FILTERS.filter((filter) => filter.includes('Scoped')).some(
    (filter) => template[`included${filter}`].length + template[`excluded${filter}`].length > 0,
  );
  if (usesScopedFilters && usesOldFilters(template))
    return 'it mixes the scoped resource filters with includedResources, excludedResources or includeClusterResources';
  const patterns = [...template.includedNamespaces, ...template.excludedNamespaces];
  const invalid = patterns.find((pattern) => !isNamespacePattern(pattern));
  if (invalid) return `${invalid} is neither the name of a namespace nor a glob`;
  return FILTERS.map((filter) => filterFault(template, filter)).find(Boolean);
}
