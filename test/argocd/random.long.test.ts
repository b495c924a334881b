import { randomSituations } from './support/random-situations';
import { argocdVersion, describeWithArgocd, useArgocd } from './support/argocd';
import { usePlays } from './support/play';
import { predict } from './support/predict';

describeWithArgocd('fate in random situations', () => {
  const situations = randomSituations(
    Number(process.env.STOWAGE_SEED ?? 1),
    Number(process.env.STOWAGE_RUNS ?? 60),
  );
  const play = usePlays(
    useArgocd(),
    situations.map(([, situation]) => situation),
  );

  test.concurrent.each(situations)(
    '%s',
    async (_, situation) => expect(predict(situation, argocdVersion())).toBe(await play(situation)),
    300_000,
  );
});
