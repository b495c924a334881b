import { hasErrors } from '../../../core/finding';
import type { Printable } from '../report';
import { PLAIN } from '../style';
import { applicationSections } from './applications';
import { findingSections } from './findings';
import { markup } from './markup';
import { page } from './page';

function verdictOf({ failures, findings, skipped }: Printable): string {
  if (failures?.length) return 'could not finish the check';
  if (hasErrors(findings)) return 'the check failed';
  return skipped?.length ? 'no error in what was checked' : 'no error';
}

export function checkPage(report: Printable): string {
  const fixed = report.body?.(PLAIN);
  return page({
    command: 'check',
    verdict: verdictOf(report),
    report,
    sections: [
      ...(fixed ? [{ title: 'Fixed', body: markup`<pre data-item>${fixed}</pre>` }] : []),
      ...findingSections(report),
      ...applicationSections(report.applications),
    ],
  });
}
