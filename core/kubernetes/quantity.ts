const QUANTITY = /^([+-]?(?:\d+(?:\.\d*)?|\.\d+))(?:[eE]([+-]?\d+)|([KMGTPE])i|([numkMGTPE]))?$/;

/** Powers of ten. Case matters: `m` is a thousandth, and `M` a million. */
const DECIMAL: Readonly<Record<string, number>> = {
  n: -9,
  u: -6,
  m: -3,
  k: 3,
  M: 6,
  G: 9,
  T: 12,
  P: 15,
  E: 18,
};

/** A Kubernetes quantity such as `10Gi`, in bytes. NaN for what the API server would not take as one. */
export function bytesOf(quantity: unknown): number {
  const [, amount, exponent, binary, decimal = ''] = QUANTITY.exec(String(quantity).trim()) ?? [];
  if (binary) return Number(amount) * 1024 ** ('KMGTPE'.indexOf(binary) + 1);
  return Number(`${amount}e${exponent ?? DECIMAL[decimal] ?? 0}`);
}
