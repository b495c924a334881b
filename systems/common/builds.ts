import type { Image } from '../../core/kubernetes/image';
import type { Launch } from '../../core/kubernetes/launch';
import type { Folder } from './program';

/* What the images of several programs have in common. */

/** A mirror may drop the vendor from the name, but keeps the tag. */
export function isBitnami({ repository, tag }: Image): boolean {
  return repository.includes('bitnami') || /-(debian|photon)-\d+-r\d+$/.test(tag);
}

/** Bitnami keeps the data in `/bitnami/NAME/data`, and has two variables to move it. */
export function bitnamiFolder(launch: Launch, name: string, prefix = name.toUpperCase()): Folder {
  const movedBy = `${prefix}_DATA_DIR`;
  const volume = launch.setting(`${prefix}_VOLUME_DIR`) ?? `/bitnami/${name}`;
  return { path: launch.setting(movedBy) ?? `${volume}/data`, movedBy };
}

/** For `Program.versionIn`: a tag such as `8` stands for the last series of that major. */
export function lastSeries(...series: string[]): (image: Image) => string | undefined {
  return ({ tag }) => series.find((one) => one.startsWith(`${tag.split('-')[0]}.`));
}
