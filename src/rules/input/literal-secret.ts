import { formatPath, unique, type Path } from '../../../core/data';
import type { Subject } from '../../../core/finding';
import type { Release } from '../../../core/model/release';
import { isProject, type Resource } from '../../../core/model/resource';
import type { Observation, Rule } from '../../../core/model/rule';
import * as read from '../../../core/read';
import { findSecrets, hasUrlCredentials, mayHoldSecret } from '../../../core/secrets';
import { isStandIn } from '../../../core/stand-ins';

/** Whatever a Secret holds is a secret, unless something else fills it in. Then settings may stand beside that. */
function literalContent({ object }: Resource): Path[] {
  const entries = ['data', 'stringData'].flatMap((field) =>
    Object.entries(read.map(object[field]))
      .filter(([, value]) => Boolean(value))
      .map(([key, value]) => {
        const isEncoded = field === 'data' && /^[A-Za-z\d+/=\s]+$/.test(String(value));
        return {
          field,
          key,
          text: isEncoded ? Buffer.from(String(value), 'base64').toString() : String(value),
        };
      }),
  );
  const isFilledIn = entries.some(({ text }) => isStandIn(text));
  const literal = entries.filter(
    ({ key, text }) =>
      !isFilledIn ||
      findSecrets({ [key]: text }).length > 0 ||
      (!isStandIn(text) && !/^(url|user(name)?)$/i.test(key) && mayHoldSecret([key], text)),
  );
  return unique(literal.map(({ field }) => [field]));
}

function secretsInObject(one: Resource): Path[] {
  const { object, folder } = one;
  if (one.kind === 'Secret') {
    return folder === undefined ? [] : literalContent(one);
  }
  const { labels, annotations } = object.metadata;
  const { parameters, mountOptions } = object;
  const sourceRepos = isProject(one) ? one.sourceRepos : undefined;
  const parts = folder === 'extras' ? object : { labels, annotations, parameters, mountOptions, sourceRepos };
  return findSecrets(parts).map(({ path }) => path);
}

function secretsInRelease({ values, address }: Release): Path[] {
  const paths = findSecrets(values).map(({ path }) => ['values', ...path]);
  return hasUrlCredentials(address.repo) ? [...paths, ['source', 'repo']] : paths;
}

function observe(subject: Subject, paths: readonly Path[]): Observation[] {
  const hint = 'Put it in a Secret and refer to that by name. Replace it if it has been pushed.';
  return paths.map((at) => ({
    subject,
    at,
    message: `${formatPath(at)} holds a literal secret, which would be committed.`,
    hint,
  }));
}

export const literalSecret = {
  id: 'literal-secret',
  stage: 'synth',
  severity: 'error',
  why: 'A token, password or private key would be committed, and shown to all who can read the Application. References such as `${VAR}` or `<path:…>`, placeholders, and what SOPS or Sealed Secrets have encrypted are left alone.',
  fix: 'Put it in a Secret, refer to that by name, and replace the value if it has been pushed.',
  cluster: ({ releases, written }) => [
    ...releases.flatMap((one) => observe(one, secretsInRelease(one))),
    ...written.flatMap((one) => observe(one, secretsInObject(one))),
  ],
} satisfies Rule;
