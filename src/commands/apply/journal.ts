import { unique } from '../../../core/data';
import { hasErrors, skipped, type Finding, type Skipped } from '../../../core/finding';
import type { KubeObject } from '../../../core/kubernetes/object';
import type { GeneratedFile } from '../../load/generated/files';
import type { Action, Examination } from './examine';
import type { Progress } from './progress';

export interface Entry {
  readonly file: GeneratedFile;
  /** What was done, or in a dry run what would be. */
  readonly action: string;
  readonly isWritten?: boolean;
  /** How a wait or a read-back ended. */
  readonly result?: string;
  readonly seen?: KubeObject;
  /** Why something about it was not checked. */
  readonly gap?: string;
}

const DONE: Readonly<Record<Action, string>> = {
  create: 'created',
  update: 'updated',
  unchanged: 'unchanged',
  tracked: 'left to Argo CD',
  recreate: 'left to Argo CD',
  hook: 'left to Argo CD',
  later: 'not applied',
  conflict: 'conflict',
};
const PLANNED = { ...DONE, create: 'would create', update: 'would update', later: 'not checked' };

/** What a run has done so far. It can be reported at any moment. */
export class Journal {
  private readonly byFile = new Map<GeneratedFile, Entry>();
  private readonly reported: Finding[] = [];

  public constructor(
    private readonly progress: Progress,
    private readonly isDryRun: boolean,
  ) {}

  public get entries(): Entry[] {
    return [...this.byFile.values()];
  }

  /** Each object is examined twice, with the same warnings. */
  public get findings(): Finding[] {
    return unique(this.reported);
  }

  public get skipped(): Skipped[] {
    return this.entries.flatMap(({ file, gap }) => (gap === undefined ? [] : skipped(file.resource, gap)));
  }

  public get hasFailed(): boolean {
    return hasErrors(this.reported);
  }

  public report(findings: readonly Finding[]): void {
    this.reported.push(...findings);
  }

  public plan(file: GeneratedFile): void {
    this.update(file, {});
  }

  public leaveOut(file: GeneratedFile, gap: string | undefined): void {
    this.update(file, { action: 'left out', gap });
  }

  public examined(file: GeneratedFile, { action, findings, live, lacks }: Examination): void {
    this.report(findings);
    const gap = lacks && `The dry run could not try it, because the cluster lacks ${lacks} so far.`;
    this.update(file, {
      seen: live,
      gap,
      ...((this.isDryRun || action === 'conflict') && { action: PLANNED[action] }),
    });
  }

  public placed(file: GeneratedFile, { action, findings, live, expected }: Examination): void {
    this.report(findings);
    const isWritten = action === 'create' || action === 'update';
    this.update(file, { action: DONE[action], isWritten, seen: isWritten ? expected : live, gap: undefined });
    this.progress.say(`${file.resource.target} ${DONE[action]}`);
  }

  public saw(file: GeneratedFile, seen: KubeObject | undefined): void {
    this.update(file, { seen });
  }

  public settled(file: GeneratedFile, result: string, ...findings: Finding[]): void {
    this.report(findings);
    this.update(file, { result });
    this.progress.say(`${file.resource.target} ${result}`);
  }

  public unverified(file: GeneratedFile, gap: string): void {
    this.update(file, { gap });
    this.settled(file, 'not checked');
  }

  private update(file: GeneratedFile, change: Partial<Entry>): void {
    this.byFile.set(file, { file, action: 'not applied', ...this.byFile.get(file), ...change });
  }
}
