/** The job could not be done at all: exit 2. */
export class Failure extends Error {
  public readonly hint: string;

  public constructor(message: string, hint: string) {
    super(message);
    this.hint = hint;
  }
}

/** A file cannot be used. The reader turns this into a finding. The message never quotes the file. */
export class InputError extends Error {
  public readonly hint: string;
  public readonly line?: number;

  public constructor(message: string, hint: string, line?: number) {
    super(message);
    this.hint = hint;
    this.line = line;
  }
}

/** Argo CD may well read it, and Stowage cannot. The message is the reason, as a sentence that names the thing. */
export class UncheckedError extends Error {}

export function messageOf(error: unknown): string {
  return typeof error === 'object' && error !== null && 'message' in error
    ? String(error.message)
    : String(error);
}

/** `ENOENT` and the like. */
export function codeOf(error: unknown): string | undefined {
  return typeof error === 'object' && error !== null && 'code' in error ? String(error.code) : undefined;
}
