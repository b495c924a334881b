import { schemaFor } from '../../core/kubernetes/crd';
import { schemaMismatches } from '../../core/kubernetes/schema-mismatches';
import { refusedTransitions } from '../../core/kubernetes/validations';
import { API_SERVER_NEEDS, ApiServer } from '../support/api-server';
import { mapOf, share, shareCrd, validated } from '../support/crds';
import { describeWith } from '../support/tools';

const [TEXT, INTEGER] = [{ type: 'string' }, { type: 'integer' }];
const OPEN = { 'x-kubernetes-preserve-unknown-fields': true };
const FIXED = validated('self == oldSelf');
const listOf = (items, more = {}) => ({ type: 'array', maxItems: 3, items, ...more });
const keyed = (properties) =>
  listOf(mapOf({ name: { ...TEXT, maxLength: 9 }, ...properties }, { required: ['name'] }), {
    'x-kubernetes-list-type': 'map',
    'x-kubernetes-list-map-keys': ['name'],
  });
const SET = listOf({ ...TEXT, maxLength: 9 }, { 'x-kubernetes-list-type': 'set' });
const QUANTITY = String.raw`^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$`;
const POD = { apiVersion: 'v1', kind: 'Pod', metadata: { name: 'a' } };

/** The schema of a field, and values to try in it. */
const VALUES: Record<string, [object, ...unknown[]]> = {
  text: [TEXT, 'a', '', 1, true, null, {}, []],
  integer: [{ ...INTEGER, minimum: 1, maximum: 3 }, 0, 1, 3, 4, 1.5, '1'],
  number: [{ type: 'number' }, 1, 1.5, '1'],
  flag: [{ type: 'boolean' }, false, 'true', 0],
  length: [{ ...TEXT, minLength: 1, maxLength: 2 }, '', '💾💾', 'abc'],
  choice: [{ ...TEXT, enum: ['Retain', 'Delete'] }, 'Retain', 'retain', '', null],
  nullable: [{ ...TEXT, nullable: true }, null, 1],
  nullableChoice: [{ ...TEXT, nullable: true, enum: ['a'] }, null, 'a'],
  size: [
    { 'x-kubernetes-int-or-string': true, pattern: QUANTITY },
    1,
    '1.5Gi',
    '1e3',
    '10GB',
    '1K',
    1.5,
    true,
    null,
  ],
  map: [mapOf({ a: TEXT }), { a: 'a' }, { b: 'a' }, { b: null }, { a: null }, { metadata: {} }, [], null],
  bare: [{ type: 'object' }, {}, { a: 1 }],
  required: [mapOf({ a: TEXT }, { required: ['a'] }), {}, { a: null }, { a: '' }, null],
  defaulted: [mapOf({ a: { ...TEXT, default: 'a' } }, { required: ['a'] }), {}, { a: null }],
  open: [mapOf({ a: mapOf({ b: TEXT }) }, OPEN), { x: { y: null } }, { a: { x: 1 } }, { a: { b: 1 } }],
  deepOpen: [
    mapOf({ a: mapOf({ b: mapOf({ c: TEXT }) }) }, OPEN),
    { a: { b: { x: 1 } } },
    { a: { b: null } },
  ],
  anything: [OPEN, 1, null, [{ a: 1 }], { a: [null] }],
  openList: [listOf(mapOf({ a: TEXT }), OPEN), [{ b: 1 }], [{ a: 1 }]],
  labels: [{ type: 'object', additionalProperties: TEXT }, { a: 'a' }, { a: 1 }, { a: null }],
  maps: [{ type: 'object', additionalProperties: mapOf({ a: TEXT }) }, { x: { a: 'a' } }, { x: { b: 'a' } }],
  list: [listOf(TEXT, { minItems: 1 }), ['a', 'a'], [], [1], [null], 'a', ['a', 'b', 'c', 'd']],
  set: [SET, ['a', 'b'], ['a', 'a']],
  keyed: [keyed({ a: TEXT }), [{ name: 'a' }, { name: 'b' }], [{ name: 'a' }, { name: 'a', a: 'a' }], [{}]],
  embedded: [
    mapOf({ spec: mapOf({ a: TEXT }) }, { 'x-kubernetes-embedded-resource': true }),
    POD,
    { ...POD, spec: { b: 1 } },
    { ...POD, kind: undefined },
  ],
  either: [
    mapOf({ a: TEXT, b: TEXT }, validated('has(self.a) != has(self.b)')),
    { a: 'a' },
    { a: 'a', b: null },
    {},
  ],
  ordered: [
    mapOf({ a: INTEGER, b: { ...INTEGER, default: 2 } }, validated('self.a + 1 <= self.b')),
    { a: 1 },
    { a: 2 },
    {},
  ],
};

const withA = (rule) => mapOf({ a: TEXT, b: TEXT }, validated(rule));
const EDITS = [{}, { a: 'x' }, { a: 'y' }, { a: 'x', b: 'b' }];

/** The schema of a field, and values of which each is changed to each other. */
const CHANGES: Record<string, [object, ...unknown[]]> = {
  plain: [{ ...TEXT, ...FIXED }, 'a', 'b', undefined],
  reversed: [{ ...INTEGER, ...validated('oldSelf==self') }, 1, 2],
  defaulted: [{ ...TEXT, default: 'a', ...FIXED }, 'a', 'b', undefined],
  onceSet: [{ ...TEXT, ...validated("oldSelf == '' || self == oldSelf") }, '', 'a', 'b'],
  growing: [{ ...INTEGER, ...validated('self >= oldSelf') }, 1, 2],
  whole: [mapOf({ a: TEXT, b: { ...TEXT, default: 'b' } }, FIXED), ...EDITS],
  kept: [withA('!has(oldSelf.a) || has(self.a)'), ...EDITS],
  present: [withA('has(self.a) == has(oldSelf.a)'), ...EDITS],
  member: [withA('!has(oldSelf.a) || self.a == oldSelf.a'), ...EDITS],
  ternary: [withA('has(oldSelf.a) ? has(self.a) && self.a == oldSelf.a : true'), ...EDITS],
  optional: [withA('self.?a.hasValue() == oldSelf.?a.hasValue()'), ...EDITS],
  optionalOld: [
    { ...TEXT, ...validated('!oldSelf.hasValue() || self == oldSelf.value()', { optionalOldSelf: true }) },
    'a',
    'b',
  ],
  list: [listOf(INTEGER, FIXED), [1, 2], [2, 1]],
  set: [{ ...SET, ...FIXED }, ['a', 'b'], ['b', 'a'], ['a']],
  appended: [{ ...SET, ...validated('oldSelf.all(one, one in self)') }, ['a'], ['a', 'b']],
  keyed: [
    keyed({ a: { ...INTEGER, ...FIXED } }),
    [{ name: 'x', a: 1 }],
    [{ name: 'x', a: 2 }],
    [
      { name: 'y', a: 2 },
      { name: 'x', a: 1 },
    ],
  ],
  values: [
    { type: 'object', maxProperties: 3, additionalProperties: { ...INTEGER, ...FIXED } },
    { a: 1 },
    { a: 2 },
    { b: 2 },
  ],
};

const crdOf = (table: typeof VALUES, group) =>
  shareCrd(mapOf(Object.fromEntries(Object.entries(table).map(([name, [schema]]) => [name, schema]))), group);
const sent = (object) => JSON.parse(JSON.stringify(object));

describeWith(API_SERVER_NEEDS, 'a real API server and a CRD', () => {
  const server = new ApiServer();
  const [forValues, forChanges] = [
    crdOf(VALUES, 'values.example.com'),
    crdOf(CHANGES, 'changes.example.com'),
  ];
  beforeAll(async () => {
    await server.start({ argocd: false });
    for (const crd of [forValues, forChanges]) await server.installCrd(crd);
  });
  afterAll(() => server.stop());

  /** As a client-side apply creates it. */
  const verdictOn = async (object) => {
    const create = async (validation) =>
      (
        await server.send(
          'POST',
          `${await server.collection(object)}?dryRun=All&fieldValidation=${validation}`,
          object,
        )
      ).ok;
    return (await create('Strict')) ? 'accepted' : (await create('Ignore')) ? 'dropped' : 'refused';
  };
  const predicted = (object, isServerSide = false) => {
    const kinds = schemaMismatches(schemaFor(forValues, object)!, object, isServerSide).map(
      ({ kind }) => kind,
    );
    return kinds.length === 0
      ? 'accepted'
      : kinds.every((kind) => kind === 'dropped')
        ? 'dropped'
        : 'refused';
  };

  test.each(Object.entries(VALUES).flatMap(([name, [, ...values]]) => values.map((value) => [name, value])))(
    'agree on %s: %j',
    async (name, value) => {
      const object = sent(share({ [name as string]: value }, {}, forValues.spec.group));
      expect(predicted(object)).toBe(await verdictOn(object));
      expect(predicted(object, true) !== 'refused').toBe((await server.apply(object, { dryRun: true })).ok);
    },
  );

  test('agree that a status which is a subresource is ignored', async () => {
    const object = { ...share({}, {}, forValues.spec.group), status: {} };
    expect([predicted(object), await verdictOn(object)]).toEqual(['accepted', 'accepted']);
  });

  test.each(Object.keys(CHANGES))('agree on which changes of %s are refused', async (name) => {
    const objects = CHANGES[name]
      .slice(1)
      .map((value) => sent(share({ [name]: value }, {}, forChanges.spec.group)));
    const [real, expected]: string[][] = [[], []];
    for (const before of objects) {
      await server.remove(before);
      const { metadata } = await server.mustApply(before);
      for (const after of objects) {
        const step = JSON.stringify([before.spec, after.spec]);
        if (!(await server.send('PUT', `${await server.path(after)}?dryRun=All`, { ...after, metadata })).ok)
          real.push(step);
        if (refusedTransitions(schemaFor(forChanges, after)!, before, after).length > 0) expected.push(step);
      }
    }
    expect(expected).toEqual(real);
    expect(real).not.toEqual([]);
  });
});
