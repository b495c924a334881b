/* Every system, one line each. */
export {};
