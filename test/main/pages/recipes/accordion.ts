import { assign, ease, sequence, to, type Scope } from 'tickwright';

// The style sheet has the closed look: .panel { display: none; height: 0; overflow: hidden }
export function setOpen(scope: Scope, panel: HTMLElement, isOpen: boolean) {
  const slide = ease(to(0.25, { height: isOpen ? 'auto' : 0 }), 'quadInOut');
  const action = isOpen
    ? sequence(assign({ display: 'block' }), slide)
    : sequence(slide, assign({ display: null, height: null }));
  return scope.run(panel, action, { tag: 'panel', replace: true });
}
