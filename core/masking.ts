import { isList, isMap, put } from './data';
import {
  hasSettingForm,
  isImage,
  isImageKey,
  isName,
  isProse,
  isSettingKey,
  isVariable,
  maskUrl,
  suggestsSecret,
} from './harmless';
import { FIELD, placeAfter, placeBelow, placeIn, type Place } from './place';
import { hasSecretForm, isText, withoutUrlCredentials } from './secrets';
import { HIDDEN, splitJoinedKey } from './text';

/** What is known beyond the value and its place. */
export interface MaskOptions {
  /** Whether a text contains something that is a secret elsewhere, such as the content of a Secret. */
  readonly containsSecret?: (text: string, place: Place) => boolean;
  /** Whether a text is the name of an object. */
  readonly isObjectName?: (text: string) => boolean;
  /** Also shows ordinary words whose key suggests no secret. */
  readonly showsProse?: boolean;
  /** Gives the text to put in for a key or a value of which something is hidden. */
  readonly onHidden?: (masked: string, original: string) => string;
}

/** A longer line is no setting, and is not searched. */
const MAX_LINE = 2000;
/** `key: value`, `key = value`, `"key": value`, `export KEY=value` or `--flag=value`, also as an item of a list. */
const ASSIGNMENT =
  /^(\s*(?:- +)?(?:export |--?)?["']?([A-Za-z_][\w./-]{0,120})["']?(?::(?: +|$)|(?<=")\s*:\s*| *= *))(\S.*)?$/;
const FLAG = /^(--[a-z][a-z\d.-]*|-[A-Za-z]|-[b-oq-tvx-z][a-z]*([.-][a-z]+)+)$/;
const PUNCTUATION = /^([\s{}[\](),;\\]*|[|>][-+]?|---|-|\*|&&)$/;

/** A field of a known kind is shown, unless it has a secret in it. */
function maskField(text: string, { key }: Place): string {
  if (key !== 'key' && suggestsSecret(key)) return HIDDEN;
  const url = /[@?]/.test(text) ? maskUrl(text) : undefined;
  const assignedKeys = [...text.matchAll(/(?<![\w.-])([\w.-]+)=/g)].map(([, name = '']) => name);
  const isSecret = assignedKeys.some(suggestsSecret) || /:[^\s/:]*@(?!sha\d)/.test(text);
  return url ?? (isSecret || hasSecretForm(text) ? HIDDEN : text);
}

/** Masks one value that has no quotes around it. */
function maskWord(text: string, place: Place, options: MaskOptions): string {
  const { key, holds } = place;
  if (text === '' || /^(true|false)$/.test(text) || isVariable(text)) return text;
  if (holds === 'secret' || suggestsSecret(key)) return HIDDEN;
  const isSetting = isSettingKey(key);
  if (holds === 'guarded' && !isSetting) return HIDDEN;
  const url = maskUrl(text);
  if (url !== undefined) return hasSecretForm(url) ? HIDDEN : url;
  if (hasSecretForm(text)) return HIDDEN;
  if (hasSettingForm(text) || PUNCTUATION.test(text) || FLAG.test(text)) return text;
  if (text.startsWith('-') && !/[\s=]/.test(text)) return HIDDEN;
  if (isSetting && (isName(text) || (isImageKey(key) && isImage(text)))) return text;
  if (options.isObjectName?.(text) || (options.showsProse && /^[\w./+-]+$/.test(text) && isProse(text)))
    return text;

  const words = text.replace(/^\[(.*)\]$/, '$1').split(/[\s,]+/);
  if (words[0] !== text) {
    const isShown = (word: string, index: number): boolean =>
      maskLine(word, placeAfter(place, words[index - 1]?.replace(/["']/g, '')), options) === word;
    // What follows a word such as `password` may be the password, however far behind it is.
    if (!words.some((word) => suggestsSecret(word.replaceAll('/', '_'))) && words.every(isShown)) return text;
  }
  return HIDDEN;
}

/** Masks a value, and keeps its quotes and a comma or semicolon after it. */
function maskQuoted(text: string, place: Place, options: MaskOptions): string {
  const start = /^\s*(?:- +)?/.exec(text)?.[0] ?? '';
  const quoted = text.slice(start.length).trimEnd().replace(/[,;]$/, '');
  const end = text.slice(start.length + quoted.length);
  const quote = /^(["']).*\1$/s.exec(quoted)?.[1] ?? '';
  const value = quote ? quoted.slice(1, -1) : quoted;
  const masked =
    quote && ASSIGNMENT.test(value) ? maskLine(value, place, options) : maskWord(value, place, options);
  return masked === HIDDEN && !quote ? start + HIDDEN : start + quote + masked + quote + end;
}

function splitAssignment(line: string): { start: string; key: string; value: string } | undefined {
  const [, start, key = '', value = ''] = line.length > MAX_LINE ? [] : (ASSIGNMENT.exec(line) ?? []);
  // Base64 ends in `=`, and `-pword=1` is a password too.
  const isKey = isName(key) && !/^=*$/.test(line.slice(line.indexOf(key) + key.length)) && !/^-p/.test(line);
  return start !== undefined && isKey ? { start, key, value } : undefined;
}

function maskLine(line: string, place: Place, options: MaskOptions, label?: string): string {
  if (line.length > MAX_LINE) return HIDDEN;
  const assignment = splitAssignment(line);
  if (!assignment || place.holds === 'secret' || suggestsSecret(place.key))
    return maskQuoted(line, place, options);
  const { start, key, value } = assignment;
  const below = placeBelow(place, key, label);
  if (/^([|>][-+]?|[{[]|\{\}|\[\])$/.test(value)) return line;
  // In `Prune=false,Delete=false`, each value has a key of its own.
  const items = value.split(',');
  if (items.length > 1 && !suggestsSecret(below.key) && items.slice(1).every(splitAssignment)) {
    const masked = items.map((item, index) => maskLine(item, index === 0 ? below : place, options));
    return start + (masked.join(',') === value ? value : HIDDEN);
  }
  return start + maskQuoted(value, below, options);
}

/** Masks a file or a manifest in a string, and keeps its lines. The indentation tells which key a line belongs to. */
function maskLines(text: string, top: Place, options: MaskOptions): string {
  const inSecret = /\bkind["']?: *["']?(Sealed|Sops)?Secret\b/.test(text) || top.inSecret;
  // A key such as `file` or `env` vouches for one name, and not for each word of a whole text.
  const outermost = {
    ...top,
    inSecret,
    key: isSettingKey(top.key) && !suggestsSecret(top.key) ? '' : top.key,
  };
  const parents: { depth: number; place: Place }[] = [];
  const lines = text.split('\n');
  const assignments = lines.map(splitAssignment);
  const depthOf = (line = ''): number => line.search(/[^\s-]|-\S|$/);
  const labelOf = (index: number): string | undefined => {
    // The name may stand before or after the value, and a name that suggests a secret wins.
    const labels = [index - 1, index - 2, index + 1]
      .filter((near) => depthOf(lines[near]) === depthOf(lines[index]))
      .flatMap((near) => assignments[near] ?? [])
      .filter(({ key }) => /^(name|path|key)$/.test(key))
      .map(({ value }) => value.replace(/["',]/g, ''));
    return labels.find(suggestsSecret) ?? labels[0];
  };
  let previous = '';
  const masked = lines.map((line, index) => {
    if (line.trim() === '') return line;
    const depth = depthOf(line);
    while ((parents.at(-1)?.depth ?? -1) >= depth) parents.pop();
    const parent = parents.at(-1)?.place ?? outermost;
    const place = assignments[index] ? parent : placeAfter(parent, previous);
    previous =
      line
        .replace(/["',<>\\]/g, '')
        .trim()
        .split(/\s/)
        .at(-1) ?? '';
    const { key, value } = assignments[index] ?? {};
    const label = labelOf(index);
    if (key !== undefined) parents.push({ depth, place: placeBelow(place, key, label) });
    if (options.containsSecret?.(line, place)) return line.slice(0, depth) + HIDDEN;
    // Below `auth:` there are settings too. Below `password: |` there is only the password.
    const isNested = key !== undefined && parents.length > 1 && place.holds !== 'secret';
    if (key !== undefined && /^[|>]/.test(value ?? '') && suggestsSecret(key))
      parents.push({ depth, place: { key, holds: 'secret' } });
    const guarded: Place = { ...place, key: '', holds: 'guarded' };
    return maskLine(line, isNested && suggestsSecret(place.key) ? guarded : place, options, label);
  });
  return masked.join('\n');
}

function maskText(text: string, place: Place, options: MaskOptions): string {
  if (text === '') return text;
  if (place.holds === 'secret') return text.replace(/.+/g, HIDDEN);
  if (text.includes('\n'))
    return maskLines(text, place.holds === 'field' ? { ...place, holds: 'free' } : place, options);
  const isImageField = isImageKey(place.key) && isImage(text);
  if (options.containsSecret?.(text, isImageField ? FIELD : place)) return HIDDEN;
  if (place.holds !== 'field') return maskLine(text, place, options);
  return text.length > MAX_LINE ? HIDDEN : /^(true|false)$/.test(text) ? text : maskField(text, place);
}

/** A key can hold a secret too: a URL, a token, or a value that is not separated from its key. */
export function maskKey(key: string, hasValue = true): string {
  const joined = splitJoinedKey(key);
  if (joined && (!hasValue || suggestsSecret(joined.key))) return key.slice(0, -joined.value.length) + HIDDEN;
  const shown = withoutUrlCredentials(key);
  return hasSecretForm(shown) ? HIDDEN : shown;
}

/** A copy of a value with only what is evidently harmless. Maps, lists and the lines of a string keep their shape. */
export function mask(value: unknown, place: Place, options: MaskOptions = {}): unknown {
  if (isList(value)) return value.map((item, index) => mask(item, placeIn(value, place, index), options));
  if (isMap(value)) {
    const masked: Record<string, unknown> = {};
    for (const [key, item] of Object.entries(value)) {
      const shownKey = maskKey(key, item !== null);
      const name = shownKey === key ? key : (options.onHidden?.(shownKey, key) ?? shownKey);
      put(masked, name, mask(item, placeIn(value, place, key), options));
    }
    return masked;
  }
  if (!isText(value)) return value;
  // A large number is a size or an id only where its key says so.
  const isCount =
    typeof value !== 'string' && /(size|bytes|user|group|[ug]id|seconds|limit|ms)$/i.test(place.key);
  if (isCount && place.holds === 'free' && !suggestsSecret(place.key)) return value;
  const masked = maskText(String(value), place, options);
  return masked === String(value) ? value : (options.onHidden?.(masked, String(value)) ?? masked);
}
