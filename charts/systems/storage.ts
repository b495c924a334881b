/** What is known of a system that provides volumes. */
export interface Storage {
  /** The names of its charts. */
  readonly charts: readonly string[];
}
