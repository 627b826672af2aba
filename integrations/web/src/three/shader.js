// Puts libprobe's GLSL into the shaders of three.js's materials. The arithmetic is all in that GLSL.

import { BUFFER_WIDTH } from './textures.js';

const VERTEX_DECLARATIONS = /* glsl */ `
attribute vec2 libprobeUv;
attribute vec4 libprobeRectangle;
centroid out vec2 vLibprobeUv;  // With multisampling, the middle of a pixel may lie beyond the chart.
`;

const VERTEX = /* glsl */ `
vLibprobeUv = libprobe_lightmap_uv(libprobeUv, libprobeRectangle);
`;

const FRAGMENT_DECLARATIONS = /* glsl */ `
uniform highp usampler2D libprobeRows;
uniform float libprobeSurfaceBias;
uvec4 libprobeRow(int index) {
  return texelFetch(libprobeRows, ivec2(index & ${BUFFER_WIDTH - 1}, index >> ${Math.log2(BUFFER_WIDTH)}), 0);
}
#define LIBPROBE_ROW(index) libprobeRow(index)

#ifdef LIBPROBE_LIGHTMAP
  uniform sampler2D libprobePage;
  uniform sampler2DArray libprobeSlopes;
  uniform float libprobePageScale;
  centroid in vec2 vLibprobeUv;
  #define LIBPROBE_REFLECTION(direction, roughness) \\
    libprobe_lightmapped_reflection(blend, light, place, direction, roughness, worldNormal, lux)
#else
  #define LIBPROBE_REFLECTION(direction, roughness) libprobe_reflection(blend, light, place, direction, roughness, true)
#endif
`;

// three.js lights in view space, where skinning, morphing and instancing are behind it. A vector times the view's
// rotation is in world space again.
const FRAGMENT = /* glsl */ `
{
  mat3 view = mat3(viewMatrix);
  vec3 place = (geometryPosition - viewMatrix[3].xyz) * view, toEye = geometryViewDir * view;
  vec3 worldNormal = geometryNormal * view, smoothNormal = nonPerturbedNormal * view;

  #if defined(STANDARD) || !defined(LIBPROBE_LIGHTMAP)
    // The step toward the eye keeps the sample out of the next wall in a corner.
    vec3 sampleAt = place + libprobeSurfaceBias * (smoothNormal + 0.5 * toEye);
    LibprobeSh9 light9 = libprobe_sample9(sampleAt);
    LibprobeSh light = light9.sh;
  #endif

  #ifdef LIBPROBE_LIGHTMAP
    vec3 lux = libprobe_lightmap(libprobePage, libprobePageScale, vLibprobeUv);
    #if defined(LIBPROBE_SLOPES) && (defined(USE_NORMALMAP) || defined(USE_BUMPMAP))
      lux *= libprobe_lightmap_relief(libprobeSlopes, vLibprobeUv, smoothNormal, worldNormal);
    #endif
  #else
    vec3 lux = libprobe_irradiance9(light9, worldNormal);
  #endif

  #ifdef STANDARD
    float blur = saturate(roughnessFactor);
    LibprobeResponse response = libprobe_response(worldNormal, toEye, diffuseColor.rgb, metalnessFactor, blur);
    LibprobeBlend blend = libprobe_reflection_weights(sampleAt);
    vec3 reflection = LIBPROBE_REFLECTION(response.direction, blur);
  #endif

  #if defined(PHYSICAL)
    // Its index of refraction, sheen and coat are beyond libprobe_response(), so three.js reflects the light.
    irradiance += lux;
    radiance += reflection;
    #ifdef USE_CLEARCOAT
      vec3 mirrored = reflect(-toEye, geometryClearcoatNormal * view);
      clearcoatRadiance += LIBPROBE_REFLECTION(mirrored, material.clearcoatRoughness);
    #endif
  #elif defined(STANDARD)
    reflectedLight.indirectDiffuse += response.diffuse * lux;
    reflectedLight.indirectSpecular += response.specular * reflection;
  #else
    irradiance += lux;
  #endif
}
`;

/**
 * @param {string} shader
 * @param {string} anchor
 * @param {string} code
 */
function insertBefore(shader, anchor, code) {
  if (shader.includes(anchor)) return shader.replace(anchor, () => `${code}\n${anchor}`);
  throw new Error(`libprobe: the material's shader has no "${anchor}". Keep that line in your onBeforeCompile.`);
}

/**
 * @param {{vertexShader: string, fragmentShader: string}} shaders
 * @param {import('../baked-light.js').BakedLight['glsl']} glsl
 * @param {{hasLightmap: boolean, hasSlopes: boolean}} features
 */
export function addBakedLight(shaders, glsl, { hasLightmap, hasSlopes }) {
  const declarations = [hasLightmap ? '#define LIBPROBE_LIGHTMAP' : '', hasSlopes ? '#define LIBPROBE_SLOPES' : '',
    FRAGMENT_DECLARATIONS, glsl.probes, glsl.reflections, glsl.lightmaps];
  shaders.fragmentShader = insertBefore(insertBefore(shaders.fragmentShader, 'void main()', declarations.join('\n')),
    '#include <lights_fragment_end>', FRAGMENT);
  if (!hasLightmap) return;
  shaders.vertexShader = insertBefore(
    insertBefore(shaders.vertexShader, 'void main()', VERTEX_DECLARATIONS + glsl.lightmaps),
    '#include <fog_vertex>', VERTEX);
}
