import { inject } from 'vitest';

declare module 'vitest' {
  interface ProvidedContext {
    isolated: boolean;
  }
}

// Headers that leak from one project into the other would leave a transport untested.
if (crossOriginIsolated !== inject('isolated')) {
  throw new Error(`crossOriginIsolated is ${crossOriginIsolated}, against this project's setting.`);
}
