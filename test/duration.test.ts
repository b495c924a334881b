import { formatDuration, parseDuration } from '../core/duration';

test.each([
  ['90', '1m30s'],
  ['250ms', '250ms'],
  ['1.5s', '1s'],
  ['1h30m', '90m'],
])('%s reads as %s', (text, shown) => expect(formatDuration(parseDuration(text)!)).toBe(shown));

test.each(['', '-1s', '5 m', '1d'])('"%s" is no duration', (text) =>
  expect(parseDuration(text)).toBeUndefined(),
);

test('a limit beyond what a timer takes does not fire at once', () => {
  expect(parseDuration('9999h')).toBeLessThan(2 ** 31);
});
