// The lightmaps of a file. libprobe/lightmaps.hpp explains the fields.

/**
 * @typedef {object} LightmapPage
 * @property {'rgb9e5' | 'bc6h'} format
 * @property {number} scale A texel times this is the irradiance in lux.
 * @property {{width: number, height: number, data: Uint32Array}[]} levels The largest first.
 * @property {Int8Array | undefined} slopes Of a directional bake: three layers of RGBA, for the largest level.
 */

/**
 * @typedef {object} LightmapMesh What to draw in place of an original mesh, or of its part on one page.
 * @property {Uint32Array} sources For each vertex, three of the original mesh, whose attributes it blends.
 * @property {Float32Array} weights Of those three.
 * @property {Float32Array} uvs
 * @property {Uint32Array} indices
 * @property {number} firstSheetTriangle From here on, cull the back faces, whatever the material says.
 * @property {number} firstBackVertex From here on, negate the normals and the tangents.
 */

/**
 * @typedef {object} LightmapInstance One draw.
 * @property {string} name Of its node.
 * @property {number} node In the glTF file, as are `primitive` and `copy`, which counts the node's GPU instances.
 * @property {number} primitive
 * @property {number} copy
 * @property {number} mesh
 * @property {number} page
 * @property {number[]} rectangle Its scale, and then its offset, on the page.
 */

const VERTEX_WORDS = 8;

export class Lightmaps {
  #wasm;
  #handle;

  /**
   * @param {import('./wasm.js').Wasm} wasm
   * @param {number} handle
   */
  constructor(wasm, handle) {
    this.#wasm = wasm;
    this.#handle = handle;
    /**
     * For each page, a number that grows whenever a mix changes it.
     *
     * @readonly
     * @type {number[]}
     */
    this.pageVersions = Array(wasm.call('libprobe_lightmap_page_count', handle)).fill(0);
  }

  /**
   * A copy of a page, in the mix of the last update.
   *
   * @param {number} index
   * @returns {LightmapPage}
   */
  page(index) {
    const wasm = this.#wasm;
    const read = (/** @type {number} */ level) => {
      const { words, floats } = wasm.result('libprobe_lightmap_page', 9, this.#handle, index, level);
      const [, width, height, levels, format, , texels, count, slopes] = words;
      return { width, height, levels, format, scale: floats[5], texels, count, slopes };
    };
    const top = read(0);
    return {
      format: top.format === 0 ? 'rgb9e5' : 'bc6h',
      scale: top.scale,
      levels: Array.from({ length: top.levels }, (_, level) => {
        const { width, height, texels, count } = read(level);
        return { width, height, data: wasm.words(texels, count).slice() };
      }),
      slopes: top.slopes ? new Int8Array(wasm.words(top.slopes, 3 * top.width * top.height).slice().buffer) : undefined,
    };
  }

  /**
   * @param {number} index
   * @returns {LightmapMesh}
   */
  mesh(index) {
    const wasm = this.#wasm;
    const [, count, triangles, firstSheetTriangle, firstBackVertex, vertices, indices] =
      wasm.result('libprobe_lightmap_mesh', 7, this.#handle, index).words;
    const words = wasm.words(vertices, VERTEX_WORDS * count);
    /** @type {(first: number, size: number) => Uint32Array} */
    const field = (first, size) =>
      new Uint32Array(size * count).map((_, i) => words[VERTEX_WORDS * Math.floor(i / size) + first + i % size]);
    return {
      sources: field(0, 3),
      weights: new Float32Array(field(3, 3).buffer),
      uvs: new Float32Array(field(6, 2).buffer),
      indices: wasm.words(indices, 3 * triangles).slice(),
      firstSheetTriangle,
      firstBackVertex,
    };
  }

  /** @returns {LightmapInstance[]} */
  instances() {
    const wasm = this.#wasm;
    return Array.from({ length: wasm.call('libprobe_lightmap_instance_count', this.#handle) }, (_, index) => {
      const { words, floats } = wasm.result('libprobe_lightmap_instance', 12, this.#handle, index);
      const [, , node, primitive, copy, mesh, page] = words;
      return { name: wasm.text(words[11]), node, primitive, copy, mesh, page, rectangle: [...floats.slice(7, 11)] };
    });
  }
}
