import { clusterProps } from '../../../charts/props/cluster';
import type { DistributionName } from '../../../charts/props/distributions';
import { Failure } from '../../../core/errors';
import { matchesGlob } from '../../../core/glob';
import type { Resource } from '../../../core/model/resource';
import { suggestion } from '../../../core/suggest';
import { afterLast } from '../../../core/text';
import { checkClusterName } from '../../load/config/repository';
import type { HelmOptions } from '../../load/helm/toolbox';
import { fits } from './cluster-file';

export interface AdoptOptions extends Partial<HelmOptions> {
  readonly cluster: string;
  readonly distribution?: DistributionName;
  readonly kubernetes?: string;
  /** The name or URL of the cluster, as the Applications give it. */
  readonly destination?: string;
  /** Globs for the names of Applications. */
  readonly only?: readonly string[];
  /** Globs for `Kind/name`. */
  readonly skip?: readonly string[];
  /** Each is written as `PROVISIONER=APPLICATION`. */
  readonly provisioner?: readonly string[];
  readonly repoUrl?: readonly string[];
  readonly dryRun?: boolean;
}

/** The options, and the paths, which are relative to `cwd`. */
export type AdoptArguments = AdoptOptions & { readonly paths: string[]; readonly cwd: string };

export function checkOptions({ cluster, kubernetes, provisioner = [] }: AdoptOptions): void {
  checkClusterName(cluster);
  if (kubernetes !== undefined && !fits(clusterProps.kubernetes, kubernetes))
    throw new Failure(`${kubernetes} is not a Kubernetes version.`, 'Write it as 1.30 or 1.30.3.');
  const malformed = provisioner.find((pair) => !/^[^=]+=[^=]+$/.test(pair));
  const hint = 'Write it as PROVISIONER=APPLICATION, such as driver.longhorn.io=longhorn.';
  if (malformed !== undefined)
    throw new Failure(`--provisioner ${malformed} does not name both sides.`, hint);
}

/** Throws a Failure for a flag that matches nothing, since a typo in `--skip` would adopt what was meant to stay. */
export function checkNames(options: AdoptOptions, input: readonly Resource[]): void {
  const { only = [], skip = [], provisioner = [] } = options;
  const applications = input.filter(({ kind }) => kind.startsWith('Application')).map(({ name }) => name);
  const flags = [
    ['--only', only, applications],
    ['--skip', skip, input.map(({ target }) => target)],
    ['--provisioner', provisioner.map((pair) => afterLast(pair, '=')), applications],
  ] as const;
  for (const [flag, globs, names] of flags) {
    const unknown = globs.find((glob) => !names.some((name) => matchesGlob(glob, name)));
    if (unknown === undefined) continue;
    throw new Failure(`${flag} names ${unknown}, which the input does not have.`, suggestion(unknown, names));
  }
}
