import { SYNC_WAVE } from '../../../core/argocd/names';
import { mapAt, textAt, type Data } from '../../../core/data';
import { InputError } from '../../../core/errors';
import { matchesGlob } from '../../../core/glob';
import { annotationOf } from '../../../core/kubernetes/object';
import { reference } from '../../load/live/api';
import { CONFIG_MAP } from '../../load/live/kinds';
import { toData } from '../../load/yaml/nodes';
import { parseMap } from '../../load/yaml/parse';
import { legacyFinding } from '../../rules/legacy';
import { isApplication, liveSubject } from '../live/desired';
import { FORBIDDEN, type Survey } from './survey';

const KEY = 'resource.customizations.health.argoproj.io_Application';

/*
 * While a wave waits, the root syncs nothing newer, not even a revert. So only an Application's first rollout is waited
 * for, and for five minutes at most. The root is one of its own resources, and must not wait for itself.
 */
const SETTING = `${KEY}: |
  local os = require("os")
  local status = obj.status or {}
  local isSynced = (status.sync or {}).status == "Synced"
  local rollouts = #(status.history or {})
  local isNew = (obj.metadata.creationTimestamp or "") > os.date("!%Y-%m-%dT%H:%M:%SZ", os.time() - 300)
  local holdsWave = isNew and (obj.spec.syncPolicy or {}).automated ~= nil
    and (rollouts == 0 or (rollouts == 1 and isSynced))
  for _, one in ipairs(status.resources or {}) do
    if one.kind == "Application" and one.name == obj.metadata.name then
      holdsWave = false
    end
  end
  if holdsWave and not (isSynced and (status.health or {}).status == "Healthy") then
    return { status = "Progressing", message = "Its first rollout is under way." }
  end
  return { status = "Healthy" }`;

/** A line of the check that Stowage 0.1 printed, which waits for ever. */
const UNBOUNDED = 'return { status = health.status, message = health.message }';

/** The older form: all customizations in one YAML text, under keys that may be globs. */
function hasCombinedSetting(data: Data): boolean {
  try {
    const entries = Object.entries(toData(parseMap(textAt(data, ['resource.customizations']) ?? '')) as Data);
    return entries.some(
      ([kind, entry]) => matchesGlob(kind, 'argoproj.io/Application') && textAt(entry, ['health.lua']),
    );
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}

export async function surveyHealthSetting(survey: Survey): Promise<void> {
  const { desired, clusters } = survey;
  const children = desired.resources.filter((one) => one.folder === 'apps' && isApplication(one));
  if (new Set(children.map(({ object }) => annotationOf(object, SYNC_WAVE))).size < 2) return;
  const subject = liveSubject(desired, 'ConfigMap/argocd-cm');
  const { namespace } = desired.facts.argocd;
  const config = await survey.read(
    subject,
    'The health setting',
    clusters.argocd.get(reference(CONFIG_MAP, 'argocd-cm', namespace)),
  );
  if (config === FORBIDDEN) return;
  const data = mapAt(config, 'data');
  const script = textAt(data, [KEY])?.trim() ?? '';
  const hint = `Put this into the data of argocd-cm in ${namespace}:\n${SETTING}`;
  if (script.includes(UNBOUNDED)) {
    const message =
      "Argo CD's health check for Applications waits without end, so one unhealthy child keeps the root from syncing its fix.";
    survey.findings.push(legacyFinding('waves-hold-fixes', subject, { message, hint }));
  } else if (script === '' && !hasCombinedSetting(data)) {
    const message =
      'Argo CD has no health check for Applications, so a wave does not wait for the one before it.';
    survey.findings.push(legacyFinding('waves-do-not-wait', subject, { message, hint }));
  }
}
