import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { withValue } from '../../../core/data';
import { BUILT_IN_DRIVERS } from '../../../charts/drivers';

const CHARTS = process.env.STOWAGE_UPSTREAM_CHARTS;
export const UPSTREAM_NEEDS = { STOWAGE_UPSTREAM_CHARTS: CHARTS };

const published = new Set();

/** A cluster file that takes its charts from the test's repository, which gets the upstream ones that it names. */
export function mirrored({ charts }, config) {
  return Object.entries<{ type; version }>(config.components).reduce((result, [name, { type, version }]) => {
    const driver = BUILT_IN_DRIVERS.ofType(type)!;
    const { chart } = driver;
    const companion = driver.companion?.(name, { type, version })?.[1];
    for (const one of [{ type, version }, companion ?? []].flat()) {
      const stem = `${BUILT_IN_DRIVERS.ofType(one.type)!.chart?.upstream?.name}-${one.version}`;
      if (chart?.upstream && published.size < published.add(stem).size)
        charts.publishFrom(
          join(
            CHARTS!,
            readdirSync(CHARTS!).find((file) => file.startsWith(stem))!,
          ),
        );
    }
    return chart ? withValue(result, ['components', name, 'source', 'repo'], charts.url) : result;
  }, config);
}
