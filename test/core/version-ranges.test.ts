import { isVersionRange, newestInRange } from '../../core/version-ranges';

const VERSIONS = ['0.9.0', 'v1.0.0', '1.1', '1.2.3', '1.3.0-rc.1', '2', 'latest'];

test.each([
  ['*', '2'],
  ['1.x', '1.2.3'],
  ['v1.1.*', '1.1'],
  ['~>1.1', '1.1'],
  ['^0', '0.9.0'],
  ['>= 1.0, < 1.2', '1.1'],
  ['=<1.0', 'v1.0.0'],
  ['1.0 - 1.1', '1.1'],
  ['1.x, !=1.2.x', '1.1'],
  ['>=1.0-0 <2.0.0-0', '1.3.0-rc.1'],
  ['3.x || <1', '0.9.0'],
  ['3.x', undefined],
])('the newest version in %s is %s', (range, expected) => {
  expect(isVersionRange(range)).toBe(true);
  expect(newestInRange(range, VERSIONS)).toBe(expected);
});

test.each(['1.2', 'v1', '1.2.3-rc.1', 'HEAD', '', 'release-1.x', 'HEAD~1'])('"%s" is no range', (text) => {
  expect(isVersionRange(text)).toBe(false);
});
