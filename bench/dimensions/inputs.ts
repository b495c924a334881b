export type Files = Record<string, object | string>;

/** One way in which the input can grow. With `edit`, the files are committed first, and the command is `diff`. */
export interface Dimension {
  readonly size: number;
  readonly command: 'synth' | 'check' | 'diff' | 'inventory';
  readonly code?: number;
  files(size: number): Files;
  edit?(size: number): Files;
}

export const REPO = 'https://git.example.com/bench.git';
export const times = <T>(size: number, make: (index: number) => T): T[] =>
  Array.from({ length: size }, (_, index) => make(index));
export const named = (size: number, make: (index: number) => unknown): object =>
  Object.fromEntries(times(size, (index) => [`key${index}`, make(index)]));
export const cluster = (components: object, more = {}): Files => ({
  'clusters/test.yaml': { components, ...more },
});
export const object = (kind: string, name: string, more = {}, apiVersion = 'v1'): object => ({
  apiVersion,
  kind,
  metadata: { name },
  ...more,
});
export const manifests = (objects: object[], more = {}): Files =>
  cluster({ own: { type: 'manifests', objects, ...more } });
