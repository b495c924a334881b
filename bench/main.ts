import { rmSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { resolve } from 'node:path';
import { benchFollow } from './follow';
import { benchCommits } from './commits';
import { benchGrowth, benchOneOfMany } from './growth';
import { SCRATCH } from './measure';
import { benchReach } from './reach';
import { benchReview } from './review';
import { benchExamples, benchFleets, benchStockFleet } from './synth';

const charts = process.env.STOWAGE_UPSTREAM_CHARTS;
const commits = process.env.STOWAGE_BENCH_COMMITS;
const PARTS: Readonly<Record<string, () => void>> = {
  examples: benchExamples,
  fleets: benchFleets,
  stock: benchStockFleet,
  change: benchOneOfMany,
  growth: () => benchGrowth(process.env.STOWAGE_DIMENSION),
  follow: benchFollow,
  review: () =>
    charts
      ? benchReview(resolve(charts))
      : console.log('\ncheck and diff were not measured: set STOWAGE_UPSTREAM_CHARTS.'),
  reach: () =>
    charts
      ? benchReach(resolve(charts))
      : console.log('\nA review was not compared with a plain render: set STOWAGE_UPSTREAM_CHARTS.'),
  commits: () =>
    commits
      ? benchCommits(resolve(commits))
      : console.log('\nNo real commits were reviewed: set STOWAGE_BENCH_COMMITS.'),
};

// `stock` takes minutes, so it runs only when it is named.
const named = process.argv.slice(2);
const asked = named.length > 0 ? named : Object.keys(PARTS).filter((name) => name !== 'stock');
console.log(`${availableParallelism()} cores of ${cpus()[0]?.model}, Node ${process.version}`);
try {
  for (const [name, run] of Object.entries(PARTS)) if (asked.includes(name)) run();
} finally {
  rmSync(SCRATCH, { recursive: true, force: true });
}
