import { STAND_IN_NOTICE, STAND_IN_VALUE, standInNameOf } from '../../core/argocd/stand-in';
import { canonical, unique } from '../../core/data';
import { isFinding, type Finding, type Unchecked } from '../../core/finding';

type Result = Finding | Unchecked;

/** What a result says, apart from the name of its stand-in. Undefined for a result of a real cluster. */
function keyOf(result: Result): string | undefined {
  const name = standInNameOf(result.cluster);
  if (name === undefined) return undefined;
  const texts = isFinding(result) ? [result.rule, result.severity, result.message] : [result.reason];
  return canonical([
    result.file,
    result.line,
    [result.target, ...texts].map((text) => text.replaceAll(name, '')),
  ]);
}

/**
 * Keeps one of the results that several stand-in clusters share, and one notice that there are stand-ins. A finding
 * about an invented value is only listed.
 */
export function mergeStandInResults(results: readonly Result[]): Result[] {
  const reworded = results.map((result): Result => {
    const { cluster, target, file, line } = result;
    if (!isFinding(result))
      return result.reason === STAND_IN_NOTICE
        ? { cluster: '', target: '', reason: STAND_IN_NOTICE }
        : result;
    const isAboutGuess =
      result.change === undefined && result.message.replaceAll(target, '').includes(STAND_IN_VALUE);
    return isAboutGuess ? { cluster, target, file, line, reason: result.message } : result;
  });
  const isNotice = (result: Result): boolean => !isFinding(result) && result.reason === STAND_IN_NOTICE;
  return unique(reworded, (result) => (isNotice(result) ? STAND_IN_NOTICE : (keyOf(result) ?? result)));
}
