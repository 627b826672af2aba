// Whether a glTF file is the level that was baked, by the node signatures of docs/file-format.md.

/** @typedef {import('./level.js').Level['parser']} Parser */

const MESHLESS = 0, LEFT_OUT = 1, TRIANGLES = 4;
const bits = new Uint32Array(1), float = new Float32Array(bits.buffer);

/** @type {(hash: number, word: number) => number} */
function signWord(hash, word) {
  const product = Math.imul(hash ^ word, 0x9e3779b9);
  return (product << 15 | product >>> 17) >>> 0;
}

/** @type {(hash: number, number: number) => number} */
function signNumber(hash, number) {
  float[0] = number;
  return signWord(hash, float[0] ? bits[0] : 0);
}

/** @param {import('three').BufferGeometry} geometry */
function trianglesSignature({ index, attributes: { position } }) {
  if (!position) return 0;
  const vertices = Uint32Array.from({ length: position.count },
    (_, i) => [position.getX(i), position.getY(i), position.getZ(i)].reduce(signNumber, 1));
  const at = (/** @type {number} */ corner) => vertices[index ? index.getX(corner) : corner];
  let sum = 0;
  for (let i = 0; i + 2 < (index ?? position).count; i += 3) sum = sum + signWord(1, at(i) + at(i + 1) + at(i + 2)) >>> 0;
  return sum;
}

/** By file and mesh. They are kept, since lightmaps replace the geometry. @type {WeakMap<Parser, Map<number, number>>} */
const meshSignatures = new WeakMap();

/** @type {(parser: Parser, index: number) => Promise<number>} */
async function meshSignature(parser, index) {
  const known = meshSignatures.get(parser) ?? new Map();
  meshSignatures.set(parser, known);
  if (known.has(index)) return known.get(index);
  /** @type {{mode?: number}[]} */
  const primitives = parser.json.meshes[index].primitives, mesh = await parser.getDependency('mesh', index);
  const sum = primitives.reduce((before, { mode = TRIANGLES }, i) => mode < TRIANGLES ? before
    : before + trianglesSignature((primitives.length === 1 ? mesh : mesh.children[i]).geometry) >>> 0, 0);
  known.set(index, sum);
  return sum;
}

/** @type {(parser: Parser, index: number, parents: Map<number, number>) => Promise<number>} */
async function nodeSignature(parser, index, parents) {
  const { nodes } = parser.json, { mesh, extensions } = nodes[index];
  let hash = signWord(1, await meshSignature(parser, mesh));
  for (const name of ['TRANSLATION', 'ROTATION', 'SCALE']) {
    const accessor = extensions?.EXT_mesh_gpu_instancing?.attributes[name];
    const values = accessor === undefined ? undefined : await parser.getDependency('accessor', accessor);
    for (let i = 0; i < (values?.count ?? 0); ++i) {
      for (let k = 0; k < values.itemSize; ++k) hash = signNumber(hash, values.getComponent(i, k));
    }
  }
  for (let /** @type {number | undefined} */ at = index; at !== undefined; at = parents.get(at)) {
    const { matrix, translation = [0, 0, 0], rotation = [0, 0, 0, 1], scale = [1, 1, 1] } = nodes[at];
    hash = (matrix ?? [...translation, ...rotation, ...scale]).reduce(signNumber, hash);
  }
  return Math.max(hash, LEFT_OUT + 1);
}

/**
 * Those of a baked file, which the runtime has checked. One of version 0.2 has none.
 *
 * @param {Uint8Array} file
 */
export function bakedSignatures(file) {
  const view = new DataView(file.buffer, file.byteOffset, file.byteLength), HEADER = 32;
  for (let at = HEADER; at < file.length;) {
    const size = view.getUint32(at + 16, true), start = at + HEADER;
    if (String.fromCharCode(...file.subarray(at + 8, at + 12)) === 'NODE') {
      return Uint32Array.from({ length: size / 4 }, (_, i) => view.getUint32(start + 4 * i, true));
    }
    at = start + 16 * Math.ceil(size / 16);
  }
  return undefined;
}

/**
 * The first node that is not as it was baked, in words, if there is one.
 *
 * @param {Parser} parser
 * @param {Uint32Array} baked
 */
export async function changedNode(parser, baked) {
  /** @type {{name?: string, mesh?: number, children?: number[]}[]} */
  const nodes = parser.json.nodes ?? [];
  const parents = new Map(nodes.flatMap(({ children = [] }, parent) => children.map((child) => [child, parent])));
  for (let index = 0; index < Math.max(nodes.length, baked.length); ++index) {
    const then = baked[index] ?? MESHLESS, { name, mesh } = nodes[index] ?? {};
    const label = `nodes[${index}]${name ? `, "${name}",` : ''}`;
    if (then === LEFT_OUT || (then === MESHLESS && mesh === undefined)) continue;
    if (then === MESHLESS) return `${label} is new`;
    if (mesh === undefined) return `${label} has lost its mesh`;
    if (await nodeSignature(parser, index, parents) !== then) return `${label} has moved or changed`;
  }
  return undefined;
}
