// Pages that the Node tests render, and that the browser tests hydrate from the same markup.
import { enter, startStyle } from 'tickwright';
import { useLayout, usePresence, useScope } from 'tickwright/vue';
import { defineComponent, onMounted, ref } from 'vue';

export const reveal = enter(0.3, { opacity: 0 });

export const VuePage = defineComponent({
  directives: {},
  setup() {
    const scope = useScope();
    const title = ref<HTMLElement>();
    scope.run({ x: 0 }, enter(0.1, { x: 1 }));
    onMounted(() => scope.run(title.value!, reveal));
    VuePage.directives!.layout = useLayout();
    return { title, presence: usePresence({ enter: reveal }), start: String(startStyle(reveal)) };
  },
  template: `<main>
    <h1 id="a" ref="title" :style="start">a</h1>
    <Transition appear v-bind="presence"><p id="b">b</p></Transition>
    <TransitionGroup tag="ul" v-bind="presence"><li id="c" key="c" v-layout>c</li></TransitionGroup>
  </main>`,
});

export const VUE_MARKUP =
  '<main><h1 id="a" style="opacity: 0">a</h1><template><p id="b">b</p></template><ul><li id="c">c</li></ul></main>';

export const SVELTE_MARKUP =
  '<!--[--><h1 id="a" style="opacity: 0">a</h1> <!--[--><p id="c">c</p><!--]--><!--]-->';
