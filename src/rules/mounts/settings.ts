import type { Launch } from '../../../core/kubernetes/launch';
import { below, joinPath } from '../../../core/kubernetes/mounts';

/* These functions guess from the settings of an unknown program where it keeps its data. */

/** Such as `DATA_DIR`, `--data-path` or `--storage.tsdb.path`. */
const DATA_SETTING =
  /(^|[-_.])(data|db|database|storage([-_.]tsdb)?)[-_.]?(dir|directory|path|folder|root|home)$/i;

export function settingsOf({ variables, words, files }: Launch): string[] {
  return [...variables.values(), ...words, ...files];
}

/** The paths in or below a folder that its variables, arguments and files name. */
export function pathsNamed(launch: Launch, folder: string): string[] {
  return settingsOf(launch)
    .flatMap((text) => text.match(/(?<![\w./-])\/[\w./-]+/g) ?? [])
    .map((path) => joinPath(path))
    .filter((path) => below(folder, path) !== undefined);
}

/** The variables and options whose names say that they set the data directory. */
export function dataSettingsOf({ variables, words }: Launch): string[] {
  const options = words.filter((word) => word.startsWith('-')).map((word) => word.replace(/=.*/, ''));
  return [...variables.keys(), ...options].filter((name) => DATA_SETTING.test(name));
}
