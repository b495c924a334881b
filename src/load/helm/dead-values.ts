import { canonical, inHalves, isList, isMap, sameData, valueAt, type Path } from '../../../core/data';
import { LIMITS } from '../../../core/limits';
import type { RenderedRelease } from '../../../core/model/release';
import type { LoadedChart } from './chart-files';
import { keysOf, type KeysOfChart } from './chart-keys';
import { inputOf, pathsInChart } from './helm-input';
import { renderChart, type Rendered, type RenderRequest } from './renderer';
import type { Toolbox } from './toolbox';
import {
  entriesIn,
  leavesOf,
  markersIn,
  mixedMapsIn,
  withAll,
  type Leaf,
  type ValueEntry,
} from './value-leaves';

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
  /** The render of the values as they are. */
  private baseline = '';
  private lines: readonly string[] = [];
  private readonly keys: KeysOfChart;

  public constructor(
    private readonly tools: Toolbox,
    private readonly request: RenderRequest,
    /** The chart that goes with `release.values`, in which the values are changed. */
    private readonly chart: LoadedChart,
  ) {
    this.keys = keysOf(chart);
  }

  /** Tries the values at these paths, or all of them. */
  public async run(paths?: readonly Path[]): Promise<Probed> {
    const wanted = paths && new Set(paths.map(canonical));
    const entries = entriesIn(this.request.release.values).filter(
      (entry) => (wanted?.has(canonical(entry[0])) ?? true) && !this.isHarmless(entry),
    );
    if (entries.length === 0) return { deadValues: [] };
    const { output } = await renderChart(this.tools, this.request);
    if (output === undefined) return { deadValues: 'unknown' };
    this.baseline = output;
    this.lines = output.split('\n');
    const leaves = leavesOf(entries, output);
    const [unprinted, isComparable] = await Promise.all([
      this.notPrinted(leaves.filter(hasMarker)),
      this.findRandomLines(),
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
  private isHarmless([path, value]: ValueEntry): boolean {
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

  private renderWith(changes: readonly ValueEntry[], skipSchema = false): Promise<Rendered> {
    const { request, chart } = this;
    const values = withAll(request.release.values, changes);
    const input = inputOf(values, request.release, pathsInChart(request.input));
    return renderChart(this.tools, { ...request, chart, input, skipSchema });
  }

  private renderMutants(leaves: readonly Leaf[], skipSchema = false): Promise<Rendered> {
    const mutants = leaves.map(({ path, mutant }): ValueEntry => [path, mutant]);
    return this.renderWith(mutants, skipSchema);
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
    const removals = leaves.map(({ path }): ValueEntry => [path, undefined]);
    if (this.isSame(await this.renderWith(removals)) && this.isSame(await this.renderMutants(leaves)))
      return [...leaves];
    return leaves.length === 1 ? [] : inHalves(leaves, (half) => this.deadAmong(half));
  }
}

const hasMarker = ({ marker }: Leaf): boolean => marker !== undefined;
