const QUANTITY = /^([+-]?(?:\d+(?:\.\d*)?|\.\d+))(?:[eE]([+-]?\d+)|([KMGTPE])i|([numkMGTPE]))?$/;

/** Each suffix is a thousand times the previous suffix. Case matters: `m` is a thousandth, and `M` a million. */
const DECIMAL = ['n', 'u', 'm', '', 'k', 'M', 'G', 'T', 'P', 'E'];

/** A Kubernetes quantity such as `10Gi`, in bytes. NaN if the API server would reject it. */
export function bytesOf(quantity: unknown): number {
  const [, amount, exponent, binary, decimal = ''] = QUANTITY.exec(String(quantity).trim()) ?? [];
  if (binary) return Number(amount) * 1024 ** ('KMGTPE'.indexOf(binary) + 1);
  return Number(`${amount}e${exponent ?? 3 * (DECIMAL.indexOf(decimal) - DECIMAL.indexOf(''))}`);
}

/** Whether a built-in kind can decode the text. It reads a suffix alone, such as `Gi`, as zero. */
export function isQuantity(text: string): boolean {
  return text.trim() !== '' && !Number.isNaN(bytesOf(text.trim().replace(/^[+-]?\.?(?![\d.+-])/, '0')));
}
