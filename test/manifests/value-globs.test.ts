import { expandValueFiles } from '../../src/load/manifests/source-files';

const FILES = ['v/z.yaml', 'v/b/c.yaml', 'v/a.yaml', 'v/notes.txt'];

test.each([
  [['v/*.yaml'], ['v/a.yaml', 'v/z.yaml']],
  [['./v/**/*.yaml'], ['v/a.yaml', 'v/z.yaml', 'v/b/c.yaml']],
  [
    ['v/?.yaml', 'v/a.yaml'],
    ['v/z.yaml', 'v/a.yaml'],
  ],
  [
    ['v/[az].yaml', 'v/*.yaml'],
    ['v/a.yaml', 'v/z.yaml'],
  ],
  [
    ['none/*.yaml', 'https://example.com/a.yaml?b'],
    ['none/*.yaml', 'https://example.com/a.yaml?b'],
  ],
])('%j are the files %j', (entries, expected) => {
  expect(expandValueFiles(entries, () => FILES)).toEqual(expected);
});
