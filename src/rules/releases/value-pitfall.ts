import { driverOf } from '../../../charts/drivers/lookup';
import type { Path } from '../../../core/data';
import type { Release } from '../../../core/model/release';

/** Why the release's driver would ignore this value, if that is one of its known pitfalls. */
export function pitfallOf(path: Path, release: Release): string | undefined {
  const { valuesKey, installation } = release;
  const inDriver = valuesKey === undefined ? path : path[0] === valuesKey ? path.slice(1) : [];
  return driverOf(release)?.chart?.deadValueCause?.(inDriver, installation.values);
}
