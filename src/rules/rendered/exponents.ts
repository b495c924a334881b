import { forEachScalar, formatPath, mergeValues, textAt, valueAt } from '../../../core/data';
import type { Path } from '../../../core/data';
import type { RenderedRelease } from '../../load/helm/cluster-renderer';
import type { WrittenResource } from '../../load/manifests/documents';
import { follow } from '../../load/yaml/nodes';
import { finding } from '../../../core/finding';
import type { Finding } from '../../../core/finding';
import { isSecret } from '../../../core/secrets';

/** Where Kubernetes wants text, so that even an unquoted exponent is wrong. Elsewhere that is read back as a number. */
const TEXT_FIELDS = /(^|\.)(data|stringData|env|args|command|labels|annotations|parameters|mountOptions)\./;
/** A quantity may have an exponent. */
const QUANTITIES = /\.(requests|limits|capacity|hard)\.[^.]+$|\.sizeLimit$/;

const asGoPrints = (number: number): string => number.toExponential().replace(/e\+(\d)$/, 'e+0$1');

/** The numbers in exponent form that an object holds as text. */
function exponentsIn({ object, node }: WrittenResource): string[] {
  const found: string[] = [];
  forEachScalar(object, (scalar, path) => {
    let text = typeof scalar === 'string' ? scalar : '';
    if (object.kind === 'Secret' && path[0] === 'data') text = Buffer.from(text, 'base64').toString();
    if (typeof scalar === 'number' && TEXT_FIELDS.test(path.join('.')))
      text = textAt(follow(node, path).node, 'text') ?? '';
    if (text.includes('e+') && !QUANTITIES.test(path.join('.')))
      found.push(...(text.match(/(?<![\d.])\d(\.\d+)?e\+\d\d+/g) ?? []));
  });
  return found;
}

export function exponentNumbers({ release, keys, objects, output }: RenderedRelease): Finding[] {
  const values = mergeValues(keys.defaults, release.values);
  const large: [Path, number | bigint][] = [];
  forEachScalar(values, (scalar, path) => {
    if ((typeof scalar === 'number' || typeof scalar === 'bigint') && Math.abs(Number(scalar)) >= 1e6)
      large.push([[...path], scalar]);
  });
  if (large.length === 0 || !/e\+\d|^kind: Secret/m.test(output)) return [];
  const printed = objects.flatMap((resource) =>
    exponentsIn(resource).map((text) => ({ text, target: resource.target })),
  );
  return large.flatMap(([path, number]) => {
    const text = asGoPrints(Math.abs(Number(number)));
    const place = printed.find((one) => one.text === text);
    if (place === undefined) return [];
    const [name, isHidden] = [formatPath(path), isSecret(values, path, Number(number))];
    return finding('exponent-number', release, {
      at: ['values', ...path],
      severity: valueAt(release.values, path) === undefined ? 'warning' : 'error',
      message: `${name} comes out ${isHidden ? 'in exponent form' : `as ${text}`} in ${place.target}.`,
      hint: isHidden ? 'Quote it.' : `Quote it: "${number}".`,
    });
  });
}
