import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { canonical } from '../../core/data';
import { toYaml } from '../../core/yaml-text';
import { toData } from '../../src/load/yaml/nodes';
import { parseMap } from '../../src/load/yaml/parse';
import { describeWith, tool } from '../support/tools';
import { Workspace } from '../support/workspace';

const read = (text) => toData(parseMap(text));
const asFloats = (data) => JSON.parse(canonical(data));
const from = (characters, maxLength) =>
  fc.string({ unit: fc.constantFrom(...characters), minLength: 1, maxLength });

const numberLike = from('0011789xXoObBeE_.+-f', 6);
const words = fc.constantFrom(
  'y',
  'N',
  'yes',
  'oN',
  'Off',
  'null',
  '~',
  '<<',
  '=',
  '1:30',
  '2001-01-01',
  '.inf',
  '.NaN',
  '',
);
const awkward = from(
  [...' \n\t\r#:-"\'\\|>{}&*!%@`a', '\u0085', '\u2028', '\u2029', '\uFEFF', '\u00a0', '\0', '\x1b', '😀'],
  8,
);
const text = fc.oneof(numberLike, words, awkward, fc.string({ unit: 'grapheme' }));
const scalar = fc.oneof(
  text,
  text,
  fc.boolean(),
  fc.integer(),
  fc.bigInt({ min: 2n ** 53n, max: 2n ** 64n }),
  fc.double({ min: -1e15, max: 1e15, noNaN: true }).map((n) => n + 0),
);
const data = fc.oneof(
  scalar,
  fc.array(scalar),
  fc.dictionary(text, fc.oneof(scalar, fc.array(scalar)), { noNullPrototype: true }),
);

const long = `${'я'.repeat(2_200_000)} "\\\n\t\0\x7f\u0085\u00a0\u2028\u2029\uFEFF\uFFFF😀 `;

test('what is written is read back the same', () => {
  const property = fc.property(data, (value) =>
    expect(canonical(read(toYaml({ value })))).toBe(canonical({ value })),
  );
  fc.assert(property, { seed: 7, numRuns: 3000 });
});

test('so are nested and empty collections, long keys, and text of several lines at any depth', () => {
  const lines = 'a\n\n  b\n';
  const value = {
    [lines]: { ['k'.repeat(2000)]: [[lines, { a: lines, [lines]: [{}, [], 1] }]] },
    last: 'a\nb',
  };
  expect(read(toYaml(value))).toEqual(value);
});

test('so are keys and texts of millions of characters', () => {
  const value = { list: [{ [long]: long }] };
  expect(canonical(read(toYaml(value))) === canonical(value)).toBe(true);
});

test('large integers keep their digits', () => {
  expect(toYaml(read('a: 9007199254740993\nb: 1000000\n'))).toBe('a: 9007199254740993\nb: 1000000\n');
});

for (const name of ['helm', 'helm3']) {
  describeWith({ [name]: tool(name) }, `${name} is the oracle`, () => {
    const chart = new Workspace({
      'Chart.yaml': 'apiVersion: v2\nname: echo\nversion: 1.0.0\n',
      'templates/echo.yaml': 'echo: {{ toJson .Values | b64enc }}\n',
    });
    const helmReads = (input) => {
      const output = execFileSync(tool(name)!, ['template', chart.root, '-f', '-'], {
        input,
        encoding: 'utf8',
        maxBuffer: 1e8,
      });
      return JSON.parse(Buffer.from(/^echo: (.*)/m.exec(output)![1], 'base64').toString());
    };

    test('for what is written', () => {
      const values = { list: fc.sample(data, { seed: 11, numRuns: 3000 }) };
      helmReads(toYaml(values)).list.forEach((item, index) =>
        expect(item).toEqual(asFloats(values.list[index])),
      );
    });

    test('for a text of millions of characters', () => {
      expect(helmReads(toYaml({ long })).long === long).toBe(true);
    });

    test('for unquoted scalars', () => {
      const typed = fc.sample(numberLike, { seed: 13, numRuns: 6000 }).filter((one) => one !== '-');
      const input = `list:\n${typed.map((one) => `- ["${one}", ${one} ]\n`).join('')}`;
      expect(asFloats(read(input))).toEqual(helmReads(input));
    });

    test('for words, keys, tags and merges', () => {
      const input = `words: [y, Yes, yEs, n, ON, oN, off, tRue, 0755, 1:30, 2001-01-01, 18446744073709551617, 0xFFFFFFFFFFFFFFFFF, 1e999]
keys: { yes: a, 1.30: b, 0755: c, 1e3: d, 1e6: e, 1.23456789012: f, "<<": g }
tags: [!!str 12, !!float 12, !!binary aGk=, !other 12]
base: &base { p: 1, q: 2 }
after: { <<: *base, p: 5 }
before: { p: 5, <<: *base }
several: { <<: [{ p: 7 }, *base] }
nulls: [~, null, { a: }]
`;
      expect(asFloats(read(input))).toEqual(helmReads(input));
    });
  });
}
