<script>
  import { onMount } from 'svelte';
  import { enter, startStyle } from 'tickwright';
  import { useLayout, usePresence, useScope } from 'tickwright/svelte';

  const { reveal } = $props();
  const scope = useScope();
  const presence = usePresence();
  const layout = useLayout();
  let title;
  scope.run({ x: 0 }, enter(0.1, { x: 1 }));
  onMount(() => void scope.run(title, reveal));
</script>

<h1 id="a" bind:this={title} style={String(startStyle(reveal))}>a</h1>
{#each ['c'] as id (id)}<p {id} transition:presence|global={{ enter: reveal }} animate:layout>{id}</p>{/each}
