import type { Installation } from '../../../core/argocd/installation';
import { settingsOf, type ArgocdSettings } from '../../../core/argocd/settings';
import type { ArgocdInstance } from './argocd-instance';
import { evidenceIn, installedBy, installedByHand, type InstalledByHand } from './installations';
import { installedByTemplates } from './settings-in-templates';

/** What the repository shows of the Argo CD that runs an instance's Applications. */
async function settingsInGit(
  instance: ArgocdInstance,
  byHand: () => InstalledByHand[],
): Promise<ArgocdSettings> {
  const { home, clusterOfUnowned, loader } = instance;
  const snapshot = loader.rootSet.tree();
  const nodes = instance.nodes.filter((node) => node.home === home);
  const namespaces = new Set(nodes.map(({ namespace }) => namespace));
  // An Argo CD in a namespace without any of the Applications is another one, as is one on another cluster.
  const isOwn = ({ namespace }: Installation): boolean =>
    namespace === undefined || namespaces.has(namespace) || instance.roots.some((root) => !root.namespace);
  const local = nodes.filter(({ resource }) => [home, clusterOfUnowned].includes(resource.cluster));
  const rendered = await Promise.all(local.map((node) => installedByTemplates(node, loader)));
  const deployed = [...local.flatMap((node) => installedBy(node, snapshot)), ...rendered.flat()].filter(
    isOwn,
  );
  // Once Argo CD manages all of itself, the files that it was bootstrapped from may be out of date.
  const isWhole = deployed.some(({ config }) => config) && deployed.some(({ parameters }) => parameters);
  const fallbacks = isWhole ? [] : byHand().filter(isOwn);
  instance.settingsFiles = fallbacks.flatMap(({ files }) => files);
  const settings = settingsOf(deployed, fallbacks);
  return evidenceIn(snapshot).hasDiscoveringPlugin ? { ...settings, kustomize: undefined } : settings;
}

/** Gives each Argo CD of hand-written roots its settings. A generated cluster has them among its own objects. */
export async function readSettings(instances: readonly ArgocdInstance[]): Promise<void> {
  const nodes = instances.flatMap((instance) => instance.nodes).filter(({ isSet }) => !isSet);
  let byHand: InstalledByHand[] | undefined;
  for (const instance of instances) {
    const { sourceMap, repositories, tree } = instance.loader.rootSet;
    if (sourceMap) continue;
    // Outside a repository, the folder around the roots may be anything, such as a home folder.
    const isInRepository =
      repositories.checkout.isGit || nodes.some(({ sources }) => sources.some(({ folder }) => folder));
    const findByHand = (): InstalledByHand[] =>
      (byHand ??= installedByHand(tree(), (path) => nodes.some((node) => node.reads(path))));
    await instance.adopt(
      isInRepository && instance.roots.length > 0 ? await settingsInGit(instance, findByHand) : {},
    );
  }
}

/** A version or a namespace that only one side of a change shows has not changed, so the other side gets it too. */
export async function shareInstallation(sides: readonly ArgocdInstance[]): Promise<void> {
  const [version, namespace] = (['version', 'namespace'] as const).map((key) =>
    sides.map(({ argocd }) => argocd.settings?.[key]).find(Boolean),
  );
  for (const instance of sides) {
    const { settings } = instance.argocd;
    if (!settings) continue;
    const shared = { version: settings.version ?? version, namespace: settings.namespace ?? namespace };
    if (shared.version !== settings.version || shared.namespace !== settings.namespace)
      await instance.adopt({ ...settings, ...shared });
  }
}
