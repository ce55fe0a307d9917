// Works out short names for the package's internal members, which apps' minifiers cannot do. A name is
// replaced wherever it is a property, so it is left alone if anything but our own code may use it.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseSync } from 'vite';
import { exportsOf, mentionedBy } from './declarations.mjs';
import { root, sourceEntries } from './entries.mjs';
import { filesIn, sourceFiles } from './sources.mjs';

/** @typedef {{ type?: string, [key: string]: unknown }} SyntaxNode */

/** Every name in these is kept: they describe what crosses threads, or use other libraries' objects. */
const FOREIGN_FILES = /^(src\/(protocol\/messages|simd\/module)\.ts|main\/(adapters|bindings)\/)/;
const MEMBERS =
  /^(PropertyDefinition|MethodDefinition|TS(Property|Method)Signature|TSAbstract\w+Definition)$/;

/**
 * Calls `visit` with each node of a file's syntax tree, and the nodes around it, innermost first.
 * @param {string} path
 * @param {(node: SyntaxNode, around: SyntaxNode[]) => void} visit
 */
function walk(path, visit) {
  /** @type {(node: unknown, around: SyntaxNode[]) => void} */
  const enter = (value, around) => {
    if (typeof value !== 'object' || value === null) return;
    const node = /** @type {SyntaxNode} */ (value);
    if (node.type) visit(node, around);
    const inside = node.type ? [node, ...around] : around;
    for (const child of Object.values(node)) enter(child, inside);
  };
  enter(parseSync(path, readFileSync(join(root, path), 'utf8')).program, []);
}

/** @param {unknown} node */
const identifierOf = (node) => /** @type {{ name?: string } | undefined} */ (node)?.name;

/**
 * The name that a node declares or uses as a property, if it does.
 * @param {SyntaxNode} node
 */
const propertyOf = (node) => (node.computed ? undefined : identifierOf(node.key ?? node.property));

/**
 * Whether a node is a key of a table that is looked up by text: an object that is indexed where it is
 * written, or is a constant in capitals.
 * @param {SyntaxNode[]} around
 */
function isTableKey([object, ...outer]) {
  const user = outer.find(({ type }) => type !== 'TSAsExpression');
  return (
    object?.type === 'ObjectExpression' &&
    (user?.type === 'MemberExpression' || /^[A-Z_]+$/.test(identifierOf(user?.id) ?? ''))
  );
}

/**
 * Whether a node is a member of a type that is written out in a cast, which is how an object from outside is described.
 * @param {SyntaxNode[]} around
 */
function isInCast(around) {
  const outer = around.find(({ type }) => type === 'TSAsExpression' || !type?.startsWith('TS'));
  return around[0]?.type === 'TSTypeLiteral' && outer?.type === 'TSAsExpression';
}

/**
 * The names of the platform, of comlink, and of the public API.
 * @param {string} packageFolder
 */
function outsideNames(packageFolder) {
  const exported = Object.keys(sourceEntries)
    .flatMap((entry) => exportsOf(packageFolder, entry))
    .map(({ declaration }) => declaration);
  const publicApi = [...exported, ...mentionedBy(exported)];
  const names = new Set(publicApi.flatMap(({ text }) => text.match(/\w+/g) ?? []));
  for (const path of [
    ...filesIn('node_modules/@typescript', /lib\.(dom|es|webworker)[\w.]*\.d\.ts$/),
    'node_modules/comlink/dist/esm/comlink.mjs',
  ])
    walk(path, (node) => names.add(propertyOf(node) ?? ''));
  return names;
}

/**
 * A short name for each internal member of a class or interface. The most used get the shortest.
 * @param {string} packageFolder Holds the package's dist/, with its declarations.
 * @returns {Record<string, string>}
 */
export function deriveShortNames(packageFolder) {
  const kept = outsideNames(packageFolder);
  const members = new Set();
  /** @type {Map<string, number>} */
  const uses = new Map();
  for (const path of sourceFiles) {
    const isProtocol = path.startsWith('src/protocol/');
    walk(path, (node, around) => {
      // A string that is one word may be used as a key.
      const isValue = node.type === 'Literal' && around[0].type !== 'TSLiteralType';
      if (isValue && typeof node.value === 'string') kept.add(node.value);
      if (node.type === 'TSParameterProperty') {
        const parameter = /** @type {SyntaxNode} */ (node.parameter);
        members.add(identifierOf(parameter.left ?? parameter));
      }
      // An export is a property of its module, where that is imported whole.
      if (node.type === 'ExportSpecifier') kept.add(identifierOf(node.exported) ?? '');
      if (around[0]?.type === 'ExportNamedDeclaration') kept.add(identifierOf(node.id) ?? '');
      const name = propertyOf(node);
      if (!name) return;
      // The page's code is what users wait for, so its names come first.
      uses.set(name, (uses.get(name) ?? 0) + (path.startsWith('main/') ? 10 : 1));
      if (MEMBERS.test(node.type ?? '')) members.add(name);
      // The protocol's classes stay on one thread, and its interfaces describe what is posted.
      const crossesThreads = isProtocol && around.some(({ type }) => type === 'TSInterfaceBody');
      if (crossesThreads || FOREIGN_FILES.test(path) || isTableKey(around) || isInCast(around))
        kept.add(name);
    });
  }

  // Minifiers name variables with the commonest letters, and names of the same letters compress best.
  const letters = 'etnriaoscludfpmhgvybwkxzjqETNRIAOSCL'.split('');
  const free = ['', ...letters]
    .flatMap((first) => letters.map((last) => first + last))
    .filter((name) => !kept.has(name) && !uses.has(name));
  const internal = [...uses]
    .filter(([name]) => members.has(name) && !kept.has(name) && name.length > 2)
    .sort((a, b) => b[1] - a[1]);
  return Object.fromEntries(internal.slice(0, free.length).map(([name], at) => [name, free[at]]));
}
