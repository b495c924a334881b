import { bytesOf } from '../../core/kubernetes/quantity';

test.each([
  ['500M', 500_000_000],
  ['500m', 0.5],
  ['1073741824000m', 2 ** 30],
  ['1.5Gi', 1.5 * 2 ** 30],
  ['2Ki', 2048],
  ['2k', 2000],
  ['1E', 1e18],
  ['1E3', 1000],
  ['1e-3', 0.001],
  ['+.5G', 500_000_000],
  [1024, 1024],
])('%s is %d bytes', (quantity, bytes) => expect(bytesOf(quantity)).toBe(bytes));

test.each(['10gi', '10GB', '10K', '10ki', '1.2.3', 'Gi', '', undefined])('%s is no quantity', (text) =>
  expect(bytesOf(text)).toBeNaN(),
);
