const UNITS = ['', 'K', 'M', 'G', 'T', 'P', 'E'];

/** NaN for what is no size, so that it is neither larger nor smaller than another. */
export function bytesOf(quantity: unknown): number {
  const [, amount, unit = '', binary] = /^([\d.]+(?:e\d+)?)([KMGTPE]?)(i?)$/i.exec(String(quantity)) ?? [];
  return Number(amount) * (binary ? 1024 : 1000) ** UNITS.indexOf(unit.toUpperCase());
}
