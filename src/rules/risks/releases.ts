import { mapsAt, textAt, unique, valueAt } from '../../../core/data';
import { DEFAULT_KUBELET_DIR } from '../../../charts/distributions';
import { withoutTrailingSlash } from '../../../core/text';
import { compareVersions, isCommit, majorOf } from '../../../core/versions';
import { providedBy } from '../../../core/kubernetes/storage-class';
import type { Resource, Release } from '../../../core/cluster';
import { presumedKubeletDirs } from '../../../core/kubernetes/kubelet';
import { normalizeRepo } from '../../../core/argocd/project';
import { containersOf, workloadsOf } from '../../../core/kubernetes/workload';
import type { RuleId } from '../catalog';
import type { Detail, Finding } from '../../../core/finding';
import { withoutUrlCredentials } from '../../../core/secrets';
import { inBoth } from '../../../core/fate/transition';
import type { ClusterPairs } from '../../../core/comparison';
import { risk } from './risk';

/** One thing about a release that may not change unnoticed. It is compared only where both sides have it. */
interface Trait extends Pick<Detail, 'hint' | 'at'> {
  readonly rule: RuleId;
  readonly name: string;
  readonly of: (release: Release, rendered: readonly Resource[]) => string | undefined;
  readonly effect: string;
}

const joined = (texts: readonly (string | undefined)[]): string | undefined =>
  unique(texts.filter(Boolean)).join(', ') || undefined;

function kubeletDir({ driver, installation }: Release, rendered: readonly Resource[]): string | undefined {
  const key = driver?.chart?.kubeletDir?.path;
  if (key === undefined) return joined(workloadsOf(rendered).flatMap(presumedKubeletDirs).sort());
  return withoutTrailingSlash(textAt(installation.values, key) ?? DEFAULT_KUBELET_DIR);
}

function provisioner(release: Release, rendered: readonly Resource[]): string | undefined {
  const variables = rendered
    .flatMap(({ object }) => containersOf(valueAt(object, 'spec.template.spec')))
    .flatMap((one) => mapsAt(one, 'env'));
  return (
    providedBy(release) ??
    joined(variables.filter(({ name }) => name === 'PROVISIONER_NAME').map((one) => textAt(one, 'value')))
  );
}

const TRAITS: readonly Trait[] = [
  {
    rule: 'release-renamed',
    name: 'release name',
    of: ({ releaseName }) => releaseName,
    at: ['releaseName'],
    effect:
      'Objects named after it are deleted and made again, and where it is in a selector the sync will fail.',
    hint: 'Keep the old name with releaseName.',
  },
  {
    rule: 'backend-changed',
    name: 'export',
    of: ({ driver, installation }) =>
      driver?.chart?.backend
        ?.map((key) => textAt(installation.values, key))
        .map((text) => text && withoutTrailingSlash(text))
        .join(':'),
    at: ['server'],
    effect:
      'No data moves: existing volumes keep the old one and are orphaned, and deleting one acts on the new export.',
    hint: 'Add a second component for the new export, and move the claims one by one.',
  },
  {
    rule: 'provisioner-changed',
    name: 'provisioner',
    of: provisioner,
    at: ['provisioner'],
    effect: 'Existing volumes name the old one, and are orphaned.',
    hint: 'Keep the old name, or add a second component and move the claims.',
  },
  {
    rule: 'kubelet-dir-changed',
    name: 'kubelet directory',
    of: kubeletDir,
    effect:
      "Existing mounts are orphaned, and unless the kubelet is really there, pods write to their node's root disk.",
    hint: "Compare it with the kubelet's --root-dir, and drain each node as its driver restarts.",
  },
  {
    rule: 'source-changed',
    name: 'chart',
    of: ({ address: { repo, chart, path } }) =>
      `${withoutUrlCredentials(normalizeRepo(withoutTrailingSlash(repo)))} ${chart ?? path}`,
    at: ['source'],
    effect: 'The same version may be other content there.',
    hint: 'Make sure that Argo CD can read it, and run `stowage lock`.',
  },
];

function versionRisks(before: Release, after: Release): Finding[] {
  const states = [before.revision, after.revision] as const;
  if (before.chartName !== after.chartName || states.some(isCommit)) return [];
  const detail = (message: string, hint: string): Detail => ({
    at: ['version'],
    message: `${after.chartName} ${message}`,
    hint,
  });
  if (compareVersions(...states) > 0) {
    return [
      risk(
        'downgrade',
        after,
        states,
        detail(
          `goes back from ${states.join(' to ')}, which may not read what the newer one wrote.`,
          'Read its release notes.',
        ),
      ),
    ];
  }
  if (!(majorOf(after.revision) > majorOf(before.revision))) return [];
  return [
    risk(
      'major-upgrade',
      after,
      states,
      detail(`goes from ${states.join(' to ')}, a new major version.`, 'Read its upgrade notes.'),
    ),
  ];
}

export function changedReleases({ releases, objects }: ClusterPairs): Finding[] {
  return inBoth(releases).flatMap(({ before, after }) => {
    const [old, fresh] = (['before', 'after'] as const).map((side) =>
      objects.flatMap((pair) => (pair[side]?.renderedBy?.target === after.target ? pair[side] : [])),
    );
    const findings = TRAITS.flatMap(({ rule, name, of, effect, hint, at }) => {
      const states = [of(before, old ?? []), of(after, fresh ?? [])] as const;
      if (states.includes(undefined) || states[0] === states[1]) return [];
      return risk(rule, after, states, {
        at,
        message: `The ${name} changes from ${states.join(' to ')}. ${effect}`,
        hint,
      });
    });
    return [...findings, ...versionRisks(before, after)];
  });
}
