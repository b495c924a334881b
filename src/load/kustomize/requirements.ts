import { NO_RESTRICTOR, type Requirement } from '../../../core/argocd/requirements';
import { textAt } from '../../../core/data';
import { isBelow } from '../manifests/source-files';
import type { Place } from '../tree/snapshot';
import { mayBeRepository } from './finder';
import type { InflatedChart } from './helm-charts';
import { dataOf, type Written } from './places';

/** Collects the build options without which Kustomize refuses a build. */
export class BuildRequirements {
  private readonly causes = new Map<string, string>();

  /** `name` is how the kustomization in `folder` refers to the file. */
  public noteFile(folder: Place, file: Place, name = ''): void {
    if (file.snapshot === folder.snapshot && !mayBeRepository(name) && !isBelow(folder.path, file.path))
      this.note(
        NO_RESTRICTOR,
        `reads ${file.path} from outside the folder of the kustomization in ${folder.path}`,
      );
  }

  public noteChart(folder: Place, { name, entry, restrictedFiles }: InflatedChart): void {
    this.note('--enable-helm', `has the chart ${name} in ${entry.path}`);
    for (const file of restrictedFiles) this.noteFile(folder, file);
  }

  public notePlugin(kind: string, config: Written): void {
    const cause = `calls the Kustomize plugin ${kind} in ${config.path}`;
    const runner = textAt(dataOf(config), ['metadata', 'annotations', 'config.kubernetes.io/function']);
    this.note('--enable-alpha-plugins', cause);
    if (runner?.includes('exec:')) this.note('--enable-exec', cause);
  }

  /** `kustomizeVersion` is the version that the source asks for, or empty. */
  public list(kustomizeVersion: string): Requirement[] {
    const cause = `asks for Kustomize ${kustomizeVersion}`;
    return [
      ...(kustomizeVersion ? [{ type: 'kustomize-version', value: kustomizeVersion, cause } as const] : []),
      ...Array.from(this.causes, ([value, cause]): Requirement => ({
        type: 'build-option',
        value,
        cause,
        kustomizeVersion,
      })),
    ];
  }

  private note(option: string, cause: string): void {
    if (!this.causes.has(option)) this.causes.set(option, cause);
  }
}
