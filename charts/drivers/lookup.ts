import type { Cluster } from '../../core/model/cluster';
import type { ClusterFacts } from '../../core/model/facts';
import { hasAllValues, type Release } from '../../core/model/release';
import type { Resource } from '../../core/model/resource';
import type { Drivers } from '.';
import type { Driver, HiddenClass } from './driver';

export function driversOf(facts: ClusterFacts): Drivers {
  return facts.drivers as Drivers;
}

/** What is known of the chart that a release installs, whatever its type and wherever it is written. */
export function driverOf(release: Release | undefined): Driver | undefined {
  return release?.driver as Driver | undefined;
}

export function providedBy(release: Release): string | undefined {
  const classes = driverOf(release)?.classes;
  return classes?.provisioner?.(release.installation) || classes?.knownAs;
}

export function allProvidedBy(release: Release): string[] {
  const more = driverOf(release)?.classes?.moreProvisioners?.(release.installation) ?? [];
  return [providedBy(release) ?? [], more].flat();
}

export function hiddenClassesOf(releases: readonly Release[]): (HiddenClass & { release: Release })[] {
  return releases.filter(hasAllValues).flatMap((release) => {
    const classes = driverOf(release)?.chart?.hiddenClasses?.(release.installation) ?? [];
    return classes.map((hiddenClass) => ({ ...hiddenClass, release }));
  });
}

/** The known driver behind a class, and its release where the cluster has it. */
export function driverBehind(
  { provisioner, component }: Resource & { readonly provisioner: string },
  { releases, facts }: Pick<Cluster, 'releases' | 'facts'>,
): { readonly driver?: Driver; readonly release?: Release } {
  const providers = releases.filter((release) => allProvidedBy(release).includes(provisioner));
  const release =
    providers.find(({ application }) => application.component?.name === component?.name) ?? providers[0];
  return { driver: driverOf(release) ?? driversOf(facts).ofProvisioner(provisioner), release };
}
