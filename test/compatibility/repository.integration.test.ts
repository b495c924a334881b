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

describeWith(HELM_NEEDS, 'a repository of the first release', () => {
  test.each(['yaml', 'typescript'] as const)(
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

  test.each(['with', 'after'])('has waivers that cover changes made %s the upgrade', async (when) => {
    const repository = new Stored('yaml');
    if (when === 'after') {
      await repository.json('synth');
      repository.commit();
    }
    const review = await (await repository.change()).json(...DIFF);
    const { allow } = load(repository.read('stowage.yaml')) as { allow };
    const brief = (all) =>
      all.map(({ cluster, rule, target, change }) => `${cluster} ${rule} ${target} ${change}`).sort();
    expect({ errors: brief(errorsOf(review)), waived: brief(review.waived) }).toEqual({
      errors: [],
      waived: brief(allow),
    });
  });
});
