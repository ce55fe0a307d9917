import { from, to, type Scope } from 'tickwright';

// <div class="-translate-x-1/2 scale-95 bg-sky-500 hover:opacity-80">
export async function highlight(scope: Scope, card: HTMLElement) {
  // The channels go on top of the classes, and the entrance leaves nothing that would beat `hover:`.
  await scope.run(card, from(0.3, { y: 20, opacity: 0 })).finished;
  // These keys animate the properties that the classes set.
  await scope.run(card, to(0.3, { 'css:scale': 1, backgroundColor: 'var(--color-rose-500)' }))
    .finished;
}
