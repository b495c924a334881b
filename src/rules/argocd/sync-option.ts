import type { Detail } from '../../../core/finding';
import { isApplication } from '../../../core/model/resource';
import type { Rule } from '../../../core/model/rule';
import { nearest } from '../../../core/suggest';

const SWITCHES =
  'ApplyOutOfSyncOnly ClientSideApplyMigration CreateNamespace FailOnSharedResource PruneLast Replace ' +
  'RespectIgnoreDifferences ServerSideApply SkipDryRunOnMissingResource Validate';

/** The values of each option. */
const OPTIONS = new Map([
  ...SWITCHES.split(' ').map((name): [string, string[]] => [name, ['true', 'false']]),
  ['PrunePropagationPolicy', ['background', 'foreground', 'orphan']],
  ['Prune', ['true', 'false', 'confirm']],
  ['Delete', ['true', 'false', 'confirm']],
]);

const spellingsOf = (name = ''): string[] => (OPTIONS.get(name) ?? []).map((value) => `${name}=${value}`);

function faultOf(option: string, isGenerated: boolean): Detail | undefined {
  const name = option.replace(/=.*/, '');
  if (spellingsOf(name).includes(option)) return undefined;
  if (option.startsWith('Force=')) {
    const hint = "Argo CD reads it only from an object's own argocd.argoproj.io/sync-options. Remove it.";
    return {
      severity: 'warning',
      message: `${option} does nothing among an Application's sync options.`,
      hint,
    };
  }
  const message = `Argo CD knows no sync option ${option}, and ignores it.`;
  if (option.startsWith('ServerSideDiff'))
    return {
      severity: 'warning',
      message,
      hint: 'Move it to the annotation argocd.argoproj.io/compare-options.',
    };
  const meant = nearest(option, spellingsOf(nearest(name, OPTIONS.keys())));
  // An option that resembles none may be newer than this list.
  const severity = meant && isGenerated ? 'error' : 'warning';
  return { severity, message, hint: meant ? `Did you mean ${meant}?` : 'Remove it.' };
}

export const syncOption: Rule = {
  id: 'sync-option',
  stage: 'synth',
  severity: 'error',
  why: 'Argo CD accepts any text as a sync option and ignores what it does not know. Others race with Stowage.',
  fix: 'Use the suggested option, or remove it.',
  cluster: ({ written }) =>
    written
      .filter(isApplication)
      .flatMap((subject) =>
        subject.syncOptions
          .flatMap((option) => faultOf(option, subject.folder !== undefined) ?? [])
          .map((fault) => ({ ...fault, subject, at: ['sync', 'options'] })),
      ),
};
