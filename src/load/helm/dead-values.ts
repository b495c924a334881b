import { groupBy, isList, isMap, sameData, valueAt } from '../../../core/data';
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
import { LIMITS } from '../../../core/limits';
import type { RenderedRelease } from '../../../core/model/release';

export type Probed = Pick<RenderedRelease, 'deadValues' | 'untriedSwitches'>;

/**
 * Finds the values whose removal and whose mutation both leave the render the same.
 *
 * One render with a marker in every string and number clears all that the chart prints. The rest is tried in groups,
 * halved until each is known. Switches are tried alone, because two of them can cancel out.
 */
class Prober {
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
    const [unseen, isComparable] = await Promise.all([
      this.notPrinted(leaves.filter(hasMarker)),
      leaves.length === 0 || this.findRandomLines(),
    ]);
    if (!isComparable) return { deadValues: 'unknown' };
    const isVisible = ({ path }: Leaf): boolean => this.random.size === 0 || !this.keys.mayFeedRandom(path);
    const dead = await this.deadOf(leaves, unseen);
    const lists = leaves.filter((leaf) => isList(leaf.value) && !dead.includes(leaf) && isVisible(leaf));
    const deadValues = [...dead.filter(isVisible), ...(await this.deadInItems(lists))].map(
      ({ path }) => path,
    );
    return { deadValues, untriedSwitches: this.untried };
  }

  /** `unseen` are those of `leaves` whose markers the chart does not print. */
  private async deadOf(leaves: readonly Leaf[], unseen: readonly Leaf[]): Promise<Leaf[]> {
    const groups = await this.groupsOfSwitches(leaves.filter((leaf) => !hasMarker(leaf)));
    return (await Promise.all([unseen, ...groups].map((group) => this.deadAmong(group)))).flat();
  }

  /** Past the limit, one render clears those that are printed, and those that the chart does not know are one group. */
  private async groupsOfSwitches(switches: readonly Leaf[]): Promise<Leaf[][]> {
    if (switches.length <= LIMITS.probedSwitches) return switches.map((leaf) => [leaf]);
    const asTexts = switches.map((leaf, index) => ({ ...leaf, mutant: `zq${index}qz` }));
    const printed = markersIn((await this.with(asTexts, 'mutated', true)).output ?? '');
    const silent = switches.filter((_, index) => !printed.has(`zq${index}qz`));
    const byKnown = groupBy(silent, ({ path }) => String(this.keys.knows(path)));
    const known = byKnown.get('true') ?? [];
    this.untried += Math.max(0, known.length - LIMITS.probedSwitches);
    return [byKnown.get('false') ?? [], ...known.slice(0, LIMITS.probedSwitches).map((leaf) => [leaf])];
  }

  /**
   * Items have no defaults to tell a mistake from a feature that is off. So a key of one counts only when the chart
   * names it nowhere, and prints a key beside it.
   */
  private async deadInItems(lists: readonly Leaf[]): Promise<Leaf[]> {
    const maps = lists.flatMap(({ path, value }) => mixedMapsIn([path, value], this.keys.names));
    const suspects = leavesOf(
      maps.flatMap(({ unnamed }) => unnamed).filter((entry) => !this.showsAsWritten(entry)),
      this.baseline,
    );
    const dead = await this.deadOf(suspects, await this.notPrinted(suspects.filter(hasMarker)));
    const confirmed = maps.map(async ({ named, unnamed }) => {
      const own = dead.filter((leaf) => unnamed.some(([path]) => path === leaf.path));
      const beside = own.length === 0 ? [] : leavesOf(named, this.baseline).filter(hasMarker);
      return (await this.notPrinted(beside)).length < beside.length ? own : [];
    });
    return (await Promise.all(confirmed)).flat();
  }

  /** Such a key needs no probe: the render says what it says. */
  private showsAsWritten([path, value]: ValueEntry): boolean {
    const scalar = value as string | number | boolean;
    const shown = typeof value === 'object' ? '' : ` ${scalar}\n`;
    return this.baseline.includes(` ${path.at(-1)}:${shown}`);
  }

  /** Stating a default, or removing one with null, is never a mistake. */
  private isHarmless({ path, value }: Leaf): boolean {
    const fallback = valueAt(this.keys.defaults, path);
    if (value === null || (typeof value === 'object' && Object.keys(value).length === 0 && !fallback))
      return this.keys.knows(path);
    if (fallback === undefined) return !value && this.keys.knows(path);
    return sameData(value, fallback) || (isMap(value) && isMap(fallback));
  }

  private async findRandomLines(): Promise<boolean> {
    if (!this.keys.mayBeRandom) return true;
    const again = (await this.renderer.render({ ...this.request, again: true })).output?.split('\n');
    this.random = new Set(this.lines.flatMap((line, index) => (line === again?.[index] ? [] : [index])));
    return again?.length === this.lines.length;
  }

  private with(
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

  /** A render that fails has changed: something read the value and refused it. */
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
    const { output } = await this.with(leaves, 'mutated', true);
    const printed = output === undefined ? undefined : markersIn(output);
    if (printed) return leaves.filter(({ marker = '' }) => !printed.has(marker));
    return leaves.length === 1 ? [] : inHalves(leaves, (half) => this.notPrinted(half));
  }

  private async deadAmong(leaves: readonly Leaf[]): Promise<Leaf[]> {
    if (leaves.length === 0) return [];
    if (this.isSame(await this.with(leaves, 'removed')) && this.isSame(await this.with(leaves, 'mutated')))
      return [...leaves];
    return leaves.length === 1 ? [] : inHalves(leaves, (half) => this.deadAmong(half));
  }
}

const hasMarker = ({ marker }: Leaf): boolean => marker !== undefined;

async function inHalves(
  leaves: readonly Leaf[],
  step: (half: readonly Leaf[]) => Promise<Leaf[]>,
): Promise<Leaf[]> {
  const middle = Math.ceil(leaves.length / 2);
  return (await Promise.all([step(leaves.slice(0, middle)), step(leaves.slice(middle))])).flat();
}

export function findDeadValues(
  renderer: Renderer,
  request: RenderRequest,
  keys: KeysOfChart,
  baseline: string,
): Promise<Probed> {
  return new Prober(renderer, request, keys, baseline).run();
}
