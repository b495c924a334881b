import { printable } from './style';

/** One line on stderr that says what is going on. Only a terminal gets it, and an empty text clears it. */
export function showProgress(text: string): void {
  const { stderr } = process;
  if (stderr.isTTY) stderr.write(`\r\x1b[K${printable(text).slice(0, (stderr.columns || 80) - 1)}`);
}

export function withProgress<T>(job: (show: typeof showProgress) => Promise<T>): Promise<T> {
  return job(showProgress).finally(() => showProgress(''));
}
