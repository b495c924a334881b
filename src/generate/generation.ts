import { realpathSync } from 'node:fs';
import { posix } from 'node:path';
import type { ClusterPlan } from '../../charts/plan';
import { groupBy } from '../../core/data';
import { fileSubject, finding, hasErrors, type Finding } from '../../core/finding';
import type { FactOverrides } from '../load/config/facts';
import { selectClusters, type Repository } from '../load/config/repository';
import { SETTINGS_FILE } from '../load/config/settings';
import { Checkout, topOf } from '../load/manifests/checkout';
import { Repositories } from '../load/sources/repositories';
import type { Renderers, RootSet } from '../load/sources/root-set';
import { askGit } from '../load/tree/git';
import { CHECK_RULES } from '../rules/tables/input';
import type { Verdict } from '../rules/waivers';
import { distRoots, type DistAccess } from './dist-roots';
import { clusterOf, DIST } from './files';
import { foreignFileFindings } from './foreign';
import type { GeneratedCluster } from './generate';
import { compareWithDist, staleFindings, type DistChanges } from './staleness';
import { judge, synthesize, type Synthesis } from './synthesize';

/** The clusters that the input of the working tree generates, in memory, and how `dist/` compares with them. */
export class Generation {
  public readonly synthesis: Synthesis;
  /** Holds only the clusters whose input is well-formed. */
  public readonly clusters = new Map<string, GeneratedCluster>();
  public readonly dist: DistChanges;
  /** The paths below `dist/` of the files that people have added, by cluster. */
  public readonly foreignFiles: ReadonlyMap<string, readonly string[]>;

  /** `only` selects the clusters. It may include clusters in `removed`, although they have no input any more. */
  public constructor(
    public readonly repository: Repository,
    public readonly only?: readonly string[],
    removed: readonly string[] = [],
  ) {
    this.synthesis = synthesize(repository, {
      only: only && selectClusters(repository, only, removed).map(({ name }) => name),
      onCluster: (generated) => this.clusters.set(generated.plan.facts.name, generated),
    });
    this.dist = compareWithDist(repository.tree.root, { files: this.synthesis.files, only });
    this.foreignFiles = groupBy(this.dist.foreign, clusterOf);
  }

  public foreignFileFindings(): Finding[] {
    return foreignFileFindings(this.repository.tree.root, this.dist, this.synthesis.files);
  }

  /** The findings that stop a command which relies on `dist/`. Undefined if `dist/` is valid and current. */
  public refusal(): Verdict | undefined {
    const verdict = judge(this.synthesis);
    if (hasErrors(verdict.findings)) return verdict;
    const stale = staleFindings(this.dist);
    return stale.length > 0 ? { ...verdict, findings: [...verdict.findings, ...stale] } : undefined;
  }

  public access({ helm }: Renderers, repoUrl?: readonly string[], overrides?: FactOverrides): DistAccess {
    const { tree, settings, drivers } = this.repository;
    const root = realpathSync(tree.root);
    // The URL of a generated repository is known, so no other URL is assumed to refer to it.
    const urls = { repoUrl, ownUrl: settings.repo.url, isExact: true };
    const checkout = new Checkout(topOf([], root), root, urls);
    return {
      repositories: new Repositories(checkout, helm.tools),
      drivers,
      overrides,
      plugins: settings.plugins,
    };
  }

  /** A cluster as the loader's input. A cluster that is not generated has only the files that people have added. */
  public rootsOf(plan: ClusterPlan, access: DistAccess, uncheckedReason?: string): RootSet {
    const { name } = plan.facts;
    const { checkout } = access.repositories;
    return distRoots(plan, access, {
      tree: () => checkout.snapshot,
      home: checkout.pathOf('.').replace(/^\.$/, ''),
      input: this.repository.tree,
      paths: this.foreignFiles.get(name) ?? [],
      generated: this.clusters.get(name)?.files,
      uncheckedReason,
    });
  }
}

/** Compares `repo.path` with the place of `stowage.yaml` in the checkout. */
export async function repoPathFindings({ tree, settings }: Repository): Promise<Finding[]> {
  const normalized = (path = ''): string => posix.join('/', path, '/').slice(1, -1);
  const stated = normalized(settings.repo.path);
  const real = normalized(await askGit(tree.root, ['rev-parse', '--show-prefix']));
  if (stated === real) return [];
  const message = `Argo CD is told to sync ${posix.join(stated, DIST)}, but Git has these files in ${posix.join(real, DIST)}.`;
  const hint = `${real ? `Set repo.path to ${real}` : 'Remove repo.path'}, and run \`stowage synth\`.`;
  return [finding(CHECK_RULES['wrong-repo-path'], fileSubject(SETTINGS_FILE), { message, hint })];
}
