import { count } from '../../../core/text';
import type { ApplicationState, ApplicationTree } from '../../review/application-tree';
import { markup, sentences, type Content, type Markup } from './markup';
import { ACTION_BADGES, badge, dim, placeOf, sectionOf, targetName, type Section } from './parts';

const BADGES: Readonly<Record<ApplicationState, Content>> = {
  ...ACTION_BADGES,
  'not rendered': badge('not rendered', 'warn'),
  unchanged: badge('unchanged', 'quiet', '='),
  untouched: badge('untouched', 'quiet'),
  rendered: false,
};

/** A parent with more children starts closed, unless one of them is worth a look. */
const MAX_OPEN = 40;

const allOf = (tree: ApplicationTree): ApplicationTree[] => [tree, ...tree.children.flatMap(allOf)];

const isQuiet = ({ state, reason }: ApplicationTree): boolean =>
  reason === undefined && (state === 'untouched' || state === 'rendered');

/** `findChanges` gives the id of an Application's changes, if the page has any. */
export function applicationSections(
  trees: readonly ApplicationTree[] = [],
  findChanges?: (target: string) => string | undefined,
  note?: string,
): Section[] {
  const branch = (tree: ApplicationTree, parent?: ApplicationTree): Markup => {
    const { target, cluster, state, reason, objects, children } = tree;
    const changes = state !== 'untouched' && state !== 'unchanged' && findChanges?.(target);
    const isPartly = reason !== undefined && state !== 'not rendered';
    const content = target.startsWith('ApplicationSet/') ? 'Application' : 'object';
    const row = [
      changes ? markup`<a href="#${changes}">${targetName(target)}</a>` : targetName(target),
      cluster !== parent?.cluster && markup`<span>→ ${cluster}</span> `,
      BADGES[state],
      isPartly && BADGES['not rendered'],
      objects !== undefined && (objects > 0 || !reason) && dim(count(objects, content)),
      markup`<span class="place">${placeOf(tree)}</span> `,
      reason && markup`<span class="reason">${sentences(reason)}</span>`,
    ];
    const tags = [state, ...(isPartly ? ['not rendered'] : [])].join();
    if (children.length === 0) return markup`<li class="node" data-item="${tags}">${row}</li>`;
    const isOpen = (children.length <= MAX_OPEN && trees.length <= MAX_OPEN) || !allOf(tree).every(isQuiet);
    return markup`<li data-group><details ${isOpen && markup`open`}>
      <summary class="node" data-item="${tags}">${row}</summary>
      <ul>${children.map((child) => branch(child, tree))}</ul>
    </details></li>`;
  };
  const body = [
    trees.length > 0 && markup`<ul class="tree">${trees.map((tree) => branch(tree))}</ul>`,
    note && markup`<p class="dim">${note}</p>`,
  ];
  return note && trees.length === 0
    ? [{ title: 'Applications', body }]
    : sectionOf('Applications', trees.flatMap(allOf).length, body);
}
