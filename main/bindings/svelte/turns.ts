/** Those who must hear that an element has begun to come or to go. Svelte's `animate:` is not told of such elements. */
export const turnWatchers = /* @__PURE__ */ new Set<(element: Element) => void>();
