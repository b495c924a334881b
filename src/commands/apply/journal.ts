import { hasErrors, type Finding } from '../../../core/finding';
import type { KubeObject } from '../../../core/kubernetes/object';
import type { Manifest } from '../synth/desired';

/** Where a run says what it is doing. */
export interface Progress {
  say(text: string): void;
  waiting(target: string, reason: string, limit: number): void;
  endWait(target: string): void;
}

export interface JournalEntry {
  readonly manifest: Manifest;
  /** What was done, or in a dry run what would be. */
  readonly action: string;
  readonly isWritten?: boolean;
  /** How a wait or a read-back ended. */
  readonly result?: string;
  readonly seen?: KubeObject;
  /** Why something about it was not checked. */
  readonly uncheckedReason?: string;
}

/** What a run has done so far. It can be reported at any moment. */
export class Journal {
  /** Each object is examined twice, so a warning may be here twice. */
  public readonly findings: Finding[] = [];
  private readonly byManifest = new Map<Manifest, JournalEntry>();

  public constructor(private readonly progress: Progress) {}

  public get entries(): JournalEntry[] {
    return [...this.byManifest.values()];
  }

  public get hasFailed(): boolean {
    return hasErrors(this.findings);
  }

  public note(manifest: Manifest, change: Partial<JournalEntry>, ...findings: Finding[]): void {
    this.findings.push(...findings);
    this.byManifest.set(manifest, {
      manifest,
      action: 'not applied',
      ...this.byManifest.get(manifest),
      ...change,
    });
  }

  /** Notes an action or a result, and says it too. */
  public announce(manifest: Manifest, change: Partial<JournalEntry>, ...findings: Finding[]): void {
    this.note(manifest, change, ...findings);
    this.progress.say(`${manifest.target} ${change.result ?? change.action}`);
  }
}
