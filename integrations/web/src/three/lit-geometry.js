// The geometry that is drawn in place of an original one, to give it lightmap coordinates.

import { BufferAttribute, BufferGeometry, InstancedBufferAttribute, Triangle } from 'three';

/**
 * @typedef {import('../lightmaps.js').LightmapMesh} LightmapMesh
 * @typedef {BufferAttribute | import('three').InterleavedBufferAttribute} Attribute
 * @typedef {{attributes: Record<string, Attribute>, index: BufferAttribute, isSheet: boolean}} Piece
 */

/**
 * @param {Attribute} source
 * @param {LightmapMesh} lit
 * @param {boolean} isDirection
 */
function blended(source, { sources, weights, firstBackVertex }, isDirection) {
  const size = source.itemSize, count = sources.length / 3, values = new Float32Array(size * count);
  for (let i = 0; i < sources.length; ++i) {
    if (weights[i] === 0) continue;
    const vertex = Math.floor(i / 3), weight = isDirection && vertex >= firstBackVertex ? -weights[i] : weights[i];
    for (let k = 0; k < size; ++k) values[size * vertex + k] += weight * source.getComponent(sources[i], k);
  }
  return new BufferAttribute(values, size);
}

/**
 * @param {Attribute} positions
 * @param {number} corners
 * @param {(corner: number) => number} vertexAt
 * @param {number} [endVertex] Leaves out the triangles of the vertices from here on.
 */
function area(positions, corners, vertexAt, endVertex = Infinity) {
  const triangle = new Triangle();
  let sum = 0;
  for (let i = 0; i + 2 < corners; i += 3) {
    if (vertexAt(i) >= endVertex) continue;
    sum += triangle.setFromAttributeAndIndices(positions, vertexAt(i), vertexAt(i + 1), vertexAt(i + 2)).getArea() || 0;
  }
  return sum;
}

/**
 * The solid part and the sheets of a lightmapped mesh, or nothing if `original` cannot be what was baked.
 *
 * @param {BufferGeometry} original
 * @param {LightmapMesh} lit
 * @returns {Piece[] | undefined}
 */
export function litPieces(original, lit) {
  const { index, attributes: { position } } = original;
  if (lit.sources.some((vertex) => vertex >= position.count)) return undefined;
  /** @type {Record<string, Attribute>} */
  const attributes = { libprobeUv: new BufferAttribute(lit.uvs, 2) };
  for (const [name, source] of Object.entries(original.attributes)) {
    if (source instanceof InstancedBufferAttribute) continue;
    attributes[name] = blended(source, lit, name === 'normal' || name === 'tangent');
  }

  // The new triangles lie on the old ones. With the vertices in another order they would cross the mesh instead.
  const litArea = area(attributes.position, lit.indices.length, (i) => lit.indices[i], lit.firstBackVertex);
  if (litArea > 1.01 * area(position, (index ?? position).count, (i) => index?.getX(i) ?? i)) return undefined;

  const firstSheet = 3 * lit.firstSheetTriangle;
  return [lit.indices.subarray(0, firstSheet), lit.indices.subarray(firstSheet)]
    .map((indices, part) => ({ attributes, index: new BufferAttribute(indices, 1), isSheet: part === 1 }))
    .filter((piece) => piece.index.count > 0);
}

/**
 * Some copies of a piece. They share its vertices, and have their own rows of the original's instanced attributes.
 *
 * @param {BufferGeometry} original
 * @param {{attributes: Record<string, Attribute>, index: BufferAttribute | null}} piece
 * @param {number[]} copies
 */
export function geometryOf(original, { attributes, index }, copies) {
  const geometry = new BufferGeometry().setIndex(index);
  geometry.name = original.name;
  Object.assign(geometry.attributes, attributes);
  for (const [name, source] of Object.entries(original.attributes)) {
    if (source instanceof InstancedBufferAttribute) geometry.setAttribute(name, rowsOf(source, copies));
  }
  return geometry;
}

/**
 * @param {InstancedBufferAttribute} source
 * @param {number[]} rows
 */
export function rowsOf(source, rows) {
  const size = source.itemSize;
  const values = new Float32Array(size * rows.length)
    .map((_, i) => source.getComponent(rows[Math.floor(i / size)], i % size));
  return new InstancedBufferAttribute(values, size);
}
