import { readdirSync } from 'node:fs';
import { RULES } from '../../src/rules';
import { findingsOf } from '../support/generate';
import { judgeChangedFile, judgeChangedObjects, judgeObjects } from '../support/judge';

/*
 * Each file in cases/ has a table for each rule of one folder of src/rules. A row is `[title, given, ...expected]`.
 *
 * `given` is what `judgeObjects` takes, or `{ file }` with a cluster file, which goes through synth and all its rules.
 * For a rule's `change` it is `{ before, after }` with two of either. Two files go through diff and all its rules.
 *
 * Each finding is expected as `severity target`, and each skip as `skipped target`. A pattern must match their words.
 * A finding of another rule ends in `(its-id)`.
 */
const TABLES = {};
for (const file of readdirSync(`${__dirname}/cases`))
  for (const [id, rows] of Object.entries(jest.requireActual(`./cases/${file}`).TABLES ?? {}))
    (TABLES[id] ??= []).push(...rows);

// Two merges within one poll of Argo CD arrive as one.
const SEVERAL_MERGES = /first merge|earlier pull request|merge for each|in steps|pull request of its own/i;
const WAITS = /wait until Argo CD has synced/;

const isText = (one) => typeof one === 'string';
const functionFor = (given) => (given.before ? 'change' : 'cluster');

function judge(rule, given) {
  if (given.before?.file) return judgeChangedFile(given.before.file, given.after.file);
  if (given.before) return judgeChangedObjects(rule, given);
  return given.file ? findingsOf(given.file) : judgeObjects(rule, given);
}

describe.each(Object.keys(TABLES))('%s', (id) => {
  test.each(TABLES[id].map(([title, given, ...expected]) => ({ title, given, expected })))(
    '$title',
    async ({ given, expected }) => {
      const results = await judge(RULES.get(id), given);
      const brief = ({ severity = 'skipped', target, rule = id }) =>
        `${severity} ${target}${rule === id ? '' : ` (${rule})`}`;
      const ordered = (texts) => (given.before ? texts.toSorted() : texts);
      expect(ordered(results.map(brief))).toEqual(ordered(expected.filter(isText)));
      const words = results.map(({ message, hint, reason }) => reason ?? `${message} ${hint}`);
      for (const text of words) expect(text).not.toMatch(/^Its? /);
      for (const pattern of expected.filter((one) => !isText(one))) expect(words.join('\n')).toMatch(pattern);
      for (const text of words) if (SEVERAL_MERGES.test(text)) expect(text).toMatch(WAITS);
      // An error of diff says what becomes of things.
      for (const { severity, message } of given.before?.file ? results : [])
        if (severity === 'error')
          expect(message).toMatch(/deleted|orphaned|sync will fail|old one|left behind/);
    },
  );
});

describe('the tables', () => {
  const functions = [...RULES.values()].flatMap(({ id, cluster, change }) => [
    // A rule with neither function may still have cases, which synth runs into.
    ...(cluster || (TABLES[id] && !change) ? [[id, 'cluster']] : []),
    ...(change ? [[id, 'change']] : []),
  ]);

  test('are for rules whose fix says to wait between merges', () => {
    const hasty = [...RULES.values()].filter(({ fix }) => SEVERAL_MERGES.test(fix) && !WAITS.test(fix));
    expect(hasty.map(({ id }) => id)).toEqual([]);
  });

  test('include none for an unknown rule', () => {
    expect(Object.keys(TABLES).filter((id) => !RULES.has(id))).toEqual([]);
  });

  test.each(functions)('have for %s a %s that it finds, and one that it leaves alone', (id, name) => {
    const outcomes = (TABLES[id] ?? [])
      .filter(([, given]) => functionFor(given) === name)
      .map(([, , ...expected]) => expected.filter(isText));
    const finds = outcomes.flat().some((one) => /^(error|warning|info) \S+$/.test(one));
    expect({ finds, leavesAlone: outcomes.some(({ length }) => length === 0) }).toEqual({
      finds: true,
      leavesAlone: true,
    });
  });
});
