import type { Data } from '../../core/data';
import type { Severity } from '../../core/finding';
import type { Image } from '../../core/kubernetes/image';
import type { Launch } from '../../core/kubernetes/launch';

/** A folder in which a program keeps data. */
export interface DataDirectory {
  /** Undefined where Git does not tell. */
  readonly path: string | undefined;
  /** Where other builds of the image have it. The first that is on a lasting volume counts. */
  readonly alternatives?: readonly string[];
  /** The variable or option that moves it. */
  readonly movedBy?: string;
  /** The image's own `VOLUME`, which hides whatever is mounted further up. */
  readonly imageVolume?: string;
  /** Whether the program notes it down at its first start, and heeds no setting after that. */
  readonly isRemembered?: boolean;
  /** Whether the image may well have it elsewhere. */
  readonly isAssumed?: boolean;
}

/** A program that keeps data, and so cares about where that is mounted and which version wrote it. */
export interface Program {
  /** In lower case, it is what `DataKind.versions` calls the program. */
  readonly name: string;
  /** Matches the repository of its images, without registry and tag, such as `bitnami/postgresql`. */
  readonly images?: RegExp;
  /** The charts whose own version is the program's. A step shows in them without a render. */
  readonly charts?: readonly string[];
  /** The steps that its data cannot follow. The first that applies is the verdict. */
  readonly steps: readonly StepLimit[];
  /** Its version in an image's tag, where that is not the number with which the tag begins. */
  versionIn?(image: Image): string | undefined;
  /** A version that the tag `latest` is known to have reached. */
  readonly latest?: string;
  /**
   * Where a container keeps the data, the main folder first. Only a container with that data on a lasting volume takes
   * a step. A program without this, such as a driver's manager, takes one wherever its image runs.
   */
  folders?(launch: Launch): readonly DataDirectory[];
  /** Matches the names of the commands that start the server. A container with another is a client, or a script that Git hides. */
  readonly server?: RegExp;
  /** Whether it files the passwords of its first start with its data, or reads them at each start. */
  readonly passwords?: 'stored' | 'read';
  /** The programs, by name, whose images people put in the place of its own. */
  readonly replaces?: readonly string[];
  /** For a program that files its data under the name of its node: that name. */
  nodeName?(launch: Launch): string;
  /** Why it does not start with a lasting volume at this path. */
  refusesMount?(path: string, launch: Launch): string | undefined;
}

/** A program's way from one version to another. Versions are bare numbers, and a tag such as `16` leaves some open. */
export interface Step {
  readonly from: string;
  readonly to: string;
  /** The name of the program that wrote the data, where it is another. */
  readonly replaced?: string;
  /** Whether an operator converts the data by itself. */
  readonly upgradesInPlace?: boolean;
  /** The container after the step, where an image makes it. */
  readonly launch?: Launch;
  /** The values after the step, where it is in a chart. */
  readonly values?: Data;
}

export type StepTest = (step: Step) => boolean;

export interface StepLimit {
  readonly when: StepTest;
  /** By default an error. */
  readonly severity?: Severity;
  /** What happens to the data, and how sure that is, in full sentences. */
  readonly effect: string;
  readonly safeWay: string;
  /** Whether the new version takes the data to its own folder by itself. */
  readonly movesData?: boolean;
}

const DEPTH = { major: 1, minor: 2, patch: 3 };
type Level = keyof typeof DEPTH;

const numbersOf = (version: string): number[] => version.split('.').map(Number);

/** Compares as far as both versions go, so that `16` is neither before nor after `16.4`. */
export function order(a: string, b: string, level: Level = 'patch'): number {
  const right = numbersOf(b);
  const gaps = numbersOf(a).map((number, index) => number - (right[index] ?? number));
  return gaps.slice(0, DEPTH[level]).find((gap) => gap !== 0) ?? 0;
}

/** The version falls, at this level or a higher one. */
export function goesBack(level: Level): StepTest {
  return ({ from, to }) => order(to, from, level) < 0;
}

/** The version rises, at this level or a higher one. */
export function goesUp(level: Level): StepTest {
  return ({ from, to }) => order(to, from, level) > 0;
}

/** The version rises by more than `most` majors. */
export function skipsMajor(most = 1): StepTest {
  return ({ from, to }) => order(to, from, 'major') > most;
}

/** The version rises by more than `most` minors of one major, or lands that far into a later major. */
export function skipsMinor(most = 1): StepTest {
  return ({ from, to }) => {
    const majors = order(to, from, 'major');
    if (majors === 0) return order(to, from, 'minor') > most;
    return majors > 1 || (majors === 1 && (numbersOf(to)[1] ?? 0) >= most);
  };
}

/** The version reaches `target` or a later one, and had not reached `stop`: `misses('1.19.5', '1.20')`. */
export function misses(stop: string, target: string): StepTest {
  return ({ from, to }) => order(from, stop) < 0 && order(to, target) >= 0 && order(to, stop) > 0;
}

/** The version jumps over one of these series. */
export function skipsOneOf(...series: string[]): StepTest {
  return ({ from, to }) => series.some((one) => order(from, one) < 0 && order(to, one) > 0);
}

/** A step that works, but only in one direction. */
export function oneWay(when: StepTest, condition = ''): StepLimit {
  return {
    when,
    severity: 'warning',
    effect:
      `The new version converts the data as it starts, and the old one cannot read it after that. ${condition}`.trim(),
    safeWay: 'Take a backup before the merge, since a revert does not bring the old version back.',
  };
}

/* What the images of several programs have in common. */

/** A mirror may drop the vendor from the name, but keeps the tag. */
export function isBitnami({ repository, tag }: Image): boolean {
  return repository.includes('bitnami') || /-(debian|photon)-\d+-r\d+$/.test(tag);
}

/** Bitnami keeps the data in `/bitnami/NAME/data`, and has two variables to move it. */
export function bitnamiFolder(launch: Launch, name: string, prefix = name.toUpperCase()): DataDirectory {
  const movedBy = `${prefix}_DATA_DIR`;
  const volume = launch.setting(`${prefix}_VOLUME_DIR`) ?? `/bitnami/${name}`;
  return { path: launch.setting(movedBy) ?? `${volume}/data`, movedBy };
}

/** For `Program.versionIn`: a tag such as `8` stands for the last series of that major. */
export function lastSeries(...series: string[]): (image: Image) => string | undefined {
  return ({ tag }) => series.find((one) => one.startsWith(`${tag.split('-')[0]}.`));
}
