// What the bake leaves to the engine: the sun's direct light, and the picture of the sky.

import * as THREE from 'three';

const SKY = {
  vertexShader: /* glsl */ `
    varying vec3 direction;
    void main() {
      direction = position;
      gl_Position = (projectionMatrix * vec4(mat3(viewMatrix) * position, 1.0)).xyww;
    }`,
  fragmentShader: /* glsl */ `
    uniform vec3 zenith, sunColor, toSun;
    varying vec3 direction;
    void main() {
      vec3 d = normalize(direction);
      float haze = pow(1.0 - abs(d.y), 6.0), nearness = max(dot(d, toSun), 0.0);
      vec3 sky = mix(zenith, vec3(0.8, 0.9, 1.0) * zenith.b, 0.6 * haze) * mix(0.25, 1.0, smoothstep(-0.2, 0.0, d.y));
      float glow = 0.03 * haze + 0.08 * pow(nearness, 24.0) + 20.0 * smoothstep(0.9997, 0.9999, nearness);
      gl_FragColor = vec4(sky + sunColor * glow * step(0.0, d.y), 1.0);
      #include <tonemapping_fragment>
      #include <colorspace_fragment>
    }`,
};

/**
 * @param {import('libprobe/three').Lighting} lighting
 * @param {{sky: {color: number[]}, time_of_day: {sky: {color: number[]}}}} settings Those of the bake.
 */
export function makeDaylight(lighting, settings) {
  const sun = new THREE.DirectionalLight();
  sun.castShadow = true;
  sun.shadow.mapSize.set(4096, 4096);
  sun.shadow.normalBias = 0.04;
  sun.shadow.bias = -0.0002;
  Object.assign(sun.shadow.camera, { left: -14, right: 14, top: 14, bottom: -14, near: -20, far: 20 });

  const zenith = new THREE.Color();
  const uniforms = { zenith: { value: zenith }, sunColor: { value: sun.color }, toSun: { value: sun.position } };
  const sky = new THREE.Mesh(new THREE.BoxGeometry(), new THREE.ShaderMaterial({ ...SKY, uniforms, side: THREE.BackSide }));
  sky.frustumCulled = false;

  /** @param {number} hour */
  function setHour(hour) {
    const { direction, color } = lighting.setHour(hour);
    sun.position.fromArray(direction);
    sun.color.fromArray(color);
    zenith.fromArray(lighting.weight('day_sky').map(
      (weight, k) => weight * settings.time_of_day.sky.color[k] + settings.sky.color[k]));
  }
  return { objects: [sun, sky], sun, setHour };
}
