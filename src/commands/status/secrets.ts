import { groupBy, mapAt, unique } from '../../../core/data';
import { reference, type KubeApi } from '../../load/live/api';
import { SECRET } from '../../load/live/kinds';
import { legacyFinding } from '../../rules/legacy';
import { some } from '../live/differences';
import { secretUses, type SecretUse } from './secret-references';
import { FORBIDDEN, type Survey } from './survey';

/** The keys that hold something. No value gets past this function. */
async function filledKeys(api: KubeApi, { name, namespace }: SecretUse): Promise<string[] | undefined> {
  const secret = await api.get(reference(SECRET, name, namespace));
  return secret && Object.entries(mapAt(secret, 'data')).flatMap(([key, value]) => (value ? [key] : []));
}

export async function surveySecrets(survey: Survey): Promise<void> {
  const all = unique(secretUses(survey.desired), ({ subject, namespace, name, key }) =>
    [subject.target, namespace, name, key].join(' '),
  );
  for (const [id, uses] of groupBy(all, ({ namespace, name }) => `${namespace}/${name}`)) {
    const [first] = uses;
    if (first.namespace === '' || /\$\{|\{\{/.test(id)) {
      survey.skip(first.subject, `The Secret ${id}: its name or namespace is not known before it is used.`);
      continue;
    }
    const keys = await survey.read(
      first.subject,
      `The Secret ${id}`,
      filledKeys(survey.clusters.destination, first),
    );
    if (keys === FORBIDDEN) continue;
    for (const { subject, at, key } of uses) {
      if (keys && (key === undefined || keys.includes(key))) continue;
      const [message, hint] = keys
        ? [
            `The Secret ${id} has no value under the key ${key}.`,
            `Add it, or correct the reference. Its keys: ${some(keys) || 'none'}.`,
          ]
        : [
            `The Secret ${id} does not exist.`,
            `Create it${key === undefined ? '' : ` with the key ${key}`}, or correct the reference.`,
          ];
      survey.findings.push(legacyFinding('missing-secret', subject, { at, message, hint }));
    }
  }
}
