import { RULES } from '../../src/rules';
import { findingsOf } from '../support/generate';
import { judgeObjects } from '../support/judge';
import * as argocd from './cases/argocd';
import * as classes from './cases/classes';
import * as dist from './cases/dist';
import * as input from './cases/input';
import * as nodes from './cases/nodes';
import * as releases from './cases/releases';

/*
 * Each file in cases/ has a table for each rule of one folder of src/rules. A row is `[title, given, ...expected]`.
 *
 * `given` is what `judgeObjects` takes, or `{ file }` with a cluster file, which goes through synth and all its rules.
 * Each finding is expected as `severity target`, and each skip as `skipped target`. A pattern must match their words.
 */
const TABLES = Object.assign({}, ...[argocd, classes, dist, input, nodes, releases].map((one) => one.TABLES));

const isText = (one) => typeof one === 'string';

describe.each(Object.keys(TABLES))('%s', (id) => {
  test.each(TABLES[id].map(([title, given, ...expected]) => ({ title, given, expected })))(
    '$title',
    async ({ given, expected }) => {
      const results = given.file ? await findingsOf(given.file) : judgeObjects(RULES.get(id), given);
      const brief = ({ severity = 'skipped', target, rule = id }) =>
        `${severity} ${target}${rule === id ? '' : ` (${rule})`}`;
      expect(results.map(brief)).toEqual(expected.filter(isText));
      const words = results.map(({ message, hint, reason }) => reason ?? `${message} ${hint}`);
      for (const text of words) expect(text).not.toMatch(/^Its? /);
      for (const pattern of expected.filter((one) => !isText(one))) expect(words.join('\n')).toMatch(pattern);
    },
  );
});

describe('the tables', () => {
  const judging = [...RULES.values()].filter(({ cluster }) => cluster).map(({ id }) => id);

  test('include one for each rule that judges a cluster, and none for an unknown rule', () => {
    expect(judging.filter((id) => !TABLES[id])).toEqual([]);
    expect(Object.keys(TABLES).filter((id) => !RULES.has(id))).toEqual([]);
  });

  test.each(Object.keys(TABLES))('have a case that %s finds, and one that it leaves alone', (id) => {
    const outcomes = TABLES[id].map(([, , ...expected]) => expected.filter(isText));
    const finds = outcomes.flat().some((one) => /^(error|warning|info) \S+$/.test(one));
    expect({ finds, leavesAlone: outcomes.some(({ length }) => length === 0) }).toEqual({
      finds: true,
      leavesAlone: true,
    });
  });
});
