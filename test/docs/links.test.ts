import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { under } from '../support/charts';
import { PROJECT, Workspace } from '../support/workspace';

const project = new Workspace({}, PROJECT);
const MANUAL = Object.keys(under('docs', project.tree('docs')));
const PAGES = ['README.md', 'CHANGELOG.md', 'examples/company/README.md', ...MANUAL];

const anchorOf = (heading: string) =>
  heading
    .toLowerCase()
    .replace(/[^\w -]/g, '')
    .trim()
    .replaceAll(' ', '-');

const linksOf = (page: string) =>
  [...project.read(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].map(([, path, anchor]) => ({
    from: page,
    path: path ? join(dirname(page), path) : page,
    anchor,
  }));

function isBroken({ path, anchor }: { path: string; anchor?: string }) {
  if (!existsSync(project.path(path))) return true;
  if (!anchor) return false;
  const headings = project.read(path).match(/^#+ .*/gm) ?? [];
  return !headings.map(anchorOf).includes(anchor);
}

test('every link leads to a file and a heading', () => {
  expect(PAGES.flatMap(linksOf).filter(isBroken)).toEqual([]);
});

test('every page that the source names exists', () => {
  const mentions = ['core', 'systems', 'charts', 'src', 'templates']
    .flatMap((folder) => Object.values<string>(project.tree(folder)))
    .flatMap((text) => [...text.matchAll(/(?<![\w/])(docs\/[\w/-]+\.md)(?:#([\w-]+))?/g)])
    .map(([, path, anchor]) => ({ path, anchor }));
  expect(mentions).not.toEqual([]);
  expect(mentions.filter(isBroken)).toEqual([]);
});

test("the README's table lists every page, and the list of drivers lists every driver's page", () => {
  const table = project
    .read('README.md')
    .split(/^## /m)
    .find((section) => section.startsWith('Manual\n'))!;
  const drivers = linksOf('docs/drivers/README.md')
    .map(({ path }) => path)
    .filter((path) => path.startsWith('docs/drivers/'));
  expect(MANUAL.filter((page) => !table.includes(`](${page})`) && !drivers.includes(page))).toEqual([]);
});
