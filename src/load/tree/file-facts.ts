import type { Snapshot } from './snapshot';

/*
 * To find the Applications that a change reaches, a review has to look into most YAML of the repository. Few files differ
 * between its revisions, or from one review to the next. So what was found is kept by the ids of the files, as plain data.
 */

export type FileFacts = readonly (readonly [key: string, fact: unknown])[];

let ofEarlierRun = new Map<string, unknown>();
const ofThisRun = new Map<string, unknown>();

export function loadFacts(facts: FileFacts = []): void {
  ofEarlierRun = new Map(facts);
}

/** The facts that this run has used. Undefined if the earlier run had them all. */
export function factsToKeep(): FileFacts | undefined {
  const facts = [...ofThisRun];
  return facts.some(([key, fact]) => ofEarlierRun.get(key) !== fact) ? facts : undefined;
}

export function recallFact(key: string): unknown {
  const fact = ofThisRun.get(key) ?? ofEarlierRun.get(key);
  if (fact !== undefined) ofThisRun.set(key, fact);
  return fact;
}

export function keepFact<T>(key: string, fact: T): T {
  ofThisRun.set(key, fact);
  return fact;
}

type Examine<T> = (snapshot: Snapshot, path: string) => T;

/** Examines each content once. The result must not depend on the file's path, and nothing is kept if `examine` throws. */
export function perContent<T>(topic: string, examine: Examine<T>): Examine<T> {
  return (snapshot, path) => {
    const id = snapshot.contentId(path);
    if (!id) return examine(snapshot, path);
    const key = `${topic} ${id}`;
    return (recallFact(key) as T | undefined) ?? keepFact(key, examine(snapshot, path));
  };
}
