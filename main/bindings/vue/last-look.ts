// Vue unmounts a component before a transition takes its element away. Reverting the component's scope must not
// change how that element looks while it leaves.

type Attribute = readonly [element: Element, name: string, text: string | null];

function write([element, name, text]: Attribute): void {
  // Asking for the attribute first keeps Chromium from leaving an empty `style` behind.
  if (text === element.getAttribute(name)) return;
  if (text === null) element.removeAttribute(name);
  // A content security policy may forbid the attribute, and always allows this.
  else if (name === 'style') (element as HTMLElement).style.cssText = text;
  else element.setAttribute(name, text);
}

/** Calls `change`, and holds back what it does to the attributes in `root`. Returns what lets that through. */
export function holdLook(root: Element, change: () => void): () => void {
  const observer = new MutationObserver(() => {});
  observer.observe(root, { subtree: true, attributeOldValue: true });
  change();
  const before = observer
    .takeRecords()
    .filter(({ attributeNamespace }) => !attributeNamespace)
    .map((record): Attribute => [record.target as Element, record.attributeName!, record.oldValue]);
  observer.disconnect();
  const after = before.map(([element, name]): Attribute => [
    element,
    name,
    element.getAttribute(name),
  ]);
  before.reverse().forEach(write);
  return () => after.forEach(write);
}
