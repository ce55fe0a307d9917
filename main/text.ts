export { splitText, type SplitText, type SplitTextOptions } from './features/text/split-text.js';
