import { bitnamiFolder, isBitnami, type Program } from '../common/program';
import { goesBack, skipsMinor } from '../common/steps';
import type { System } from '../common/system';

const program: Program = {
  name: 'etcd',
  images: /(^|\/)etcd$/,
  server: /^etcd$/,
  passwords: 'stored',
  dataSubfolders: /^member(\/|$)/,
  folders(launch) {
    if (isBitnami(launch.image)) return [bitnamiFolder(launch, 'etcd')];
    const path = launch.setting('--data-dir', 'ETCD_DATA_DIR') ?? launch.configured('data-dir');
    const name = launch.setting('--name', 'ETCD_NAME') ?? 'default';
    return [{ path: path ?? `${launch.workingDir}/${name}.etcd`, movedBy: 'ETCD_DATA_DIR' }];
  },
  steps: [
    {
      when: skipsMinor,
      effect:
        'etcd upgrades only from the minor before, so a member cannot rejoin its cluster or read its data.',
      safeWay: 'Take a snapshot, and go one minor at a time, one merge for each.',
    },
    {
      when: goesBack('minor'),
      effect:
        'An older member refuses the data of a newer cluster, unless a downgrade was enabled by hand first.',
      safeWay:
        "Keep the newer version, or take a snapshot and follow etcd's downgrade procedure before the merge.",
    },
  ],
};

export const etcd: System = { programs: [program] };
