// Finds the meshes of a loaded glTF file that have lightmaps, and rebuilds them.

import { FrontSide, InstancedBufferAttribute, InstancedMesh, Mesh } from 'three';
import { geometryOf, litPieces, rowsOf } from './lit-geometry.js';
import { copyOf, takesLight } from './materials.js';

/**
 * @typedef {import('three').Material} Material
 * @typedef {import('../lightmaps.js').LightmapInstance} Draw
 * @typedef {{geometry: import('three').BufferGeometry, material: Material, copies: number[]}} Part
 * @typedef {Pick<import('three/addons/loaders/GLTFLoader.js').GLTF, 'scene' | 'parser'>} Level
 */

/** @type {<T>(items: T[], keyOf: (item: T) => string) => T[][]} */
function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return [...groups.values()];
}

/** @type {<T>(cache: Map<string, T>, key: string, make: () => T) => T} */
function cached(cache, key, make) {
  if (!cache.has(key)) cache.set(key, make());
  return /** @type {any} */ (cache.get(key));
}

/**
 * @param {Level['parser']} parser
 * @param {Draw} draw
 * @returns {Promise<import('three').Object3D | undefined>}
 */
async function findPrimitive(parser, draw) {
  const node = parser.json.nodes?.[draw.node], primitives = parser.json.meshes?.[node?.mesh]?.primitives;
  // `probe-export --to gltf` puts an object here, and its meshes have other vertices than those that were baked.
  if (!primitives?.[draw.primitive] || typeof node.extras?.libprobe_lightmap === 'object') return undefined;
  if (node.name && node.name !== draw.name) return undefined;
  const object = await parser.getDependency('node', draw.node);
  // GLTFLoader makes the mesh a child of a node that is something else too, and a group of one with many primitives.
  const mesh = node.isBone || node.camera !== undefined || node.extensions?.KHR_lights_punctual
    ? object.children[0] : object;
  return primitives.length === 1 ? mesh : mesh?.children[draw.primitive];
}

/**
 * The first part takes the place of the mesh's own geometry, and the others become its children.
 *
 * @param {Mesh} mesh
 * @param {Part[]} parts
 */
function replace(mesh, parts) {
  const instances = mesh instanceof InstancedMesh && { matrices: mesh.instanceMatrix, colors: mesh.instanceColor };
  const { name, castShadow, receiveShadow, renderOrder, frustumCulled } = mesh;
  for (const { geometry, material, copies } of parts) {
    let target = mesh;
    if (geometry !== parts[0].geometry) {
      target = instances ? new InstancedMesh(geometry, material, 0) : new Mesh();
      target.layers.mask = mesh.layers.mask;
      mesh.add(Object.assign(target, { name, castShadow, receiveShadow, renderOrder, frustumCulled }));
    }
    Object.assign(target, { geometry, material }, instances && {
      count: copies.length,
      instanceMatrix: rowsOf(instances.matrices, copies),
      instanceColor: instances.colors && rowsOf(instances.colors, copies),
    });
  }
}

/**
 * Changes nothing if it throws.
 *
 * @param {Level} level
 * @param {import('../baked-light.js').BakedLight} light
 * @returns {Promise<Map<Material, number>>} The new materials, each with its page.
 */
export async function giveLightmapCoordinates({ parser }, { lightmaps, name: file }) {
  const pages = new Map(), materials = new Map(), piecesByMesh = new Map(), partsByMesh = new Map();
  const mismatch = (/** @type {Draw} */ { node, name }) => new Error(
    `libprobe: ${file} has a lightmap for nodes[${node}], "${name}", which is not the same in this level. ` +
    'Load the very glTF file that was baked, or bake this one.');

  /** @type {(original: Material, page: number, isSheet: boolean) => Material} */
  const materialFor = (original, page, isSheet) => cached(materials, `${original.uuid} ${page} ${isSheet}`, () => {
    const material = Object.assign(copyOf(original), isSheet && { side: FrontSide });
    pages.set(material, page);
    return material;
  });

  for (const draws of grouped(lightmaps.instances(), ({ node, primitive }) => `${node} ${primitive}`)) {
    const mesh = await findPrimitive(parser, draws[0]);
    if (!(mesh instanceof Mesh)) throw mismatch(draws[0]);
    const { geometry: original, material } = mesh, count = mesh instanceof InstancedMesh ? mesh.count : 1;
    if (original.hasAttribute('libprobeUv')) {
      throw new Error('libprobe: this level has lightmaps already. Load it again to give it others.');
    }
    // What can still be morphed or posed keeps its own vertices, and takes the light of the probes.
    if (!takesLight(material) || mesh.morphTargetInfluences || 'skeleton' in mesh) continue;

    /** @type {Part[]} */
    const parts = [];
    for (const alike of grouped(draws, (draw) => `${draw.mesh} ${draw.page}`)) {
      const [first] = alike, copies = alike.map((draw) => draw.copy);
      const pieces = cached(piecesByMesh, `${original.uuid} ${first.mesh}`,
        () => litPieces(original, lightmaps.mesh(first.mesh)));
      if (!pieces || copies.some((copy) => copy >= count)) throw mismatch(first);
      const rectangles = new InstancedBufferAttribute(new Float32Array(alike.flatMap((draw) => draw.rectangle)), 4);
      for (const piece of pieces) {
        const geometry = geometryOf(original, piece, copies).setAttribute('libprobeRectangle', rectangles);
        parts.push({ geometry, material: materialFor(material, first.page, piece.isSheet), copies });
      }
    }
    const lit = new Set(draws.map((draw) => draw.copy));
    const rest = [...Array(count).keys()].filter((copy) => !lit.has(copy));
    if (rest.length > 0) parts.push({ geometry: geometryOf(original, original, rest), material, copies: rest });
    partsByMesh.set(mesh, parts);
  }
  for (const [mesh, parts] of partsByMesh) replace(mesh, parts);
  return pages;
}
