import type { Program } from '../common/program';
import { goesBack, skipsMajor } from '../common/steps';
import type { System } from '../common/system';

const HOME = '/var/www/html';

const program: Program = {
  name: 'Nextcloud',
  images: /(^|\/)nextcloud$/,
  latest: '32',
  server: /^(apache2-foreground|php-fpm)$/,
  passwords: 'stored',
  folders: (launch) =>
    launch.image.repository.includes('linuxserver/')
      ? [{ path: '/config' }]
      : [
          { path: HOME, imageVolume: HOME },
          { path: launch.setting('NEXTCLOUD_DATA_DIR') ?? `${HOME}/data`, isRemembered: true },
        ],
  steps: [
    {
      when: skipsMajor(),
      effect:
        'Nextcloud upgrades only from the major before, so the container exits at every start. The files stay as they are.',
      safeWay: 'Go one major at a time, one merge for each.',
    },
    {
      when: goesBack('patch'),
      effect:
        'Nextcloud has no downgrade, so the container exits at every start. The files stay as they are.',
      safeWay: 'Keep the newer version, or restore both the files and the database from before the upgrade.',
    },
  ],
};

export const nextcloud: System = { programs: [program] };
