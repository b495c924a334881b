import { groupBy, inHalves, isList, isMap, sameData, valueAt } from '../../../core/data';
import { LIMITS } from '../../../core/limits';
import type { RenderedRelease } from '../../../core/model/release';
import type { KeysOfChart } from './chart-keys';
import {
  entriesIn,
  leavesOf,
  markersIn,
  mixedMapsIn,
  withAll,
  type Leaf,
  type ValueEntry,
} from './mutations';
import type { RenderRequest, Rendered, Renderer } from './renderer';

export type Probed = Pick<RenderedRelease, 'deadValues' | 'untriedSwitches'>;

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

  public constructor(
    private readonly renderer: Renderer,
    private readonly request: RenderRequest,
    private readonly keys: KeysOfChart,
    private readonly baseline: string,
  ) {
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
    const deadValues = [...dead.filter(isVisible), ...(await this.deadInItems(lists))].map(
      ({ path }) => path,
    );
    return { deadValues, untriedSwitches: this.untried };
  }

  /** The dead ones among `leaves`. `unprinted` are the leaves whose markers the chart does not print. */
  private async deadOf(leaves: readonly Leaf[], unprinted: readonly Leaf[]): Promise<Leaf[]> {
    const groups = await this.groupsOfSwitches(leaves.filter((leaf) => !hasMarker(leaf)));
    return (await Promise.all([unprinted, ...groups].map((group) => this.deadAmong(group)))).flat();
  }

  /** One group for each switch. Past the limit, printed ones are ruled out first, and unknown ones share a group. */
  private async groupsOfSwitches(switches: readonly Leaf[]): Promise<Leaf[][]> {
    if (switches.length <= LIMITS.probedSwitches) return switches.map((leaf) => [leaf]);
    const asTexts = switches.map((leaf, index) => ({ ...leaf, mutant: `zq${index}qz` }));
    const printed = markersIn((await this.renderWith(asTexts, 'mutated', true)).output ?? '');
    const silent = switches.filter((_, index) => !printed.has(`zq${index}qz`));
    const byKnown = groupBy(silent, ({ path }) => String(this.keys.knows(path)));
    const known = byKnown.get('true') ?? [];
    this.untried += Math.max(0, known.length - LIMITS.probedSwitches);
    return [byKnown.get('false') ?? [], ...known.slice(0, LIMITS.probedSwitches).map((leaf) => [leaf])];
  }

  /**
   * The dead keys inside list items. An item has no defaults to tell a mistake from a feature that is off, so a key
   * counts only if the chart names it nowhere, and yet prints another key of the same item.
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
    const again = (await this.renderer.render({ ...this.request, again: true })).output?.split('\n');
    this.random = new Set(this.lines.flatMap((line, index) => (line === again?.[index] ? [] : [index])));
    return again?.length === this.lines.length;
  }

  private renderWith(
    leaves: readonly Leaf[],
    change: 'removed' | 'mutated',
    skipSchema?: boolean,
  ): Promise<Rendered> {
    const values = withAll(
      this.request.values,
      leaves.map(({ path, mutant }) => [path, change === 'removed' ? undefined : mutant]),
    );
    return this.renderer.render({ ...this.request, values, skipSchema });
  }

  /** Whether a render equals the baseline. A failed one does not, as something has read the value and refused it. */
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
    const { output } = await this.renderWith(leaves, 'mutated', true);
    const printed = output === undefined ? undefined : markersIn(output);
    if (printed) return leaves.filter(({ marker = '' }) => !printed.has(marker));
    return leaves.length === 1 ? [] : inHalves(leaves, (half) => this.notPrinted(half));
  }

  private async deadAmong(leaves: readonly Leaf[]): Promise<Leaf[]> {
    if (leaves.length === 0) return [];
    if (
      this.isSame(await this.renderWith(leaves, 'removed')) &&
      this.isSame(await this.renderWith(leaves, 'mutated'))
    )
      return [...leaves];
    return leaves.length === 1 ? [] : inHalves(leaves, (half) => this.deadAmong(half));
  }
}

const hasMarker = ({ marker }: Leaf): boolean => marker !== undefined;
