import { readdirSync } from 'node:fs';
import { forEachScalar } from '../../core/data';
import { RULES } from '../../src/rules';
import { digestOf, judgeChange } from '../../src/rules/judge';
import { comparisonOf } from '../support/judge';

const subjectOf = (target, more = {}) => ({ cluster: 'test', target, locate: () => ({}), ...more });
const DATA = subjectOf('PersistentVolumeClaim/data', { namespace: 'one' });

describe('a digest', () => {
  const digest = (risk = {}, rule = 'a') =>
    digestOf(rule, { subject: DATA, states: [1, 2], message: 'A', hint: 'B', ...risk });

  test('stays when the wording, the severity or the line changes', () => {
    const subject = { ...DATA, locate: () => ({ line: 3 }) };
    expect(digest({ subject, message: 'C', hint: 'D', severity: 'warning' })).toBe(digest());
  });

  test('differs by rule, object, namespace, Application and states', () => {
    const subjects = [{ target: 'Other/data' }, { namespace: 'two' }, { owner: { target: 'Application/a' } }];
    const digests = [
      digest(),
      digest({}, 'b'),
      digest({ states: [1, 3] }),
      ...subjects.map((fields) => digest({ subject: { ...DATA, ...fields } })),
    ];
    expect(new Set(digests).size).toBe(digests.length);
  });

  test('is made of no wording, in any case of any rule', () => {
    const rows = readdirSync(`${__dirname}/cases`)
      .flatMap((file) => Object.values(jest.requireActual(`./cases/${file}`).TABLES ?? {}).flat())
      .map((row) => row[1])
      .filter((given) => given.before && !given.before.file);
    const wordsOf = (text) => text.match(/[a-z]+/gi) ?? [];
    const phrases = new Set();
    let risks = 0;
    for (const given of rows) {
      const input = new Set(wordsOf(JSON.stringify(given).replaceAll('\\n', ' ')));
      // An id has no spaces. Any other text must consist of words that the input has.
      const isWording = (text) => /\s/.test(text) && !wordsOf(text).every((word) => input.has(word));
      const comparison = comparisonOf(given);
      for (const rule of RULES.values())
        for (const risk of rule.change?.(comparison) ?? []) {
          if (!('states' in risk)) continue;
          risks += 1;
          forEachScalar(risk.states, (scalar, path) => {
            for (const text of [scalar, ...path])
              if (typeof text === 'string' && isWording(text)) phrases.add(`${rule.id}: ${text}`);
          });
        }
    }
    expect(risks).toBeGreaterThan(300);
    expect([...phrases]).toEqual([]);
  });
});

describe('a finding that another supersedes', () => {
  const comparison = comparisonOf({ before: { isComplete: false }, after: { isComplete: false } });
  /** Runs a rule for each entry, which makes that one observation, and gives the ids of the findings that stay. */
  const remaining = (observations) => {
    const rules = Object.entries<object>(observations).map(([id, observation]) => ({
      ...RULES.get('object-removed'),
      id,
      change: () => [observation].flat().map((each) => ({ subject: DATA, message: id, hint: '', ...each })),
    }));
    return judgeChange(comparison, rules).map((result) => `${result['rule']} ${result['severity']}`);
  };
  const OTHER = { ...DATA, namespace: 'two' };
  const warning = { severity: 'warning' };

  test.each([
    ['is dropped', { a: { supersedes: ['b'] }, b: {} }, ['a error']],
    ['is dropped when it says so itself', { a: {}, b: { supersededBy: ['a'] } }, ['a error']],
    ['stays when the other is not there', { b: { supersededBy: ['a'] } }, ['b error']],
    ['stays when the other is milder', { a: warning, b: { supersededBy: ['a'] } }, ['a warning', 'b error']],
    [
      'stays in another namespace',
      { a: { supersedes: ['b'] }, b: { subject: OTHER } },
      ['a error', 'b error'],
    ],
    [
      'is dropped for the object that is named',
      { a: { subject: OTHER }, b: { supersededBy: [{ rule: 'a', subject: OTHER }] } },
      ['a error'],
    ],
    ['still supersedes a third', { a: { supersedes: ['b'] }, b: { supersedes: ['c'] }, c: {} }, ['a error']],
    [
      'stays when the two name each other',
      { a: { supersedes: ['b'] }, b: { supersedes: ['a'] } },
      ['a error'],
    ],
    ['may be its own repeat as a warning', { a: [warning, {}] }, ['a error']],
    [
      'may be any but not-judged',
      { a: { supersedes: 'all' }, b: { subject: OTHER }, 'not-judged': {} },
      ['a error', 'not-judged error'],
    ],
  ])('%s', (_, observations, expected) => {
    expect(remaining(observations)).toEqual(expected);
  });
});
