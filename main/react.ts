export { useScope } from './bindings/react.js';
