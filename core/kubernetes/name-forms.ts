/** A form of name that the API server accepts. `allowed` describes it in a message. */
export interface NameForm {
  readonly test: (name: string) => boolean;
  readonly allowed: string;
}

const LABEL = '[a-z0-9]([-a-z0-9]*[a-z0-9])?';
const SUBDOMAIN = `${LABEL}(\\.${LABEL})*`;
const WORD = '[A-Za-z0-9]([-\\w.]{0,61}[A-Za-z0-9])?';

const ENDS = 'with a letter or digit at each end';
const WORDS = 'up to 63 letters, digits, dots, hyphens and underscores';

function form(source: string, length: number, allowed: string, flags?: string): NameForm {
  const pattern = new RegExp(`^${source}$`, flags);
  return { test: (name) => name.length <= length && pattern.test(name), allowed };
}

const subdomain = (length: number): NameForm =>
  form(SUBDOMAIN, length, `up to ${length} lower-case letters, digits, dots and hyphens, ${ENDS}`);
const qualified = (flags?: string): NameForm =>
  form(`(${SUBDOMAIN}/)?${WORD}`, 317, `an optional domain and a slash, then ${WORDS}`, flags);

export const NAME_FORMS = {
  object: subdomain(253),
  release: subdomain(53),
  /** Before 3.0, Argo CD tracks objects with a label that holds the Application's name. */
  trackedApplication: subdomain(63),
  namespace: form(LABEL, 63, `up to 63 lower-case letters, digits and hyphens, ${ENDS}`),
  label: form(LABEL, 63, `up to 63 lower-case letters, digits and hyphens, ${ENDS}`),
  service: form(
    `(?=[a-z])${LABEL}`,
    63,
    'up to 63 lower-case letters, digits and hyphens, starting with a letter',
  ),
  port: form(
    '(?=.*[a-z])[a-z0-9]+(-[a-z0-9]+)*',
    15,
    'up to 15 lower-case letters, digits and single hyphens',
  ),
  csiDriver: form(SUBDOMAIN, 63, `up to 63 letters, digits, dots and hyphens, ${ENDS}`, 'i'),
  dataKey: form('(?!\\.\\.|\\.$)[-.\\w]+', 253, 'letters, digits, dots, hyphens and underscores'),
  header: form('[-A-Za-z0-9]+', Infinity, 'letters, digits and hyphens'),
  variable: form('[ -<>-~]+', Infinity, 'printable ASCII without =, and put the value under value'),
  /** Before Kubernetes 1.32. */
  strictVariable: form(
    '(?!\\d)[-.\\w]+',
    Infinity,
    'letters, digits, dots, hyphens and underscores, with no digit first',
  ),
  labelKey: qualified(),
  anyCaseKey: qualified('i'),
  labelValue: form(`(${WORD})?`, 63, `${WORDS}. Other text belongs in an annotation`),
};
