// Reads an entry's exports from its .d.ts files, with every declaration that they mention.
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parseSync } from 'vite';
import { manifest } from './entries.mjs';

/**
 * @typedef {object} Declaration
 * @property {string} name
 * @property {string} file
 * @property {string} text Without comments. Overloads are joined.
 * @property {string} doc
 * @property {string[]} mentions
 */

/**
 * @typedef {object} Module
 * @property {Map<string, Declaration>} declared
 * @property {Map<string, { file: string; name: string }>} links Names that stand for another: imports, re-exports and renamed exports.
 * @property {string[]} exported
 */

/** @type {Map<string, Module>} */
const modules = new Map();

function mentionsIn(node, found = []) {
  if (typeof node !== 'object' || node === null) return found;
  const named =
    node.typeName ??
    node.exprName ??
    node.superClass ??
    node.expression ??
    (node.computed && node.key);
  if (named?.name) found.push(named.name);
  for (const child of Object.values(node)) mentionsIn(child, found);
  return found;
}

/**
 * @param {string} file
 * @returns {Module}
 */
function read(file) {
  const known = modules.get(file);
  if (known) return known;
  const module = { declared: new Map(), links: new Map(), exported: [] };
  modules.set(file, module);
  const source = readFileSync(file, 'utf8');
  const beside = (path) => join(dirname(file), path.replace(/\.js$/, '.d.ts'));
  let previousEnd = 0;

  for (const statement of parseSync(file, source).program.body) {
    const doc = source.slice(previousEnd, statement.start);
    previousEnd = statement.end;
    const isExport = statement.type === 'ExportNamedDeclaration';
    if (statement.type === 'ExportAllDeclaration') {
      const from = beside(statement.source.value);
      for (const name of read(from).exported) {
        module.exported.push(name);
        module.links.set(name, { file: from, name });
      }
    } else if (statement.type === 'ImportDeclaration') {
      if (!statement.source.value.startsWith('.')) continue;
      for (const specifier of statement.specifiers) {
        if (specifier.type !== 'ImportSpecifier') continue;
        module.links.set(specifier.local.name, {
          file: beside(statement.source.value),
          name: nameOf(specifier.imported),
        });
      }
    } else if (isExport && !statement.declaration) {
      for (const { local, exported } of statement.specifiers) {
        module.exported.push(nameOf(exported));
        if (!statement.source && nameOf(local) === nameOf(exported)) continue;
        module.links.set(nameOf(exported), {
          file: statement.source ? beside(statement.source.value) : file,
          name: nameOf(local),
        });
      }
    } else {
      const node = isExport ? statement.declaration : statement;
      const name = declaredName(node);
      if (!name) continue;
      const text = source
        .slice(node.start, node.end)
        .replace(/\s*\/\*\*[^]*?\*\//g, '')
        .replace(/^declare /, '');
      const overload = module.declared.get(name);
      if (overload) overload.text += `\n${text}`;
      else module.declared.set(name, { name, file, text, doc, mentions: [] });
      mentionsIn(node, module.declared.get(name).mentions);
      if (isExport && !overload) module.exported.push(name);
    }
  }
  return module;
}

const nameOf = (node) => node.name ?? node.value;
const declaredName = (node) => (node.declarations?.[0] ?? node).id?.name;

/**
 * @param {string} file
 * @param {string} name
 * @returns {Declaration | undefined}
 */
function find(file, name) {
  const { declared, links } = read(file);
  const link = links.get(name);
  return declared.get(name) ?? (link && find(link.file, link.name));
}

/**
 * The exports of an entry, such as 'tickwright/pixi'.
 * @param {string} packageFolder Holds the package's dist/.
 * @param {string} entry
 */
export function exportsOf(packageFolder, entry) {
  const { types } = manifest.exports[entry.replace(manifest.name, '.')];
  const file = join(packageFolder, types);
  return read(file)
    .exported.toSorted()
    .map((name) => {
      const declaration = find(file, name);
      if (!declaration) throw new Error(`No declaration of "${name}" was found from ${file}.`);
      return { name, declaration };
    });
}

/**
 * What these declarations mention, however indirectly, and which is not among them.
 * @param {Declaration[]} declarations
 */
export function mentionedBy(declarations) {
  const all = new Set(declarations);
  for (const { file, mentions } of all) {
    for (const name of mentions) {
      const mentioned = find(file, name);
      if (mentioned) all.add(mentioned);
    }
  }
  return [...all]
    .filter((one) => !declarations.includes(one))
    .sort((a, b) => (a.name < b.name ? -1 : 1));
}
