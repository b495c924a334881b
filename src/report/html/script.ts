/** The filter and the keys. It runs in the browser, reads only the page, and never writes HTML. */
export const SCRIPT = String.raw`
'use strict';
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const filter = document.getElementById('filter');
const input = filter.querySelector('input');
const output = filter.querySelector('output');
const FIRST_TAGS = ['error', 'warning', 'info', 'not checked', 'waived', 'added', 'removed', 'changed'];
const MAX_REVEALED = 200;
const MAX_HIGHLIGHTS = 1000;

function* ancestorsOf(element, selector) {
  for (let at = element.closest(selector); at; at = at.parentElement.closest(selector)) yield at;
}

const items = all('[data-item]').map((element) => ({
  element,
  tags: element.dataset.item.split(',').filter(Boolean),
}));
const groups = all('[data-group]');
const folds = all('details');
const chosenTags = new Set();
let matches = items;
let openBeforeFilter;

// An item is also found by the words of what it is in, such as the name of its Application.
function textOf(item) {
  const around = () => [...ancestorsOf(item.element, '[data-words]')].map(({ dataset }) => dataset.words);
  return (item.text ??= [item.element.textContent, ...around()].join('\n').toLowerCase());
}

// Opens the folds around each place where a word stands, and marks the first places.
function reveal(element, words, toOpen, ranges) {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const node = walker.currentNode;
    const text = node.data.toLowerCase();
    for (const word of words) {
      let at = text.indexOf(word);
      if (at < 0) continue;
      const inView = node.parentElement.closest('summary')?.parentElement.parentElement ?? node.parentElement;
      for (const fold of ancestorsOf(inView, 'details')) toOpen.add(fold);
      for (; at >= 0 && ranges.length < MAX_HIGHLIGHTS && text.length === node.length; at = text.indexOf(word, at + word.length))
        ranges.push(new StaticRange({ startContainer: node, startOffset: at, endContainer: node, endOffset: at + word.length }));
    }
  }
}

function applyFilter() {
  const words = input.value.toLowerCase().split(/\s+/).filter(Boolean);
  const isActive = words.length + chosenTags.size > 0;
  if (isActive) openBeforeFilter ??= new Set(folds.filter(({ open }) => open));
  matches = items.filter(
    (item) =>
      (chosenTags.size === 0 || item.tags.some((tag) => chosenTags.has(tag))) &&
      words.every((word) => textOf(item).includes(word)),
  );
  const shown = new Set(matches.map(({ element }) => element));
  const toOpen = new Set(openBeforeFilter);
  const ranges = [];
  for (const [index, { element }] of isActive ? matches.entries() : []) {
    for (const group of ancestorsOf(element, '[data-group]')) shown.add(group);
    // Laying out thousands of open diffs at each key would take seconds.
    if (index >= MAX_REVEALED) continue;
    for (const fold of ancestorsOf(element.parentElement, 'details')) toOpen.add(fold);
    if (words.length > 0) reveal(element, words, toOpen, ranges);
  }
  // A parent in the tree stays in view for the sake of its children.
  for (const { element } of items) element.hidden = !shown.has(element) && !element.matches('summary');
  for (const group of groups) group.hidden = isActive && !shown.has(group);
  for (const fold of openBeforeFilter ? folds : []) fold.open = toOpen.has(fold);
  if (!isActive) openBeforeFilter = undefined;
  window.CSS.highlights?.set('match', new Highlight(...ranges));
  const selection = chosenTags.size > 0 ? ' (' + [...chosenTags].join(', ') + ')' : '';
  output.textContent = isActive ? matches.length + ' of ' + items.length + selection : '';
}

function clearFilter() {
  input.value = '';
  chosenTags.clear();
  for (const button of all('#tags button')) button.ariaPressed = 'false';
  applyFilter();
}

function addTagButtons() {
  const counts = new Map(FIRST_TAGS.map((tag) => [tag, 0]));
  for (const tag of items.flatMap(({ tags }) => tags)) counts.set(tag, (counts.get(tag) ?? 0) + 1);
  for (const [tag, count] of counts) {
    if (count === 0) continue;
    const button = Object.assign(document.createElement('button'), { type: 'button', ariaPressed: 'false' });
    button.append(tag + ' ', Object.assign(document.createElement('span'), { textContent: count }));
    button.addEventListener('click', () => {
      if (!chosenTags.delete(tag)) chosenTags.add(tag);
      button.ariaPressed = String(chosenTags.has(tag));
      applyFilter();
    });
    document.getElementById('tags').append(button);
  }
}

function show(element) {
  for (const fold of ancestorsOf(element.parentElement, 'details'))
    if (fold.firstElementChild !== element) fold.open = true;
  const handle = element.matches('details') ? element.firstElementChild : element;
  if (handle.tabIndex < 0) handle.tabIndex = -1;
  handle.focus({ preventScroll: true });
  handle.scrollIntoView({ block: 'nearest' });
}

function step(direction) {
  const from = document.activeElement.closest('[data-item]') ?? document.activeElement;
  const side = direction > 0 ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
  const next = matches[direction > 0 ? 'find' : 'findLast'](({ element }) => from.compareDocumentPosition(element) & side);
  if (next) show(next.element);
}

function follow(hash) {
  const target = document.getElementById(hash.slice(1));
  if (!target) return;
  if (target.closest('[hidden]')) clearFilter();
  if (target.matches('details')) target.open = true;
  show(target);
  target.scrollIntoView();
}

let timer;
input.addEventListener('input', () => {
  clearTimeout(timer);
  timer = setTimeout(applyFilter, items.length > 500 ? 200 : 0);
});
for (const id of ['open', 'close'])
  document.getElementById(id).addEventListener('click', () => {
    for (const fold of folds) if (!fold.parentElement.matches('.diff')) fold.open = id === 'open';
  });
document.addEventListener('click', (event) => {
  const hash = event.target.closest('a')?.hash;
  if (!hash || event.ctrlKey || event.metaKey || event.shiftKey) return;
  // The browser's own jump would come last, and take the focus away.
  event.preventDefault();
  location.hash = hash;
  follow(hash);
});
document.addEventListener('keydown', (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const move = (direction) => () => step(direction);
  const actions =
    event.target === input
      ? { Escape: clearFilter, Enter: () => (applyFilter(), step(1)) }
      : { Escape: clearFilter, '/': () => (input.focus(), input.select()), j: move(1), k: move(-1) };
  if (!Object.hasOwn(actions, event.key)) return;
  event.preventDefault();
  actions[event.key]();
});

addTagButtons();
filter.hidden = document.getElementById('keys').hidden = items.length === 0;
follow(location.hash);
`;
