import { driverOfChart, driverOfProvisioner } from '../../../charts/drivers';
import type { Driver } from '../../../charts/drivers/driver';
import { driverOf, providedBy } from '../../../charts/drivers/lookup';
import { forEachScalar } from '../../../core/data';
import { provisionerOf } from '../../../core/kubernetes/storage-class';
import type { Release } from '../../../core/release';
import type { WrittenResource } from '../../load/manifests/documents';
import type { ChartApplication } from './applications';
import { isGenerated } from './own-objects';

/* Which component a class joins. The generated class is the same under any, so a guess by name risks nothing. */

const FILLER = new Set(
  'chart cluster com csi dev driver external helm io k8s kubernetes net operator org provisioner sigs storage'.split(
    ' ',
  ),
);

function words(name: string): string[] {
  return name
    .toLowerCase()
    .split(/[^a-z0-9]+/)
    .filter((word) => word !== '' && !FILLER.has(word));
}

function mentions({ values }: Release, provisioner: string): boolean {
  let isFound = false;
  forEachScalar(values, (scalar) => (isFound ||= scalar === provisioner));
  return isFound;
}

/** driver.longhorn.io is like longhorn, and ebs.csi.aws.com is like aws-ebs-csi-driver but not aws-efs-csi-driver. */
function isNamedLike({ chartName }: Release, provisioner: string): boolean {
  const [chart, parts] = [words(chartName), words(provisioner)];
  const known = driverOfProvisioner(provisioner);
  if (known)
    return (
      driverOfChart(chartName) === known || (chart.length > 1 && chart.every((word) => parts.includes(word)))
    );
  if (provisioner.startsWith('kubernetes.io/')) return false;
  return chart.length > 0 && (chart.every((word) => parts.includes(word)) || chart[0] === parts[0]);
}

/** The type without a chart that is for this provisioner, such as `static`. */
export function chartlessDriver({ object }: WrittenResource): Driver | undefined {
  const driver = driverOfProvisioner(provisionerOf(object));
  return driver?.chart || object.kind !== 'StorageClass' ? undefined : driver;
}

/** The Applications that may run the class's provisioner, the likeliest first. `told` holds `PROVISIONER=APPLICATION`. */
export function hostsOf(
  resource: WrittenResource,
  charts: readonly ChartApplication[],
  told: readonly string[],
): ChartApplication[] {
  const provisioner = provisionerOf(resource.object);
  const unknown = charts.filter(({ release }) => !driverOf(release) || release.valuesKey !== undefined);
  const namesake = ({ application }: ChartApplication): number =>
    Number(application.object.metadata.name.endsWith(resource.object.metadata.name));
  return [
    ...charts.filter(({ application }) =>
      told.includes(`${provisioner}=${application.object.metadata.name}`),
    ),
    ...charts
      .filter(({ release }) => providedBy(release) === provisioner)
      .sort((a, b) => namesake(b) - namesake(a)),
    ...unknown.filter(({ release }) => mentions(release, provisioner)),
    ...unknown.filter(({ release }) => isNamedLike(release, provisioner)),
    // Stowage's own output does not say which `helm` component had the class, but one did.
    ...(isGenerated(resource) ? [...unknown, ...charts] : []),
  ];
}
