import { ease, to, type Scope } from 'tickwright';

// The style sheet has the closed look: dialog { opacity: 0; transform: scale(0.9) }
export function modal(scope: Scope, dialog: HTMLDialogElement) {
  const options = { tag: 'modal', replace: true };
  const go = (values: Record<string, number>) =>
    scope.run(dialog, ease(to(0.2, values), 'quadOut'), options);
  return {
    open() {
      if (!dialog.open) dialog.showModal();
      return go({ opacity: 1, scale: 1 }).finished;
    },
    async close() {
      // A run that is replaced ends 'stopped', so a dialog that was opened again stays open.
      if ((await go({ opacity: 0, scale: 0.9 }).finished) === 'finished') dialog.close();
    },
  };
}
