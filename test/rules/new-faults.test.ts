import { judgeNewFaults } from '../../src/rules/judge';
import { clusterOf } from '../support/judge';
import { claim, synced } from './cases/changes';
import { object } from './cases/given';

const newFaults = (before, after, settings?) =>
  judgeNewFaults(clusterOf(synced(before, settings)), clusterOf(synced(after, settings))).map(
    ({ rule, target }) => `${rule} ${target}`,
  );
const unquoted = (name, data) => object('v1', 'ConfigMap', name, { data });

test('a partial repair brings no fault, and a further field does', () => {
  const [one, two] = [unquoted('app', { a: 1 }), unquoted('app', { a: 1, b: 2 })];
  expect(newFaults(two, one)).toEqual([]);
  expect(newFaults(one, two)).toEqual(['sync-refused ConfigMap/app']);
});

test('a renamed object keeps its old fault, and a copy brings a new one', () => {
  const [old, other] = [unquoted('old', { a: 1 }), unquoted('other', { a: 1 })];
  expect(newFaults(old, other)).toEqual([]);
  expect(newFaults(old, [old, other])).toEqual(['sync-refused ConfigMap/other']);
});

test('each kind that a project denies is a fault of its own', () => {
  const settings = { rights: { namespaceResourceWhitelist: [] } };
  const account = object('v1', 'ServiceAccount', 'app');
  expect(newFaults([claim, account], account, settings)).toEqual([]);
  expect(newFaults(claim, [claim, account], settings)).toEqual(['project-denied Application/one']);
});
