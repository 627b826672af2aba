// The example level in three.js: its own lamps draw the direct light, and libprobe's grid all the rest.

import * as THREE from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import { LightProbeGridWebGL } from 'three/addons/lighting/LightProbeGridWebGL.js';
import { EXRLoader } from 'three/addons/loaders/EXRLoader.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { loadProbes } from 'libprobe-three';

const FOLDER = '../../build/example/';
const status = /** @type {HTMLElement} */ (document.getElementById('status'));
const probesSwitch = /** @type {HTMLInputElement} */ (document.getElementById('probes'));

/**
 * The bake takes every surface as diffuse, so the page draws them so.
 *
 * @param {THREE.Object3D} object
 */
function prepare(object) {
  if (object instanceof THREE.Mesh) {
    object.castShadow = object.receiveShadow = true;
    object.material.metalness = 0;
    object.material.roughness = 1;
  } else if (object instanceof THREE.DirectionalLight) {
    object.castShadow = true;
    object.shadow.mapSize.set(2048, 2048);
    object.shadow.normalBias = 0.03;
    Object.assign(object.shadow.camera, { left: -14, right: 14, top: 14, bottom: -14, near: -40, far: 40 });
  } else if (object instanceof THREE.PointLight || object instanceof THREE.SpotLight) {
    object.castShadow = true;
    object.shadow.normalBias = 0.03;
  }
}

/**
 * A chrome ball at the place where a reflection probe was captured.
 *
 * @param {import('libprobe-three').ReflectionProbe} probe
 */
async function mirrorBall(probe) {
  const envMap = await new EXRLoader().loadAsync(probe.panorama);
  envMap.mapping = THREE.EquirectangularReflectionMapping;
  const material = new THREE.MeshStandardMaterial({ envMap, metalness: 1, roughness: 0.05 });
  const ball = new THREE.Mesh(new THREE.SphereGeometry(0.3, 48, 24), material);
  ball.position.fromArray(probe.position);
  return ball;
}

/** The path of the white ball. Each line of the file starts with x, y and z. */
async function loadWalk() {
  const text = await new THREE.FileLoader().loadAsync(`${FOLDER}walk.txt`);
  const lines = String(text).trim().split('\n');
  return new THREE.CatmullRomCurve3(lines.map((line) => new THREE.Vector3().fromArray(line.split(' ').map(Number))));
}

async function main() {
  const [level, { grids, reflectionProbes }, walk] = await Promise.all([
    new GLTFLoader().loadAsync(`${FOLDER}level.glb`),
    loadProbes(`${FOLDER}three/three.json`, LightProbeGridWebGL),
    loadWalk(),
  ]);
  const ball = new THREE.Mesh(new THREE.SphereGeometry(0.4, 48, 24), new THREE.MeshStandardMaterial());
  const scene = new THREE.Scene().add(level.scene, ball, ...grids);
  scene.traverse(prepare);
  for (const mirror of await Promise.all(reflectionProbes.map(mirrorBall))) scene.add(mirror);
  scene.background = new THREE.Color().setRGB(0.42, 0.72, 1.4);

  const renderer = new THREE.WebGLRenderer({ antialias: true });
  renderer.shadowMap.enabled = true;
  renderer.toneMapping = THREE.NeutralToneMapping;
  renderer.toneMappingExposure = 0.4;
  document.body.append(renderer.domElement);

  const camera = new THREE.PerspectiveCamera(55, 1, 0.1, 200);
  level.cameras[0].getWorldPosition(camera.position);
  const controls = new OrbitControls(camera, renderer.domElement);
  controls.target.copy(camera.position).addScaledVector(level.cameras[0].getWorldDirection(new THREE.Vector3()), 5);
  controls.update();

  const resize = () => {
    renderer.setPixelRatio(devicePixelRatio);
    renderer.setSize(innerWidth, innerHeight);
    camera.aspect = innerWidth / innerHeight;
    camera.updateProjectionMatrix();
  };
  resize();
  addEventListener('resize', resize);

  const start = performance.now();
  renderer.setAnimationLoop(() => {
    const seconds = (performance.now() - start) / 1000;
    walk.getPointAt((1 - Math.cos(seconds / 10)) / 2, ball.position);
    for (const grid of grids) grid.visible = probesSwitch.checked;
    renderer.render(scene, camera);
  });
  status.textContent = grids.map((grid) => `${grid.name}: ${grid.resolution.toArray().join(' × ')} probes`).join(', ');
  return { renderer, scene, camera };
}

export const ready = main();
ready.catch((error) => {
  status.textContent = error.message;
});
