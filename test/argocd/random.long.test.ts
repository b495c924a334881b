import { randomSituations } from './support/random-situations';
import { argocdVersion, describeWithArgocd, useArgocd } from './support/argocd';
import { usePlays } from './support/play';
import { gateErrors, predict } from './support/predict';

describeWithArgocd('fate in random situations', () => {
  const situations = randomSituations(
    Number(process.env.STOWAGE_SEED ?? 1),
    Number(process.env.STOWAGE_RUNS ?? 60),
  );
  const play = usePlays(
    useArgocd(),
    situations.map(([, situation]) => situation),
  );

  const tally: string[] = [];

  afterAll(() => {
    for (const one of new Set(tally.toSorted()))
      process.stdout.write(`${tally.filter((other) => other === one).length} ${one}\n`);
  });

  test.concurrent.each(situations)(
    '%s',
    async (_, situation) => {
      const seen = await play(situation);
      const hasPassed = gateErrors(situation, argocdVersion()).length === 0;
      const isErased = seen.endsWith('erased');
      tally.push(`${hasPassed ? 'passed' : 'blocked'}, ${isErased ? 'a file erased' : 'nothing erased'}`);
      expect({ fate: predict(situation, argocdVersion()), hasPassedALoss: hasPassed && isErased }).toEqual({
        fate: seen,
        hasPassedALoss: false,
      });
    },
    300_000,
  );
});
