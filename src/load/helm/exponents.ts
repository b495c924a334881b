import { forEachScalar } from '../../../core/data';
import { asTyped, type WrittenResource } from '../manifests/documents';

/** Kubernetes wants text in these fields, so even an unquoted exponent is wrong. Elsewhere that reads as a number. */
const TEXT_FIELDS = /(^|\.)(data|stringData|env|args|command|labels|annotations|parameters|mountOptions)\./;
/** A quantity may have an exponent. */
const QUANTITIES = /\.(requests|limits|capacity|hard)\.[^.]+$|\.sizeLimit$/;

/** The numbers in exponent form that Helm's output holds as text. */
export function exponentsIn(resources: readonly WrittenResource[]): { text: string; target: string }[] {
  const exponents: { text: string; target: string }[] = [];
  for (const resource of resources) {
    forEachScalar(resource.object, (scalar, path) => {
      let text = typeof scalar === 'string' ? scalar : '';
      if (resource.kind === 'Secret' && path[0] === 'data') text = Buffer.from(text, 'base64').toString();
      if (typeof scalar === 'number' && TEXT_FIELDS.test(path.join('.'))) text = asTyped(resource.node, path);
      if (!text.includes('e+') || QUANTITIES.test(path.join('.'))) return;
      for (const number of text.match(/(?<![\d.])\d(\.\d+)?e\+\d\d+/g) ?? [])
        exponents.push({ text: number, target: resource.target });
    });
  }
  return exponents;
}
