import { resolve } from 'node:path';
import { inMebibytes, LIMITS } from '../../../core/limits';
import { count } from '../../../core/text';
import { defaultCacheDir, entriesIn, removeEntry } from '../../load/helm/cache';
import type { Report } from '../report';

export function runCache(action: 'show' | 'clear', cacheDir = defaultCacheDir()): Report {
  const folder = resolve(cacheDir);
  const entries = entriesIn(folder);
  const bytes = entries.reduce((sum, cacheEntry) => sum + cacheEntry.bytes, 0);
  if (action === 'clear') entries.forEach(removeEntry);
  const content = `${count(entries.length, 'entry', 'entries')} of ${Math.ceil(bytes / 2 ** 20)} MiB`;
  return {
    findings: [],
    waived: [],
    data: { folder, entries: entries.length, bytes, cleared: action === 'clear' },
    summary:
      action === 'clear'
        ? `Removed ${content} from ${folder}.`
        : `${folder} holds ${content}, and keeps at most ${inMebibytes(LIMITS.cacheBytes)}.`,
  };
}
