import { useLayoutEffect, useRef } from 'react';
import { ease, enter, startStyle } from 'tickwright';
import { useScope } from 'tickwright/react';

const reveal = ease(enter(0.4, { y: 20, opacity: 0 }), 'quadOut');

export function Hero() {
  const scope = useScope();
  const title = useRef<HTMLHeadingElement>(null);
  useLayoutEffect(() => void scope.run(title.current!, reveal), [scope]);
  return (
    <h1 ref={title} style={startStyle(reveal)}>
      Hello
    </h1>
  );
}
