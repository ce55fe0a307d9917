// Goes through an element's content in reading order.

import { computed } from '../dom/style.js';
import { boxReader } from './boxes.js';
import { addItem, startFlow, type Flow } from './flow.js';
import { readPassage, type Draft } from './passage.js';

/** The text in these elements is not split. */
export const OPAQUE = 'svg,math,ruby,select,textarea,script,style,canvas,video,audio,object,iframe';

export function readChildren(draft: Draft, parent: Element, flow = startFlow(parent, false)): void {
  let nodes: Text[] = [];
  for (const child of [...parent.childNodes, undefined]) {
    if (child?.nodeType === 3) nodes.push(child as Text);
    else if (!child || child.nodeType === 1) {
      if (nodes[0]) readPassage(draft, flow, nodes, parent);
      nodes = [];
      if (child) readElement(draft, child as HTMLElement, flow);
    }
  }
}

function readElement(draft: Draft, element: HTMLElement, flow: Flow): void {
  const style = (name: string): string => computed(element, name);
  const display = style('display');
  const isEntered = element.firstChild && !element.matches(OPAQUE);
  if (display === 'none') return;
  if (isEntered && /^(inline|contents|)$/.test(display)) return readChildren(draft, element, flow);
  const isInLine = /^(inline|ruby|math)/.test(display) && !element.matches('br');
  const isInset =
    isInLine || /left|right|inline|absolute|fixed/.test(style('float') + style('position'));
  const [box] = isInLine ? boxReader(element)(element) : [];
  if (box) addItem(draft.lines, flow, { node: element, box }, style('direction') === 'rtl');
  if (!isInset) [flow.line, flow.tail] = [undefined, ''];
  if (isEntered) readChildren(draft, element, startFlow(element, flow.isInset || isInset));
}
