import type { Image } from '../../core/kubernetes/image';
import { SYSTEMS } from '.';
import type { Program } from './program';

export const PROGRAMS: readonly Program[] = SYSTEMS.flatMap(({ programs = [] }) => programs);

export function programOf({ repository }: Image): Program | undefined {
  return PROGRAMS.find(({ images }) => images?.test(repository));
}

/** The number with which a tag or a version begins, such as `16.4.0` in `16.4.0-debian-12-r3`. */
export function leadingVersion(text: string): string | undefined {
  return /^v?(\d{1,4}(\.\d+){0,2})(?![\da-z])/i.exec(text.replace(/(?<=\d)(alpha|beta|rc)/, '-'))?.[1];
}

export function versionOf(program: Program, image: Image): string | undefined {
  return program.versionIn?.(image) ?? leadingVersion(image.tag);
}
