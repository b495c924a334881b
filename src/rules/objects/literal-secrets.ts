import type { Cluster } from '../../../core/cluster';
import { formatPath, mapAt, type Path } from '../../../core/data';
import type { Finding, Subject } from '../../../core/finding';
import type { Resource } from '../../../core/resource';
import { findSecrets, hasUrlCredentials } from '../../../core/secrets';
import { legacyFinding } from '../legacy';

function report(subject: Subject, at: Path): Finding {
  return legacyFinding('literal-secret', subject, {
    at,
    message: `${formatPath(at)} holds a literal secret, which would be committed.`,
    hint: 'Put it in a Secret and refer to that by name. Replace it if it has been pushed.',
  });
}

function secretsIn({ object, folder }: Resource): Path[] {
  if (object.kind === 'Secret') {
    const filled = ['data', 'stringData'].filter((key) => Object.values(mapAt(object, key)).some(Boolean));
    return folder === undefined ? [] : filled.map((key) => [key]);
  }
  const { labels, annotations } = object.metadata;
  const { parameters, mountOptions } = object;
  const sourceRepos = mapAt(object, 'spec').sourceRepos;
  const parts = folder === 'extras' ? object : { labels, annotations, parameters, mountOptions, sourceRepos };
  return findSecrets(parts).map(({ path }) => path);
}

export function literalSecrets({ releases, resources }: Cluster): Finding[] {
  return [
    ...releases.flatMap((release) => [
      ...findSecrets(release.values).map(({ path }) => report(release, ['values', ...path])),
      ...(hasUrlCredentials(release.address.repo) ? [report(release, ['source', 'repo'])] : []),
    ]),
    ...resources.flatMap((resource) => secretsIn(resource).map((path) => report(resource, path))),
  ];
}
