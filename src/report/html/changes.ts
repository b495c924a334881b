import { compareText, groupBy, unique } from '../../../core/data';
import type { Fate } from '../../../core/fate/outcome';
import { count, listed } from '../../../core/text';
import type { ObjectDiff } from '../../review/object-diffs';
import { diffBlock, linesThatAre } from './lines';
import { markup, type Content, type Markup } from './markup';
import {
  ACTION_BADGES,
  badge,
  dim,
  idOf,
  nameList,
  sectionOf,
  targetName,
  type Section,
  type Tone,
} from './parts';

const FATE_TONES: Readonly<Partial<Record<Fate, Tone>>> = {
  deleted: 'bad',
  recreated: 'bad',
  refused: 'bad',
  orphaned: 'warn',
  waits: 'warn',
};

/** The page opens with the short diffs of a small change in view, and with only the Applications of a large one. */
const MAX_OPEN_LINES = 30;
const MAX_OPEN_DIFFS = 25;
const MAX_OPEN_ROWS = 200;
const MAX_CLUSTERS = 8;

const MINOR = 'only in labels with a version or a checksum, in empty fields, or in the order of a list';
const MANUAL_SYNC =
  'This Application has no automated sync, and is judged as if someone synced it with pruning.';

export const idOfObject = ({ application, target, namespace, action, clusters }: ObjectDiff): string =>
  idOf(application, target, namespace, action, clusters);

const isShort = (diff: ObjectDiff): boolean =>
  diff.action === 'changed' &&
  !diff.isMinor &&
  diff.runs.length > 1 &&
  linesThatAre('added', diff) + linesThatAre('removed', diff) <= MAX_OPEN_LINES;

function lineCounts(diff: ObjectDiff): Markup {
  const [added, removed] = [linesThatAre('added', diff), linesThatAre('removed', diff)];
  return markup`<span class="counts">${added > 0 && markup`<span class="good">+${added}</span> `}${removed > 0 && markup`<span class="bad">−${removed}</span> `}</span>`;
}

function objectRow(diff: ObjectDiff, clustersOfGroup: number, isOpen: boolean): Markup {
  const { action, target, namespace, fate, outcome, restarts, clusters } = diff;
  const tone = FATE_TONES[fate];
  const tags = [action, ...(tone ? [fate] : []), ...(restarts ? ['restarts'] : [])];
  return markup`<details class="object" id="${idOfObject(diff)}" data-item="${tags.join()}" data-words="${clusters.join(' ')}" ${isOpen && markup`open`}>
    <summary>
      ${ACTION_BADGES[action]}${targetName(target)}${dim(namespace && `in ${namespace}`)}
      ${clusters.length < clustersOfGroup && markup`<span>→ ${listed(clusters, MAX_CLUSTERS)}</span> `}
      ${tone && badge(fate, tone)}${restarts && badge('restarts', 'warn', '↻')}
      ${lineCounts(diff)}
    </summary>
    ${outcome && markup`<p>It ${outcome}.</p>`}
    ${clusters.length > MAX_CLUSTERS && markup`<div class="place">${nameList(clusters, 'clusters')}</div>`}
    ${diffBlock(diff)}
  </details>`;
}

/** The Application itself comes first, and then what is more than an update. */
function rankOf({ target, application, fate }: ObjectDiff): number {
  if (target === application) return 0;
  return FATE_TONES[fate] ? 1 : 2;
}

export function changeSections(diffs: readonly ObjectDiff[]): Section[] {
  const opensDiffs = diffs.filter(isShort).length <= MAX_OPEN_DIFFS;
  const opensGroups = diffs.filter(({ isMinor }) => !isMinor).length <= MAX_OPEN_ROWS;
  const groupBlock = ([application, objects]: [string, ObjectDiff[]]): Content => {
    const clusters = unique(
      objects.flatMap((diff) => diff.clusters),
      String,
    ).sort(compareText);
    const tally = [...groupBy(objects, ({ action }) => action)].map(
      ([action, { length }]) => `${length} ${action}`,
    );
    const fates = [...groupBy(objects, ({ fate }) => fate)].map(([fate, { length }]) => {
      const tone = FATE_TONES[fate];
      return tone && badge(`${length} ${fate}`, tone);
    });
    const minor = objects.filter(({ isMinor }) => isMinor);
    const rowsOf = (some: readonly ObjectDiff[]): Markup[] =>
      some
        .toSorted((a, b) => rankOf(a) - rankOf(b))
        .map((diff) => objectRow(diff, clusters.length, opensDiffs && isShort(diff)));
    const restarts = objects.filter((diff) => diff.restarts).length;
    return markup`<details class="box" id="${idOf(application)}" data-group data-words="${application}" ${opensGroups && markup`open`}>
      <summary>
        <b>${application ? targetName(application) : 'Outside any Application '}</b><span>→ ${listed(clusters, MAX_CLUSTERS)}</span>
        ${fates}${restarts > 0 && badge(count(restarts, 'restart'), 'warn', '↻')}
        <span class="counts dim">${tally.join(', ')}</span>
      </summary>
      ${objects.some(({ manualSync }) => manualSync) && markup`<p>${MANUAL_SYNC}</p>`}
      ${rowsOf(objects.filter(({ isMinor }) => !isMinor))}
      ${
        minor.length > 0 &&
        markup`<details class="minor" data-group>
        <summary class="dim">${count(minor.length, 'object differs', 'objects differ')} ${MINOR}</summary>${rowsOf(minor)}
      </details>`
      }
    </details>`;
  };
  const groups = [...groupBy(diffs, ({ application = '' }) => application)].sort(([a], [b]) =>
    compareText(a, b),
  );
  return sectionOf('Changes', diffs.length, [
    markup`<p class="dim">Keys are sorted, and what may be a secret is hidden.</p>`,
    groups.map(groupBlock),
  ]);
}
