import { compareText, groupBy, unique } from '../../../core/data';
import type { Finding, Severity, Unchecked } from '../../../core/finding';
import { findingLines, type Folded } from '../fold';
import type { Printable } from '../report';
import { shownOf } from '../shown';
import { markup, sentences, type Content, type Markup } from './markup';
import {
  badge,
  dim,
  idOf,
  list,
  nameList,
  placeOf,
  sectionOf,
  targetName,
  type Section,
  type Tone,
} from './parts';

/** Gives the id of the diff of the object that an entry is about, if the page has one. */
export type DiffFinder = (entry: Finding) => string | undefined;

const TONES: Readonly<Record<Severity, Tone>> = { error: 'bad', warning: 'warn', info: 'note' };
const SEVERITIES = Object.keys(TONES);

/** Each line of the input, with the clusters for which it is meant. */
function places({ members }: Folded<Finding | Unchecked>): Content {
  const texts = [...groupBy(members, placeOf)].map(([place, group]) => {
    const clusters = unique(
      group.map(({ cluster }) => cluster),
      String,
    )
      .filter(Boolean)
      .sort(compareText)
      .join(', ');
    return place && clusters ? `${place} (${clusters})` : place || clusters;
  });
  return markup`<div class="place">${nameList(texts.filter(Boolean), 'places')}</div> `;
}

function findingCard(folded: Folded, findDiff?: DiffFinder, waiverReason?: string): Markup {
  const { severity, rule, target } = folded.entry;
  const messages = findingLines(folded);
  const hint = messages.pop();
  const isWaived = waiverReason !== undefined;
  const diff = findDiff?.(folded.entry);
  return markup`<article id="${idOf(folded.entry)}" class="finding ${isWaived ? 'quiet' : TONES[severity]}" data-item="${isWaived ? 'waived' : severity}">
    <h3>${isWaived ? badge(`waived ${severity}`, 'quiet', '✓') : badge(severity, TONES[severity])}<b>${rule}</b> ${targetName(target)}
    ${folded.alike && dim(`and ${folded.alike.length} more`)}
    ${diff && markup`<a href="#${diff}">diff</a> `}</h3>
    ${places(folded)}
    ${isWaived && markup`<p><b>Reason:</b> ${waiverReason} </p>`}
    ${messages.map((message) => markup`<p>${sentences(message)} </p>`)}
    ${hint && markup`<p class="hint">${sentences(hint)}</p>`}
  </article>`;
}

const worstFirst = (report: Printable): Folded[] =>
  shownOf(report).findings.toSorted(
    (a, b) => SEVERITIES.indexOf(a.entry.severity) - SEVERITIES.indexOf(b.entry.severity),
  );

const MAX_NAMED_ERRORS = 5;

/** The first errors, for the head of the page, since long tables may come before the findings. */
export function errorLinks(report: Printable): Content {
  const errors = worstFirst(report).filter(({ entry }) => entry.severity === 'error');
  const links = errors
    .slice(0, MAX_NAMED_ERRORS)
    .map(
      ({ entry }) => markup`<li><a href="#${idOf(entry)}">${entry.rule}</a> ${targetName(entry.target)}</li>`,
    );
  const rest = errors.length - links.length;
  return (
    links.length > 0 &&
    markup`<ul>${links}${rest > 0 && markup`<li><a href="#findings">and ${rest} more</a></li>`}</ul>`
  );
}

export function findingSections(report: Printable, findDiff?: DiffFinder): Section[] {
  const findings = worstFirst(report);
  const { waived, causes } = shownOf(report);
  const suggestions = (report.suggestions ?? []).map(
    ({ text, command }) => markup`<p>${text}</p><pre class="command">${command}</pre>`,
  );
  const causeBlocks = causes.map(({ reason, items }) => {
    const rows = items
      .filter(({ item: { entry }, names }) => entry.target || entry.cluster || entry.file || names.length > 0)
      .map(({ item, names }) => [
        item.entry.target && targetName(item.entry.target),
        places(item),
        names.length > 0 && markup`<p>${sentences(item.entry.reason)}</p>`,
      ]);
    if (rows.length === 0) return markup`<p class="box" data-item="not checked">${sentences(reason)}</p>`;
    return markup`<details class="box" data-group data-words="${reason}" ${rows.length <= 5 && markup`open`}>
      <summary><span>${sentences(reason)} ${dim(`(${items.length})`)}</span></summary>${list(rows, 'not checked')}
    </details>`;
  });
  return [
    ...sectionOf('Findings', findings.length, [
      findings.map((folded) => findingCard(folded, findDiff)),
      suggestions,
    ]),
    ...sectionOf('Not checked', causes.flatMap(({ items }) => items).length, causeBlocks),
    ...sectionOf(
      'Waived',
      waived.length,
      waived.map((folded) => findingCard(folded, findDiff, folded.entry.reason)),
    ),
  ];
}
