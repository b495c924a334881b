import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { canonical } from '../../core/data';
import { sha256 } from '../load/helm/cache';
import { factsToKeep, loadFacts, type FileFacts } from '../load/tree/file-facts';
import type { Review } from './review';

/** Runs a review with what the last review of these roots has found in the files, and keeps that for the next. */
export async function withKeptFacts<T>({ top, scope, renderers }: Review, run: () => Promise<T>): Promise<T> {
  if (scope.paths.length === 0) return run();
  const cache = renderers.helm.tools.cache<FileFacts>('facts');
  // Another build of Stowage may look for other things. This file is the whole bundle.
  const key = canonical([sha256(readFileSync(__filename)), basename(top), scope.paths]);
  loadFacts(cache.get(key));
  const result = await run();
  const facts = factsToKeep();
  if (facts) cache.set(key, facts);
  return result;
}
