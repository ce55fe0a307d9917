/** The package's version. A page and a worker must agree on it, because the protocol may change. */
export const VERSION = '0.1.0';
