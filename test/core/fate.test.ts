import { SITUATIONS } from '../argocd/situations';
import { digestOf, readObserved } from '../argocd/support/situation';
import { predict } from '../argocd/support/predict';

const observed = readObserved();

test('the table has every situation as it now is, and no other', () => {
  const digests = (entries, read) => Object.entries(entries).map(([title, one]) => [title, read(one)]);
  expect(digests(observed, (row) => row.digest)).toEqual(digests(SITUATIONS, digestOf));
});

const rows = Object.entries<object>(observed).flatMap(([title, row]) =>
  Object.entries(row)
    .filter(([key]) => key !== 'digest')
    .map(([version, outcome]) => [version, title, outcome]),
);

test.each(rows)('under Argo CD %s, %s: %s', (version, title, outcome) => {
  expect(predict(SITUATIONS[title], version)).toBe(outcome);
});
