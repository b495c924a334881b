import { formatPath, unique, type Path } from '../../../core/data';
import type { Subject } from '../../../core/finding';
import type { Release } from '../../../core/model/release';
import { isProject, type Resource } from '../../../core/model/resource';
import type { Observation, Rule } from '../../../core/model/rule';
import * as read from '../../../core/read';
import { findSecrets, hasUrlCredentials, mayHoldSecret } from '../../../core/secrets';
import { isStandIn } from '../../../core/stand-ins';
import { afterLast } from '../../../core/text';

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

const pathsOfSecrets = (data: unknown): Path[] => findSecrets(data).map(({ path }) => path);

/** Looks only where a secret is never meant to be. */
function secretsInSettings(resource: Resource): Observation[] {
  if (resource.kind === 'Secret') return [];
  const {
    metadata: { labels, annotations },
    parameters,
    mountOptions,
  } = resource.object;
  const sourceRepos = isProject(resource) ? resource.sourceRepos : undefined;
  return observe(resource, pathsOfSecrets({ labels, annotations, parameters, mountOptions, sourceRepos }));
}

export function secretsAnywhereIn(resource: Resource): Observation[] {
  return observe(
    resource,
    resource.kind === 'Secret' ? literalContent(resource) : pathsOfSecrets(resource.object),
  );
}

/** As under `lifespans.access_token`. */
const LIFETIME = /^(\d{1,4} ?([smhd]|(second|minute|hour|day|week)s?)( and | )?){1,3}$/;
const CRYPT_HASH = /^\$(\d[a-z]?|argon2\w*|apr1|pbkdf2[\w-]*)\$/;
const SAMPLE_WORDS = ['pass', 'password', 'secret', 'token', 'root', 'admin', 'user', 'local', 'test'];

/** Such as `postgresql.auth.password: postgresql`. People copy a chart's values whole, with its samples. */
function isSample(text: string, path: Path, { chartName }: Release): boolean {
  const known = [
    ...SAMPLE_WORDS,
    ...[chartName, ...path]
      .join(' ')
      .toLowerCase()
      .split(/[^a-z]+/),
  ];
  return text
    .toLowerCase()
    .split(/[-_]/)
    .every((word) => known.includes(word));
}

export function secretsInRelease(release: Release): Observation[] {
  const { values, address } = release;
  const found = findSecrets(values).filter(({ text }) => !CRYPT_HASH.test(text) && !LIFETIME.test(text));
  return [
    ...found.flatMap(({ path, text }) => {
      const severity = isSample(afterLast(text, '='), path, release) ? 'warning' : undefined;
      return observe(release, [['values', ...path]]).map(
        (observation) => ({ ...observation, severity }) as const,
      );
    }),
    ...(hasUrlCredentials(address.repo) ? observe(release, [['source', 'repo']]) : []),
  ];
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
  why: "A token, password or private key would be committed, and shown to all who can read the Application. References such as `${VAR}` or `<path:…>`, placeholders, and what SOPS or Sealed Secrets have encrypted are left alone. In somebody's manifests, a sample such as `password: password` is a warning.",
  fix: 'Put it in a Secret, refer to that by name, and replace the value if it has been pushed.',
  cluster: ({ releases, written }) => [
    ...releases.flatMap(secretsInRelease),
    ...written.flatMap(secretsInSettings),
  ],
} satisfies Rule;
