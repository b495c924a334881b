import { load } from 'js-yaml';
import { HELM_NEEDS } from '../support/charts';
import { describeWith } from '../support/tools';
import { start } from '../support/workspace';
import { CHARTS, errorsOf, Stored } from './stored';

const DIFF = ['diff', '--base', 'HEAD', ...CHARTS];

const objectNames = (repository) =>
  Object.entries<string>(repository.tree()).map(([path, text]) => {
    const { kind, metadata } = load(text) as { kind; metadata };
    return [path, kind, metadata.namespace, metadata.name];
  });

describeWith(HELM_NEEDS, 'a stored repository', () => {
  test.each(['yaml', 'typescript', '361098f/base'] as const)(
    'in %s keeps every object, and needs no waiver',
    async (name) => {
      const repository = new Stored(name);
      const before = objectNames(repository);
      expect(errorsOf(await repository.json('synth'))).toEqual([]);
      expect(objectNames(repository)).toEqual(before);
      const review = await repository.json(...DIFF);
      expect([errorsOf(review), review.waived]).toEqual([[], []]);
    },
  );

  test('still compiles', async () => {
    const flags = '--noEmit --strict --skipLibCheck --module node20 main.ts'.split(' ');
    const cwd = new Stored('typescript').root;
    const tsc = start(process.execPath, [require.resolve('typescript/bin/tsc'), ...flags], { cwd });
    expect(await tsc.done).toMatchObject({ code: 0, stdout: '' });
  });

  test('has a lock that verifies, and that `lock` leaves as it is', async () => {
    const repository = new Stored('yaml');
    const lock = repository.read('stowage.lock');
    await repository.json('synth');
    const { findings } = await repository.json('check', ...CHARTS);
    // The StatefulSet of the stored chart does not mount its claim.
    expect(findings.filter(({ severity }) => severity !== 'info')).toMatchObject([
      { rule: 'data-not-mounted', severity: 'warning' },
    ]);
    await repository.json('lock', ...CHARTS);
    expect(repository.read('stowage.lock')).toBe(lock);

    repository.edit('stowage.lock', /sha256:\w+/, `sha256:${'0'.repeat(64)}`);
    expect(errorsOf(await repository.json('check', ...CHARTS))).not.toEqual([]);
  });

  // These render only a ConfigMap, so their changes need no waiver. The stored waivers for them must do no harm.
  const WITHOUT_DATA = ['Application/cascading', 'Application/moved', 'Application/removed'];
  const inputOf = (repository) => ({
    ...repository.tree('clusters'),
    settings: repository.read('stowage.yaml'),
  });
  const waiversOf = (repository) =>
    Object.values<string>(inputOf(repository)).flatMap((text) => (load(text) as { allow }).allow ?? []);
  const brief = (waivers) =>
    waivers.map(({ rule, target, change, reason }) => `${rule} ${target} ${change} ${reason}`).sort();
  const withoutDigests = (repository) =>
    JSON.stringify(inputOf(repository)).replace(/change: [\\"]*\w{12}[\\"]*/g, '');

  describe.each(['yaml', '361098f/base'] as const)('in %s has waivers', (name) => {
    test.each(['with', 'after'])('that `accept` renews for changes made %s the upgrade', async (when) => {
      const repository = new Stored(name);
      if (when === 'after') {
        await repository.json('synth');
        repository.commit();
      }
      const errors = errorsOf(await (await repository.change()).json(...DIFF));
      expect(errors.filter(({ hint }) => !hint.includes('`stowage accept` renews the waiver'))).toEqual([]);
      const before = withoutDigests(repository);
      await repository.json('accept', '--all', ...DIFF.slice(1));
      expect(withoutDigests(repository)).toBe(before);
      const review = await repository.json(...DIFF);
      expect({ errors: errorsOf(review), waived: brief(review.waived) }).toEqual({
        errors: [],
        waived: brief(waiversOf(repository).filter(({ target }) => !WITHOUT_DATA.includes(target))),
      });
    });

    test('that are spent once they are merged with their change', async () => {
      const repository = (await new Stored(name).change()).commit();
      expect((await repository.json(...DIFF)).findings).toEqual([]);
      await repository.edit('clusters/drivers.yaml', '/second', '/third').json('synth');
      const errors = errorsOf(await repository.json(...DIFF));
      expect(errors).not.toEqual([]);
      expect(errors.filter(({ outdatedWaiver }) => outdatedWaiver)).toEqual([]);
    });
  });
});
