// Finds the values that a JSON Schema lists, through references and combinators.

/**
 * @typedef {object} Schema
 * @property {string} [$ref]
 * @property {unknown[]} [enum]
 * @property {unknown} [const]
 * @property {unknown} [type]
 * @property {Record<string, Schema>} [properties]
 * @property {Schema[]} [allOf]
 * @property {Schema[]} [anyOf]
 * @property {Schema[]} [oneOf]
 */

/**
 * Returns the values that `root` lists for a property, or undefined if it permits others too.
 *
 * @param {Schema | null | undefined} root
 * @param {string} [propertyName] Omitted for the whole value.
 */
export function findChoices(root, propertyName) {
  if (!root) {
    return undefined;
  }
  const schemas =
    propertyName === undefined
      ? [root]
      : collectConjuncts(root, root).flatMap(({ properties }) => properties?.[propertyName] ?? []);
  return listChoices(root, { allOf: schemas }, new Set());
}

/**
 * @param {Schema} root
 * @param {Schema} schema
 * @param {Set<Schema>} visited Ends the recursion on cyclic references.
 * @returns {unknown[] | undefined}
 */
function listChoices(root, schema, visited) {
  for (const conjunct of collectConjuncts(root, schema, visited)) {
    if (conjunct.enum) {
      return conjunct.enum;
    }
    if (conjunct.const !== undefined || conjunct.type === "null") {
      return [conjunct.const ?? null];
    }
    const branches = conjunct.anyOf ?? conjunct.oneOf;
    const choices = branches?.map((branch) => listChoices(root, branch, visited));
    if (choices?.every(Boolean)) {
      return choices.flat();
    }
  }
  return undefined;
}

/**
 * Returns `schema` and every schema that applies with it through `$ref` and `allOf`.
 *
 * @param {Schema} root
 * @param {Schema | undefined} schema
 * @param {Set<Schema>} visited
 * @returns {Schema[]}
 */
function collectConjuncts(root, schema, visited = new Set()) {
  if (!schema || visited.has(schema)) {
    return [];
  }
  visited.add(schema);
  const children = [resolveReference(root, schema.$ref), ...(schema.allOf ?? [])];
  return [schema, ...children.flatMap((child) => collectConjuncts(root, child, visited))];
}

/**
 * @param {Schema} root
 * @param {string | undefined} reference A JSON pointer in a fragment, such as "#/$defs/Priority".
 * @returns {Schema | undefined}
 */
function resolveReference(root, reference) {
  if (!reference?.startsWith("#/")) {
    return undefined;
  }
  return decodeURIComponent(reference.slice(2))
    .split("/")
    .map((token) => token.replaceAll("~1", "/").replaceAll("~0", "~"))
    .reduce((/** @type {any} */ node, name) => node?.[name], root);
}
