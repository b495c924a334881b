import { edited } from './mistypes/mistype';
import { errorsAbout, optionsFor, readTable, seedNamed, SEEDS } from './mistypes/verdicts';

describe("the API server's recorded verdicts on mistyped objects", () => {
  const rows = readTable();
  const isError = ({ seed, edits, isServerSide }) =>
    errorsAbout(edited(seedNamed(seed), edits), optionsFor(isServerSide)).length > 0;

  test('start from objects that are no error', () => {
    expect(SEEDS.flatMap((seed) => errorsAbout(seed, optionsFor(true)))).toEqual([]);
  });

  test('what it accepts is no error', () => {
    const accepted = rows.filter(({ refusal }) => !refusal);
    expect(accepted.length).toBeGreaterThan(50);
    expect(accepted.filter(isError)).toEqual([]);
  });

  test('what it refuses is an error, except where the table says that it is missed', () => {
    const refused = rows.filter(({ refusal, isMissed }) => refusal && !isMissed);
    expect(refused.length).toBeGreaterThan(100);
    expect(refused.filter((row) => !isError(row))).toEqual([]);
  });
});
