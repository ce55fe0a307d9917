import type { Playback } from '../../api/types.js';

export const isLive = (playback: Playback | undefined): playback is Playback =>
  /running|paused/.test(playback?.state ?? '');

/** One playback for several. It has the route and the speed of the first. With none, it has finished. */
export function groupOf(all: readonly Playback[]): Playback {
  const [first] = all;
  if (all.length === 1) return first;
  const each = (control: 'pause' | 'resume' | 'stop' | 'finish') => (): void =>
    all.forEach((playback) => playback[control]());
  const longest = (key: 'time' | 'duration'): number =>
    all.reduce((most, playback) => Math.max(most, playback[key]), 0);
  const stateOf = <State>(...states: State[]): State | 'finished' =>
    states.find((state) => all.some((playback) => playback.state === state)) ?? 'finished';
  return {
    get ready() {
      return Promise.all(all.map(({ ready }) => ready)).then(() => {});
    },
    get finished() {
      return Promise.all(all.map(({ finished }) => finished)).then(() =>
        stateOf('stopped' as const),
      );
    },
    get state() {
      return stateOf<Playback['state']>('running', 'paused', 'stopped');
    },
    get route() {
      return first?.route ?? 'stream';
    },
    get routeReason() {
      return first?.routeReason;
    },
    duration: longest('duration'),
    get time() {
      return longest('time');
    },
    get speed() {
      return first?.speed ?? 1;
    },
    set speed(speed) {
      for (const playback of all) playback.speed = speed;
    },
    pause: each('pause'),
    resume: each('resume'),
    stop: each('stop'),
    finish: each('finish'),
    seek: (time) => all.forEach((playback) => playback.seek(time)),
  };
}
