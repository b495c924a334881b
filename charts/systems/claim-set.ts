/** Claims that an operator makes from one place in a spec. */
export interface ClaimSet {
  /** What tells it from the object's others. Under another name, the claims are other claims. */
  readonly name: string;
  readonly field: string;
}
