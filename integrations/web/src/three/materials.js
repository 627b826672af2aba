// Hooks the baked light into a material, beside any hook of its own.

import { CompressedTexture, Material, Texture } from 'three';
import { addBakedLight } from './shader.js';

/**
 * @typedef {Record<string, import('three').IUniform>} Uniforms
 * @typedef {{light: import('../baked-light.js').BakedLight, uniforms: Uniforms}} Binding
 * @typedef {Pick<Material, 'onBeforeCompile' | 'customProgramCacheKey'>} Hooks
 */

/** @type {WeakMap<Material, {own: Hooks, hook: Hooks['onBeforeCompile'], binding: Binding}>} */
const bound = new WeakMap();

const LIT_KINDS = ['isMeshStandardMaterial', 'isMeshLambertMaterial', 'isMeshPhongMaterial', 'isMeshToonMaterial'];

/** @param {Material} material */
export const takesLight = (material) => LIT_KINDS.some((kind) => kind in material);

/**
 * The hooks that the user gave it, before it was bound or since.
 *
 * @param {Material} material
 * @returns {Hooks}
 */
function ownHooks(material) {
  const earlier = bound.get(material), { onBeforeCompile, customProgramCacheKey } = earlier?.own ?? material;
  const isReplaced = earlier && material.onBeforeCompile !== earlier.hook;
  return { onBeforeCompile: isReplaced ? material.onBeforeCompile : onBeforeCompile, customProgramCacheKey };
}

/** @type {(a: Uniforms, b: Uniforms) => boolean} */
const areSame = (a, b) => Object.keys({ ...a, ...b }).every((name) => a[name]?.value === b[name]?.value);

/**
 * @param {Binding} binding
 * @param {import('three').WebGLRenderer} renderer
 */
function checkLimits({ light, uniforms }, { capabilities, extensions }) {
  for (const { value } of Object.values(uniforms)) {
    if (value instanceof CompressedTexture && !extensions.has('EXT_texture_compression_bptc')) {
      throw new Error(`libprobe: this GPU cannot read the BC6H of ${light.name}. Bake with "format": "rgb9e5".`);
    }
    if (value instanceof Texture && Math.max(value.width, value.height) > capabilities.maxTextureSize) {
      throw new Error(`libprobe: ${light.name} needs a texture of ${value.width} x ${value.height}, and this GPU has ` +
        `${capabilities.maxTextureSize}. Bake with a lower lightmaps.max_size, or smaller reflection probes.`);
    }
  }
}

/**
 * @param {Material} material
 * @param {Binding} binding Takes the place of an earlier one.
 */
export function bind(material, binding) {
  const earlier = bound.get(material), own = ownHooks(material), { light, uniforms } = binding;
  if (earlier?.hook === material.onBeforeCompile && areSame(earlier.binding.uniforms, uniforms)) return;
  // A renderer keeps the uniforms with the programs that it has made for the material, until it is told to drop them.
  if (earlier) material.dispose();
  const features = { hasLightmap: 'libprobePage' in uniforms, hasSlopes: Boolean(uniforms.libprobeSlopes?.value) };

  material.onBeforeCompile = (shaders, renderer) => {
    own.onBeforeCompile.call(material, shaders, renderer);
    checkLimits(binding, renderer);
    if (shaders.envMap) {
      console.warn(`libprobe: the material "${material.name}" has an environment map, which adds to the baked sky ` +
        'and shines through walls. Leave scene.environment and envMap unset.');
    }
    Object.assign(shaders.uniforms, uniforms);
    addBakedLight(shaders, light.glsl, features);
  };
  // By default the key is the text of onBeforeCompile, which is now the same for every material.
  const hasOwnKey = own.customProgramCacheKey !== Material.prototype.customProgramCacheKey;
  material.customProgramCacheKey = () =>
    `libprobe ${Object.values(features)} ${hasOwnKey ? own.customProgramCacheKey.call(material) : own.onBeforeCompile}`;
  material.needsUpdate = true;
  bound.set(material, { own, hook: material.onBeforeCompile, binding });
}

/**
 * clone() leaves the hooks out.
 *
 * @param {Material} material
 */
export const copyOf = (material) => Object.assign(material.clone(), ownHooks(material));
