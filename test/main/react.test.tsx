import { StrictMode, useEffect } from 'react';
import { renderToString } from 'react-dom/server';
import { moveBy } from 'tickwright';
import { useScope } from 'tickwright/react';
import { expect, test, vi } from 'vitest';
import { manualRuntime } from '../support/runtimes.js';

test('server rendering gives the markup, with no warning and no use of the runtime', () => {
  const runtime = manualRuntime('inline');
  const scopes = vi.spyOn(runtime, 'scope');
  const warnings = vi.spyOn(console, 'error');
  function Card() {
    const scope = useScope(runtime);
    useEffect(() => void scope.run({ x: 0 }, moveBy(1, { x: 1 })), [scope]);
    return <p>{`${scope.timeScale} ${scope.scope().playbacks().length}`}</p>;
  }
  expect(
    renderToString(
      <StrictMode>
        <Card />
      </StrictMode>,
    ),
  ).toBe('<p>1 0</p>');
  expect(scopes).not.toHaveBeenCalled();
  expect(warnings).not.toHaveBeenCalled();
  warnings.mockRestore();
});

test('starting a run while rendering is refused', () => {
  function Eager() {
    useScope().run({ x: 0 }, moveBy(1, { x: 1 }));
    return null;
  }
  expect(() => renderToString(<Eager />)).toThrow(/useScope: .*effect or an event handler/);
});
