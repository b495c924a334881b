import type { Launch } from '../../core/kubernetes/launch';
import { isBitnami, order, type DataDirectory, type Program } from '../common/program';
import type { System } from '../common/system';

function foldersOf(launch: Launch): DataDirectory[] {
  const folder = (movedBy: string, option: string, usual?: string): DataDirectory => ({
    path: launch.setting(option, movedBy) ?? usual,
    movedBy,
  });
  if (isBitnami(launch.image)) return [{ path: '/bitnami/influxdb', isAssumed: true }];
  switch (parseInt(launch.version ?? '')) {
    case 1:
      return [
        {
          path: launch.setting('INFLUXDB_DATA_DIR') ?? '/var/lib/influxdb/data',
          movedBy: 'INFLUXDB_DATA_DIR',
        },
      ];
    case 2:
      return [
        folder('INFLUXD_ENGINE_PATH', '--engine-path', '/var/lib/influxdb2/engine'),
        folder('INFLUXD_BOLT_PATH', '--bolt-path', '/var/lib/influxdb2/influxd.bolt'),
      ];
    default:
      return [folder('INFLUXDB3_DATA_DIR', '--data-dir')];
  }
}

const program: Program = {
  name: 'InfluxDB',
  images: /(^|\/)influxdb$/,
  latest: '2',
  server: /^(influxd|influxdb3|serve)$/,
  passwords: 'stored',
  folders: foldersOf,
  steps: [
    {
      when: ({ from, to, launch }) =>
        order(from, '1') === 0 &&
        order(to, '2') === 0 &&
        launch?.setting('DOCKER_INFLUXDB_INIT_MODE') === 'upgrade',
      severity: 'warning',
      effect:
        'The image copies the data into the folder of version 2 as it starts, and version 1 does not see what is written after that.',
      safeWay: 'Take a backup, and check that the volume has room for a second copy.',
      movesData: true,
    },
    {
      when: ({ from, to }) => order(from, to, 'major') !== 0,
      effect: 'Each major has its own folder and its own format, so the server starts empty or not at all.',
      safeWay:
        'Pin the old major. From 1 to 2, set DOCKER_INFLUXDB_INIT_MODE to upgrade; otherwise export the data and import it.',
    },
  ],
};

export const influxdb: System = { name: 'InfluxDB', programs: [program] };
