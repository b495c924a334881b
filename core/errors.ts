/** The command cannot do its work at all, and exits with 2. */
export class Failure extends Error {
  public constructor(
    message: string,
    public readonly hint: string,
  ) {
    super(message);
  }
}

/** The command that gets every object which a clone lacks. */
export const FETCH_ALL = 'git fetch --refetch --no-filter';

/** The clone lacks the content of a file of a commit. Such a file must never be taken for an empty or a broken one. */
export class MissingFile extends Failure {
  public constructor(path: string, commit: string) {
    super(
      `${path} of commit ${commit.slice(0, 9)} cannot be read from this clone. Run \`${FETCH_ALL}\`.`,
      'The clone lacks the file, and Git could not fetch it. In CI, check out without a filter.',
    );
  }
}

/** A file cannot be used. The reader turns this into a finding. The message never quotes the file. */
export class InputError extends Error {
  public constructor(
    message: string,
    public readonly hint: string,
    public readonly line?: number,
  ) {
    super(message);
  }
}

/** YAML is past a limit on its aliases, its nesting or the length of a string. */
export class LimitError extends InputError {}

/** Stowage cannot read something that Argo CD may well read. The message is a sentence that says what, and why. */
export class UncheckedError extends Error {}

/** A LimitError in a file that an Application reads. The message names the file and the limit. */
export class PastLimitError extends UncheckedError {}

export function messageOf(error: unknown): string {
  return typeof error === 'object' && error !== null && 'message' in error
    ? String(error.message)
    : String(error);
}

export function unlessThrows<T>(step: () => T): T | undefined {
  try {
    return step();
  } catch (error) {
    if (error instanceof MissingFile) throw error;
    return undefined;
  }
}

export function unlessInputError<T>(step: () => T): T | undefined {
  try {
    return step();
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

export function codeOf(error: unknown): string | undefined {
  return typeof error === 'object' && error !== null && 'code' in error ? String(error.code) : undefined;
}
