import {
  groupBy,
  inHalves,
  isList,
  isMap,
  mapAt,
  mapValues,
  sameData,
  sortedEntries,
  valueAt,
  type Data,
  type Path,
} from '../../../core/data';
import { LIMITS } from '../../../core/limits';
import type { RenderedRelease } from '../../../core/model/release';
import { keysOf, type KeysOfChart } from './chart-keys';
import { renderChart, type Rendered, type RenderRequest } from './renderer';
import type { Toolbox } from './toolbox';

export type Probed = Pick<RenderedRelease, 'deadValues' | 'untriedSwitches'>;

type ValueEntry = readonly [path: Path, value: unknown];

/** A value that is tried as a whole: a scalar, a list or an empty map. */
interface Leaf {
  readonly path: Path;
  readonly value: unknown;
  /** `mutant` is another value of the same shape. If a render contains `marker`, the chart has printed the mutant. */
  readonly mutant: unknown;
  readonly marker?: string;
}

function entriesIn(values: Data, prefix: Path = []): ValueEntry[] {
  return sortedEntries(values).flatMap(([key, value]): ValueEntry[] => {
    const path = [...prefix, key];
    return isMap(value) && Object.keys(value).length > 0 ? entriesIn(value, path) : [[path, value]];
  });
}

function mark(value: unknown, text: string, number: number): unknown {
  if (typeof value === 'number' || typeof value === 'bigint') return number;
  if (typeof value === 'boolean') return !value;
  if (isList(value)) return value.length === 0 ? [text] : value.map((item) => mark(item, text, number));
  if (!isMap(value)) return `${typeof value === 'string' ? value : ''}${text}`;
  return Object.keys(value).length === 0
    ? { [text]: text }
    : mapValues(value, (item) => mark(item, text, number));
}

/** Gives each entry a mutant whose marker is not in `baseline`. Nothing is random, so renders can be cached. */
function leavesOf(entries: readonly ValueEntry[], baseline: string): Leaf[] {
  // A number with five digits is a valid port, and is too small to be printed with an exponent.
  let number = 41_000;
  const usedMarkers = markersIn(baseline);
  return entries.map(([path, value], index) => {
    const text = `zq${index}qz`;
    if (typeof value !== 'number' && typeof value !== 'bigint') {
      // A boolean cannot carry a marker, and an empty list or map gives no hint of what its items look like.
      const isSilent =
        typeof value === 'boolean' || (typeof value === 'object' && Object.keys(value ?? {}).length === 0);
      return { path, value, mutant: mark(value, text, 40_999), marker: isSilent ? undefined : text };
    }
    do number += 1;
    while (number === value || usedMarkers.has(String(number)));
    return { path, value, mutant: number, marker: String(number) };
  });
}

/** Every part of a string that may be a marker. The marker of a number may stand among other digits. */
function markersIn(text: string): Set<string> {
  const matches = [...text.matchAll(/zq\d+qz/g), ...text.matchAll(/(?=([4-9]\d{4}))/g)];
  return new Set(matches.map(([whole, digits]) => digits ?? whole));
}

/** Sets many values in one pass. Undefined removes a value, and also the maps that become empty, as a person would. */
function withAll(root: Data, changes: readonly ValueEntry[]): Data {
  const apply = (value: unknown, inside: readonly ValueEntry[], depth: number): unknown => {
    const whole = inside.find(([path]) => path.length === depth);
    if (whole) return whole[1];
    const byKey = groupBy(inside, ([path]) => String(path[depth]));
    const changed = (key: string, item: unknown): unknown =>
      byKey.has(key) ? apply(item, byKey.get(key) ?? [], depth + 1) : item;
    if (isList(value))
      return value.map((item, index) => changed(String(index), item) ?? (item === null ? null : {}));
    const entries = Object.entries(mapAt(value, []))
      .map(([key, item]) => [key, changed(key, item)] as const)
      .filter(([, item]) => item !== undefined);
    return entries.length > 0 ? Object.fromEntries(entries) : undefined;
  };
  return mapAt(apply(root, changes, 0), []);
}

/** A map inside a list, in which the chart refers to some keys (`named`) and not to others (`unnamed`). */
type MixedMap = Record<'named' | 'unnamed', readonly ValueEntry[]>;

/** The mixed maps in a value. A map without any named key is free-form, and nothing below an unnamed key is searched. */
function mixedMapsIn([path, value]: ValueEntry, names: ReadonlySet<string>): MixedMap[] {
  if (isList(value)) return value.flatMap((item, index) => mixedMapsIn([[...path, index], item], names));
  if (!isMap(value)) return [];
  const entries = sortedEntries(value).map(([key, item]): ValueEntry => [[...path, key], item]);
  const named = entries.filter(([at]) => names.has(String(at.at(-1))));
  const unnamed = entries.filter((entry) => !named.includes(entry));
  const below = named.flatMap((entry) => mixedMapsIn(entry, names));
  return named.length > 0 && unnamed.length > 0 ? [{ named, unnamed }, ...below] : below;
}

/**
 * Finds the dead values of a release: those that can be removed, and also changed, without any effect on the render.
 *
 * First, one render with a marker in every string and number finds all the values that the chart prints. The rest is
 * tried in groups, which are halved until each value is known. A switch, which is a boolean or an empty list or map,
 * cannot carry a marker. Each switch is tried alone, because two of them can cancel out.
 */
export class DeadValueFinder {
  /** The lines that differ between two renders of the same values. */
  private random = new Set<number>();
  private untried = 0;
  private readonly lines: readonly string[];
  private readonly keys: KeysOfChart;

  public constructor(
    private readonly tools: Toolbox,
    private readonly request: RenderRequest,
    private readonly baseline: string,
  ) {
    this.keys = keysOf(request.chart);
    this.lines = baseline.split('\n');
  }

  public async run(): Promise<Probed> {
    const leaves = leavesOf(entriesIn(this.request.values), this.baseline).filter(
      (leaf) => !this.isHarmless(leaf),
    );
    const [unprinted, isComparable] = await Promise.all([
      this.notPrinted(leaves.filter(hasMarker)),
      leaves.length === 0 || this.findRandomLines(),
    ]);
    if (!isComparable) return { deadValues: 'unknown' };
    const isVisible = ({ path }: Leaf): boolean => this.random.size === 0 || !this.keys.mayFeedRandom(path);
    const dead = await this.deadOf(leaves, unprinted);
    const lists = leaves.filter((leaf) => isList(leaf.value) && !dead.includes(leaf) && isVisible(leaf));
    const reported = [...dead.filter(isVisible), ...(await this.deadInItems(lists))];
    return { deadValues: reported.map(({ path }) => path), untriedSwitches: this.untried };
  }

  /** The dead values among `leaves`. `unprinted` are the leaves whose markers the chart does not print. */
  private async deadOf(leaves: readonly Leaf[], unprinted: readonly Leaf[]): Promise<Leaf[]> {
    const groups = await this.groupsOfSwitches(leaves.filter((leaf) => !hasMarker(leaf)));
    return (await Promise.all([unprinted, ...groups].map((group) => this.deadAmong(group)))).flat();
  }

  /** One group per switch. Past the limit, printed switches are ruled out first, and unknown switches share a group. */
  private async groupsOfSwitches(switches: readonly Leaf[]): Promise<Leaf[][]> {
    if (switches.length <= LIMITS.probedSwitches) return switches.map((leaf) => [leaf]);
    const asTexts = switches.map((leaf, index) => ({ ...leaf, mutant: `zq${index}qz` }));
    const printed = markersIn((await this.renderMutants(asTexts, true)).output ?? '');
    const silent = switches.filter((_, index) => !printed.has(`zq${index}qz`));
    const known = silent.filter(({ path }) => this.keys.knows(path));
    const unknown = silent.filter((leaf) => !known.includes(leaf));
    this.untried += Math.max(0, known.length - LIMITS.probedSwitches);
    return [unknown, ...known.slice(0, LIMITS.probedSwitches).map((leaf) => [leaf])];
  }

  /**
   * The dead keys inside list items. An item has no defaults that distinguish a mistake from a disabled feature. So a
   * key counts only if the chart never refers to it, but prints another key of the same item.
   */
  private async deadInItems(lists: readonly Leaf[]): Promise<Leaf[]> {
    const maps = lists.flatMap(({ path, value }) => mixedMapsIn([path, value], this.keys.names));
    const suspects = leavesOf(
      maps.flatMap(({ unnamed }) => unnamed).filter((entry) => !this.showsAsWritten(entry)),
      this.baseline,
    );
    const dead = await this.deadOf(suspects, await this.notPrinted(suspects.filter(hasMarker)));
    const confirmed = maps.map(async ({ named, unnamed }) => {
      const deadHere = dead.filter((leaf) => unnamed.some(([path]) => path === leaf.path));
      const beside = deadHere.length === 0 ? [] : leavesOf(named, this.baseline).filter(hasMarker);
      return (await this.notPrinted(beside)).length < beside.length ? deadHere : [];
    });
    return (await Promise.all(confirmed)).flat();
  }

  /** Whether the render has this very key and value, so that it need not be tried. */
  private showsAsWritten([path, value]: ValueEntry): boolean {
    const scalar = value as string | number | boolean;
    const shown = typeof value === 'object' ? '' : ` ${scalar}\n`;
    return this.baseline.includes(` ${path.at(-1)}:${shown}`);
  }

  /** Stating a default, or removing one with null, is never a mistake. */
  private isHarmless({ path, value }: Leaf): boolean {
    const chartDefault = valueAt(this.keys.defaults, path);
    if (value === null || (typeof value === 'object' && Object.keys(value).length === 0 && !chartDefault))
      return this.keys.knows(path);
    if (chartDefault === undefined) return !value && this.keys.knows(path);
    return sameData(value, chartDefault) || (isMap(value) && isMap(chartDefault));
  }

  /** Renders the same values again to find the random lines. False if even the number of lines differs. */
  private async findRandomLines(): Promise<boolean> {
    if (!this.keys.mayBeRandom) return true;
    const again = (await renderChart(this.tools, { ...this.request, again: true })).output?.split('\n');
    this.random = new Set(this.lines.flatMap((line, index) => (line === again?.[index] ? [] : [index])));
    return again?.length === this.lines.length;
  }

  private renderWithout(leaves: readonly Leaf[]): Promise<Rendered> {
    const removals = leaves.map(({ path }): ValueEntry => [path, undefined]);
    return renderChart(this.tools, { ...this.request, values: withAll(this.request.values, removals) });
  }

  private renderMutants(leaves: readonly Leaf[], skipSchema = false): Promise<Rendered> {
    const mutants = leaves.map(({ path, mutant }): ValueEntry => [path, mutant]);
    return renderChart(this.tools, {
      ...this.request,
      values: withAll(this.request.values, mutants),
      skipSchema,
    });
  }

  /** Whether a render equals the baseline. A failed render differs, because the chart has read and refused the value. */
  private isSame({ output }: Rendered): boolean {
    if (output === undefined || this.random.size === 0) return output === this.baseline;
    const lines = output.split('\n');
    return (
      lines.length === this.lines.length &&
      lines.every((line, index) => line === this.lines[index] || this.random.has(index))
    );
  }

  private async notPrinted(leaves: readonly Leaf[]): Promise<Leaf[]> {
    if (leaves.length === 0) return [];
    const { output } = await this.renderMutants(leaves, true);
    const printed = output === undefined ? undefined : markersIn(output);
    if (printed) return leaves.filter(({ marker = '' }) => !printed.has(marker));
    return leaves.length === 1 ? [] : inHalves(leaves, (half) => this.notPrinted(half));
  }

  private async deadAmong(leaves: readonly Leaf[]): Promise<Leaf[]> {
    if (leaves.length === 0) return [];
    if (this.isSame(await this.renderWithout(leaves)) && this.isSame(await this.renderMutants(leaves)))
      return [...leaves];
    return leaves.length === 1 ? [] : inHalves(leaves, (half) => this.deadAmong(half));
  }
}

const hasMarker = ({ marker }: Leaf): boolean => marker !== undefined;
