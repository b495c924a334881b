import { formatPath, unique, type Path } from '../../../core/data';
import type { Severity, Subject } from '../../../core/finding';
import type { Release } from '../../../core/model/release';
import { once } from '../../../core/read';
import { isProject, type Resource } from '../../../core/model/resource';
import { defineRule, type Observation } from '../../../core/model/rule';
import * as read from '../../../core/read';
import { findSecrets, hasUrlCredentials, mayHoldSecret } from '../../../core/secrets';
import { isStandIn } from '../../../core/stand-ins';
import { afterLast } from '../../../core/text';

/** Every entry of a Secret counts as a secret. If a tool fills some entries in, the others may be plain settings. */
function literalContent({ object }: Resource): Path[] {
  const entries = ['data', 'stringData'].flatMap((field) =>
    Object.entries(read.map(object[field]))
      .filter(([, value]) => Boolean(value))
      .map(([key, value]) => {
        const isEncoded = field === 'data' && /^[A-Za-z\d+/=\s]+$/.test(String(value));
        const text = isEncoded ? Buffer.from(String(value), 'base64').toString() : String(value);
        return { field, key, text };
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

const pathsOfSecrets = (data: unknown): Path[] => findSecrets(data).map(({ path }) => path);

/** Looks only at the fields that are never meant to hold a secret. */
export function secretsInSettings(resource: Resource): Observation[] {
  if (resource.kind === 'Secret') return [];
  const { labels, annotations } = resource.object.metadata;
  const { parameters, mountOptions } = resource.object;
  const sourceRepos = isProject(resource) ? resource.sourceRepos : undefined;
  return observe(resource, pathsOfSecrets({ labels, annotations, parameters, mountOptions, sourceRepos }));
}

export function secretsAnywhereIn(resource: Resource): Observation[] {
  const paths = resource.kind === 'Secret' ? literalContent(resource) : pathsOfSecrets(resource.object);
  return observe(resource, paths);
}

/** A duration is no secret, even under a key such as `lifespans.access_token`. */
const LIFETIME = /^(\d{1,4} ?([smhd]|(second|minute|hour|day|week)s?)( and | )?){1,3}$/;
const CRYPT_HASH = /^\$(\d[a-z]?|argon2\w*|apr1|pbkdf2[\w-]*)\$/;
const SAMPLE_WORDS = ['pass', 'password', 'secret', 'token', 'root', 'admin', 'user', 'local', 'test'];

/** People copy a chart's values whole, with samples such as `postgresql.auth.password: postgresql`. */
function isSample(text: string, path: Path, { chartName }: Release): boolean {
  const context = [chartName, ...path].join(' ').toLowerCase();
  const known = [...SAMPLE_WORDS, ...context.split(/[^a-z]+/)];
  const words = text.toLowerCase().split(/[-_]/);
  return words.every((word) => known.includes(word));
}

export const secretsInRelease = once((release: Release): Observation[] => {
  const inValues = findSecrets(release.values).flatMap(({ path, text }) => {
    if (CRYPT_HASH.test(text) || LIFETIME.test(text)) return [];
    const severity = isSample(afterLast(text, '='), path, release) ? 'warning' : 'error';
    return observe(release, [['values', ...path]], severity);
  });
  return [
    ...inValues,
    ...observe(release, hasUrlCredentials(release.address.repo) ? [['source', 'repo']] : []),
  ];
});

function observe(subject: Subject, paths: readonly Path[], severity?: Severity): Observation[] {
  const hint = 'Put it in a Secret and refer to that by name. Replace it if it has been pushed.';
  return paths.map((at) => {
    const message = `${formatPath(at)} holds a literal secret, which would be committed.`;
    return { subject, at, severity, message, hint };
  });
}

export const literalSecret = defineRule('literal-secret', 'synth', {
  why: 'A token, password or private key would be committed, and shown to all who can read the Application. References such as `${VAR}` or `<path:…>`, placeholders, and what SOPS or Sealed Secrets have encrypted are left alone. A sample such as `password: password` is a warning, though `synth` refuses to write one.',
  fix: 'Put it in a Secret, refer to that by name, and replace the value if it has been pushed.',
  cluster: ({ releases, written }) => [
    ...releases.flatMap(secretsInRelease),
    ...written.flatMap(secretsInSettings),
  ],
});
