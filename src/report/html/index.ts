import type { Printable } from '../report';
import { PLAIN } from '../style';
import { toText } from '../text';
import { markup } from './markup';

export function toHtml(report: Printable): string {
  const failures = (report.failures ?? []).map(({ message, hint }) => markup`<p>${message} ${hint}</p>`);
  return markup`<!doctype html><meta charset="utf-8"><title>Stowage</title>${failures}<pre>${toText(report, PLAIN)}</pre>`
    .text;
}
