import { isFinding } from '../../core/finding';
import type { Comparison } from '../../core/model/comparison';
import { once } from '../../core/read';
import { DIST } from '../generate/files';
import { mentions } from '../load/sources/resolved-source';
import type { RootSet } from '../load/sources/root-set';
import { RULES } from '../rules';
import { changesBackups, mayEscapeBackups } from '../rules/backups/context';
import { DATA_RULES } from '../rules/backups/declared';
import { BACKUP_WORDS } from '../rules/backups/marks';
import { judgeChange } from '../rules/judge';

const MANIFEST = /\.(ya?ml|json|jsonnet|libsonnet|tpl)$/;

/** Reading the files costs far less than rendering every Application. */
const mayDeclareBackups = once((rootSet: RootSet): boolean => {
  const tree = rootSet.tree();
  const isOfOtherCluster = (path: string): boolean =>
    rootSet.sourceMap !== undefined &&
    `/${path}`.includes(`/${DIST}/`) &&
    !`/${path}`.includes(`/${DIST}/${rootSet.facts.name}/`);
  return tree.paths.some(
    (path) => MANIFEST.test(path) && !isOfOtherCluster(path) && mentions(tree, path, BACKUP_WORDS),
  );
});

/** Such an error says whether the data has a backup. */
function endangersData(comparison: Comparison): boolean {
  const rules = DATA_RULES.flatMap((id) => RULES.get(id) ?? []);
  return judgeChange(comparison, rules).some((result) => isFinding(result) && result.severity === 'error');
}

/** Whether the claims or the backups of the unaffected Applications matter. `rootSet` is the working tree's. */
export function needsBackupContext(comparison: Comparison, rootSet: RootSet): boolean {
  return (
    changesBackups(comparison) ||
    ((mayEscapeBackups(comparison) || endangersData(comparison)) && mayDeclareBackups(rootSet))
  );
}
