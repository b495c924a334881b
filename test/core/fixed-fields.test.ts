import { immutableField } from '../../src/rules/all';
import { rendered } from '../rules/cases/given';
import { mapOf, share, shareCrd, validated } from '../support/crds';
import { judgeChangedObjects } from '../support/judge';

const TEXT = { type: 'string' };
const findings = (rule, before, after) => {
  const crd = shareCrd(mapOf({ pool: TEXT, note: TEXT }, validated(rule)));
  return judgeChangedObjects(immutableField, {
    before: rendered(crd, share(before)),
    after: rendered(crd, share(after)),
  });
};

describe('a field that a CRD fixes', () => {
  test('is named alone, and nobody is told to delete the object', () => {
    expect(findings('self.pool == oldSelf.pool', { pool: 'a' }, { pool: 'b', note: 'b' })).toMatchObject([
      {
        severity: 'error',
        message: expect.stringContaining('(spec.pool: a → b). Share/scans is refused'),
        hint: 'Keep the old value, and move the data to a new object.',
      },
    ]);
  });

  test('leaves the others free', () => {
    expect(findings('self.pool == oldSelf.pool', { pool: 'a' }, { pool: 'a', note: 'b' })).toEqual([]);
  });

  test.each(['self == oldSelf || quantity(self.pool).isInteger()', 'self == oldSelf ||'])(
    'gives no verdict by a rule that cannot be run here: %s',
    (rule) => expect(findings(rule, { pool: '1' }, { pool: '2' })).toEqual([]),
  );
});

test('a claim that names another volume is to be deleted only while it is Pending', () => {
  const bound = (volumeName) =>
    rendered({
      apiVersion: 'v1',
      kind: 'PersistentVolumeClaim',
      metadata: { name: 'data' },
      spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } }, volumeName },
    });
  expect(
    judgeChangedObjects(immutableField, { before: bound('phtoos'), after: bound('photos') }),
  ).toMatchObject([
    { severity: 'error', hint: expect.stringContaining('Only if the claim is still Pending') },
  ]);
});
