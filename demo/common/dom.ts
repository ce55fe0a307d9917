/** The element that the page's HTML is known to hold. */
export function find<T extends Element = HTMLElement>(
  selector: string,
  within: ParentNode = document,
): T {
  const element = within.querySelector<T>(selector);
  if (!element) throw new Error(`The page has no "${selector}".`);
  return element;
}

/** A fresh copy of a template's element. */
export function instantiate(selector: string): HTMLElement {
  return find('*', document.importNode(find<HTMLTemplateElement>(selector).content, true));
}
