import { codeOf, Failure, messageOf } from '../../core/errors';
import { withoutUrlCredentials } from '../../core/secrets';
import { indent } from '../../core/text';
import { printable } from './style';

export function describeFailure(error: unknown): { readonly message: string; readonly hint: string } {
  const message = withoutUrlCredentials(messageOf(error));
  if (error instanceof Failure) return { message, hint: withoutUrlCredentials(error.hint) };
  if (/^E[A-Z]+$/.test(codeOf(error) ?? ''))
    return { message, hint: 'Check the path, its permissions and the free space.' };
  return {
    message: `Unexpected failure: ${message}`,
    hint: 'This is a bug in Stowage. Run again with --trace for the stack.',
  };
}

export function failureText(error: unknown): string {
  const { message, hint } = describeFailure(error);
  return `stowage: ${printable(message)}\n${indent(printable(hint))}\n`;
}

export function traceText(error: unknown): string {
  const stack = error instanceof Error ? error.stack : undefined;
  return `${printable(withoutUrlCredentials(stack ?? messageOf(error)))}\n`;
}
