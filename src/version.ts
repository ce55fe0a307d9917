/**
 * The package's version, to which the build adds a hash of the sources. A page and its worker must agree
 * on it, because any change may be a change of the protocol.
 */
export const VERSION = '0.1.0';
