import { groupBy } from '../../core/data';
import { isWaivable, RULES } from '../../src/rules';

const SECTIONS: Readonly<Record<string, string>> = {
  input: '## Input and `dist/`',
  synth: '## Every command that reads the input',
};

export function rulesReference(): string[] {
  return [
    '# Rules',
    '`stowage explain RULE` prints the same. How to waive a finding is in [Waivers](../waivers.md).',
    ...[...groupBy(RULES.values(), ({ stage }) => stage)].flatMap(([stage, rules]) => [
      SECTIONS[stage] ?? `## \`stowage ${stage}\``,
      ...rules.flatMap((rule) => [
        `### ${rule.id}`,
        `_${rule.severity}${isWaivable(rule) ? '' : ', cannot be waived'}._ ${rule.why}`,
        `**Fix:** ${rule.fix}`,
      ]),
    ]),
  ];
}
