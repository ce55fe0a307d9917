<script>
  import { useLayout, usePresence, useScope } from 'tickwright/svelte';

  const { scene, runtime, actions, timing, setUp } = $props();
  export const s = $state({ on: false, outer: true, ids: 'abc', inner: 'xy', given: {} });
  export const log = [];
  export const scope = useScope(runtime);
  const presence = usePresence({ runtime, ...actions });
  const layout = useLayout({ runtime, ...timing });
  const events = { onintroend: () => log.push('in'), onoutroend: () => log.push('out') };
  const fade = () => ({ duration: 30, css: (t) => `opacity: ${t}` });
  setUp?.(scope);
</script>

{#if !s.outer}
  <!-- The scene has gone without a transition. -->
{:else if scene === 'transition:'}
  {#if s.on}<div id="a" transition:presence={s.given} {...events}>a</div>{/if}
{:else if scene === 'in: and out:'}
  {#if s.on}<div id="a" in:presence out:presence {...events}>a</div>{/if}
{:else if scene === 'out:'}
  {#if s.on}<div id="a" out:presence>a</div>{/if}
{:else if scene === 'beside fade'}
  {#if s.on}<div id="a" transition:presence><p id="b" out:fade>b</p></div>{/if}
{:else if scene === 'list'}
  <div style="display: flex; flex-direction: column">
    {#each s.ids as id (id)}<div {id} transition:presence animate:layout>{id}</div>{/each}
  </div>
{:else if scene === 'nested lists'}
  {#each s.ids as id (id)}
    <div {id} animate:layout>
      {#each s.inner as inner (inner)}<div id={id + inner} animate:layout>{inner}</div>{/each}
    </div>
  {/each}
{/if}
