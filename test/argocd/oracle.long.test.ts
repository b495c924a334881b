import { writeFileSync } from 'node:fs';
import { SITUATIONS } from './situations';
import { digestOf, OBSERVED_FILE, readObserved } from './support/situation';
import { argocdVersion, describeWithArgocd, useArgocd } from './support/argocd';
import { usePlays } from './support/play';

const HEADER = `# What a real Argo CD did in each situation of situations.ts, by its version. "erased" is the claim's file.
# Written by oracle.long.test.ts with STOWAGE_RECORD=1. Do not edit.
`;

describeWithArgocd('what Argo CD does', () => {
  const play = usePlays(useArgocd(), Object.values(SITUATIONS));
  const table = readObserved();

  afterAll(() => {
    if (!process.env.STOWAGE_RECORD) return;
    const row = (title) => Object.entries(table[title]).map(([key, value]) => `${key}: "${value}"`);
    const rows = Object.keys(SITUATIONS)
      .filter((title) => table[title])
      .map((title) => `"${title}":\n  { ${row(title).join(', ')} }\n`);
    writeFileSync(OBSERVED_FILE, HEADER + rows.join(''));
  });

  test.concurrent.each(Object.keys(SITUATIONS))(
    '%s',
    async (title) => {
      const digest = digestOf(SITUATIONS[title]);
      const seen = { digest, [argocdVersion()]: await play(SITUATIONS[title]) };
      if (process.env.STOWAGE_RECORD)
        table[title] = { ...(table[title]?.digest === digest && table[title]), ...seen };
      expect(table[title]).toMatchObject(seen);
    },
    300_000,
  );
});
