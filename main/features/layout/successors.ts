/** The element that a framework has made in place of one that it removed. It goes on from that one's place. */
export const successors = /* @__PURE__ */ new WeakMap<Element, Element>();
