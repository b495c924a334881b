import { Failure } from '../../core/errors';
import type { Unchecked } from '../../core/finding';

export function nothingToFollow(paths: readonly string[], [first]: readonly Unchecked[]): Failure {
  const why = first ? ` ${first.file ?? first.target}: ${first.reason}` : '';
  return new Failure(
    `There is no Application, AppProject or StorageClass in ${paths.join(', ')}.${why}`,
    'Name the files or folders that hold them.',
  );
}
