import { useCallback, useRef, useState, type ReactNode } from 'react';
import { ease, from, to } from 'tickwright';
import { Presence, useLayout } from 'tickwright/react';

interface Toast {
  id: number;
  text: string;
}

const MOST_SHOWN = 4;
const enter = ease(from(0.35, { y: 24, scale: 0.9, opacity: 0 }), 'backOut');
const exit = ease(to(0.25, { x: 120, opacity: 0 }), 'quadIn');

/** Returns a stack of toasts to render, and what adds one to it. */
export function useToasts(): [stack: ReactNode, add: (text: string) => void] {
  const [toasts, setToasts] = useState<readonly Toast[]>([]);
  const nextId = useRef(0);
  const add = useCallback((text: string) => {
    const toast = { id: nextId.current++, text };
    setToasts((all) => [...all, toast].slice(-MOST_SHOWN));
  }, []);
  const dismiss = (toast: Toast): void => setToasts((all) => all.filter((each) => each !== toast));
  return [<Toasts key="toasts" toasts={toasts} onDismiss={dismiss} />, add];
}

interface ToastsProps {
  toasts: readonly Toast[];
  onDismiss: (toast: Toast) => void;
}

function Toasts({ toasts, onDismiss }: ToastsProps): ReactNode {
  const layout = useLayout({ spring: { duration: 0.5, bounce: 0.15 } });
  return (
    <ul className="toasts" aria-live="polite">
      <Presence enter={enter} exit={exit}>
        {toasts.map((toast) => (
          <li key={toast.id} ref={layout} className="panel">
            <span>{toast.text}</span>
            <button aria-label="Dismiss" onClick={() => onDismiss(toast)}>
              ×
            </button>
          </li>
        ))}
      </Presence>
    </ul>
  );
}
