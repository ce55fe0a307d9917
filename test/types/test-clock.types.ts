import { installTestClock, type TestClock } from 'tickwright/testing';

declare const gapless: { gapless?: boolean } | undefined;

installTestClock({ gapless: true }) satisfies TestClock;
installTestClock(gapless) satisfies TestClock;

// A program may pass the function as a callback that is given `void`.
void (Promise.resolve().then(installTestClock) satisfies Promise<TestClock>);
