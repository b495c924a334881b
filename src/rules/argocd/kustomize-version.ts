import { overridesChartNamespaces } from '../../../core/argocd/settings';
import { groupBy, sameData, textAt, unique } from '../../../core/data';
import type { Cluster } from '../../../core/model/cluster';
import type { Comparison } from '../../../core/model/comparison';
import type { Resource } from '../../../core/model/resource';
import { defineRule, type Risk } from '../../../core/model/rule';
import { listed } from '../../../core/text';
import { dataAtRiskOf } from '../data/data-at-risk';

/** Whether an object of `helmCharts` is in another namespace than the one that its kustomization sets. */
const isOutsideNamespace = ({ renderedBy, namespace }: Resource): boolean =>
  namespace !== undefined && (renderedBy?.kustomizationNamespace ?? namespace) !== namespace;

/** The objects of `helmCharts` whose namespace depends on the version of Kustomize, where that is not known. */
function ambiguousObjects({
  written,
  settings,
}: Cluster): Map<string | undefined, [Resource, ...Resource[]]> {
  const isAmbiguous = (resource: Resource): boolean => {
    if (!isOutsideNamespace(resource)) return false;
    const askedFor = resource.owner?.sources
      .map(({ written: source }) => textAt(source, 'kustomize.version'))
      .find(Boolean);
    return overridesChartNamespaces(settings, askedFor) === undefined;
  };
  return groupBy(written.filter(isAmbiguous), ({ owner }) => owner?.target);
}

const namespacesOf = (resources: readonly Resource[] = []): string[] =>
  unique(
    resources.map(
      ({ namespace, renderedBy }) =>
        `in ${namespace} from 5.8 on, and in ${renderedBy?.kustomizationNamespace} before`,
    ),
  ).sort();

function dependsOnKustomize({ before, after, transition }: Comparison): Risk[] {
  const [old, current] = [ambiguousObjects(before), ambiguousObjects(after)];
  return after.applications.flatMap((subject) => {
    const [oldPlaces, places] = [
      namespacesOf(old.get(subject.target)),
      namespacesOf(current.get(subject.target)),
    ];
    if (sameData(oldPlaces, places) || after.settings.version !== before.settings.version) return [];
    const objects = current.get(subject.target) ?? old.get(subject.target) ?? [];
    const data = objects.filter(
      (resource) => transition.pairOf(resource)?.before && dataAtRiskOf(resource)?.holdsData,
    );
    const where = places.length > 0 ? `are ${listed(places, 2, '; ')}` : `were ${listed(oldPlaces, 2, '; ')}`;
    const loss =
      data.length > 0
        ? ` With an older one, the change may move ${listed(
            data.map(({ target }) => target),
            3,
          )}, which prunes the data.`
        : '';
    return {
      subject,
      message: `What the change does to ${subject.target} depends on the version of Kustomize: objects of its helmCharts ${where}. It is judged as with 5.8, which Argo CD has from 3.3 on.${loss}`,
      hint: 'State the version of Argo CD, as `defaults.argocd.version` in stowage.yaml or with --argocd-version.',
    };
  });
}

/** Tells why objects move in a change that only upgrades or downgrades Argo CD. The rules for removals judge the move. */
function movedByUpgrade({ before, after, objects }: Comparison): Risk[] {
  const [didOverride, overrides] = [before, after].map(({ settings }) => overridesChartNamespaces(settings));
  if (didOverride === undefined || overrides === undefined || didOverride === overrides) return [];
  const moved = objects.flatMap((pair) => {
    const current = overrides ? pair.before : pair.after;
    return current && !(pair.before && pair.after) && isOutsideNamespace(current) ? current : [];
  });
  return Array.from(groupBy(moved, ({ owner }) => owner?.target).values(), (resources) => ({
    subject: resources[0].owner ?? resources[0],
    message: `Argo CD ${after.settings.version} has another version of Kustomize, which moves objects of the helmCharts of ${resources[0].owner?.target}. They are ${listed(namespacesOf(resources), 2, '; ')}.`,
    hint: overrides
      ? 'To keep them where they are, take `namespace` out of the kustomization, and set it in its other manifests.'
      : "To keep them where they are, give them the kustomization's namespace with a patch.",
  }));
}

export const kustomizeVersion = defineRule('kustomize-version', 'diff', {
  severity: 'warning',
  why: "Before Kustomize 5.8, a kustomization's `namespace` also moves the objects of its `helmCharts`. The change comes out differently with the two, and nothing shows which one Argo CD has. Or the change takes Argo CD from one to the other.",
  fix: 'State `argocd.version`. The change is then judged for that version.',
  change: (comparison) => [...dependsOnKustomize(comparison), ...movedByUpgrade(comparison)],
});
