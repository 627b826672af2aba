// The example level by day and by night. three.js draws the sun's direct light, and all the rest is baked.

import * as THREE from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { loadLighting } from 'libprobe/three';
import { makeDaylight } from './daylight.js';
import { addSwitch, addView, element, follow, showClock, showProgress } from './panel.js';
import { makeWalker } from './walker.js';

const VIEWS = [
  { name: 'Gallery', eye: [-3.3, 1.55, 6.6], target: [-2.2, 1.45, 1.6],
    caption: 'Drag to look around, and scroll to move. Only the sun\'s direct light is not baked.' },
  { name: 'Courtyard', eye: [8.4, 2, 6.8], target: [2.2, 1.4, 0.8],
    caption: 'The pool reflects a probe, which follows the hour and the lights.' },
  { name: 'Study', eye: [-5.7, 1.6, 2], target: [-8, 1.2, -0.8],
    caption: 'The figure is lit by the probes, and the walls by lightmaps.' },
  { name: 'Sealed room', eye: [-9.4, 1.7, 5.6], target: [-7, 1.4, 4.2], withoutLightmaps: true,
    caption: 'This room is shut, so black is right. With the leak guard off, you see what plain probes let through.' },
];

/** Probes and texels to mix in a frame. */
const MIX_BUDGET = 60_000;

const loadText = async (/** @type {string} */ url) => String(await new THREE.FileLoader().loadAsync(url));

/**
 * Pixels to a CSS pixel. More cost more than they show, and on a coarser screen these smooth the edges. Multisampling
 * would be cheaper there, but in Chromium's software renderer it draws the buried ends of boxes through their wall.
 */
const PIXEL_RATIO = 1.5;

const canvas = document.querySelector('canvas') ?? undefined;
const renderer = new THREE.WebGLRenderer({ canvas });
renderer.shadowMap.enabled = true;
renderer.toneMapping = THREE.NeutralToneMapping;

const [settings, walk, level, lighting] = await Promise.all([
  loadText('settings.json').then(JSON.parse),
  loadText('level/walk.txt'),
  new GLTFLoader().loadAsync('level/level.glb'),
  loadLighting('level/web.probes', {
    onProgress: (loaded, total) =>
      showProgress(`Loading the light: ${(loaded / 1e6).toFixed(1)} MB`, total && loaded / total),
  }),
]);
await lighting.applyToLevel(level);

const walker = makeWalker(walk), daylight = makeDaylight(lighting, settings);
const scene = new THREE.Scene().add(level.scene, lighting.apply(walker.mesh), ...daylight.objects);
level.scene.traverse((object) => {
  object.castShadow = object.receiveShadow = true;
  // A shadow that is cast by the back of a wall lets light through at its foot.
  if (object instanceof THREE.Mesh) object.material.shadowSide = THREE.DoubleSide;
  if (object instanceof THREE.Light) object.visible = false;  // The lamps are baked whole.
});

const camera = new THREE.PerspectiveCamera(55, 1, 0.05, 200);
const controls = new OrbitControls(camera, renderer.domElement);
Object.assign(controls, { enableDamping: true, maxDistance: 40 });

const cord = new THREE.Mesh(new THREE.CylinderGeometry(0.006, 0.006, 0.75).translate(0, 0.4, 0),
  new THREE.MeshBasicMaterial({ color: 0x080808 }));

/**
 * The materials that glow with a group: those of its emissive meshes, and of a globe for each of its lights.
 *
 * @param {{nodes?: string[], lights?: {position: number[], color: number[], intensity: number, radius: number}[]}} group
 * @returns {THREE.MeshLambertMaterial[]}
 */
function glowOf({ nodes = [], lights = [] }) {
  const meshes = lights.map(({ position, color, intensity, radius }) => {
    const emissive = new THREE.Color().fromArray(color), emissiveIntensity = intensity / (Math.PI * radius ** 2);
    const glass = new THREE.MeshLambertMaterial({ emissive, emissiveIntensity });
    const globe = new THREE.Mesh(new THREE.SphereGeometry(radius), glass);
    globe.position.fromArray(position);
    scene.add(lighting.apply(globe.add(cord.clone())));
    return globe;
  });
  level.scene.traverse((object) => {
    if (object instanceof THREE.Mesh && nodes.includes(object.userData.name)) meshes.push(object);
  });
  return meshes.map((mesh) => mesh.material);
}

follow(element('hour'), ({ valueAsNumber: hour }) => {
  daylight.setHour(hour);
  showClock(hour);
});
for (const group of settings.light_groups) {
  const glow = glowOf(group).map((material) => ({ material, intensity: material.emissiveIntensity }));
  follow(addSwitch(group.name), ({ checked }) => {
    lighting.setWeight(group.name, Number(checked));
    for (const { material, intensity } of glow) material.emissiveIntensity = checked ? intensity : 0;
  });
}
follow(element('guard'), ({ checked }) => lighting.leakGuard = checked);
follow(element('lightmaps'), ({ checked }) => lighting.usesLightmaps = checked);
const [firstView, , , sealedRoom] = VIEWS.map(({ name, eye, target, caption, withoutLightmaps }) => addView(name, () => {
  camera.position.fromArray(eye);
  controls.target.fromArray(target);
  element('caption').textContent = caption;
  if (element('lightmaps').checked === Boolean(withoutLightmaps)) element('lightmaps').click();
}));
firstView.click();
// Lightmaps need no guard, so with them the switch would seem to do nothing.
element('guard').addEventListener('input', () => element('lightmaps').checked && sealedRoom.click());

/** Like an eye, it adapts only in part to the light at which it looks, and not at all to the darkest. */
function exposure() {
  const [r, g, b] = lighting.sample(controls.target.toArray());
  const mean = 0.282095 * (0.2126 * r + 0.7152 * g + 0.0722 * b);
  return 0.5 / Math.max(mean, 0.06) ** 0.55;
}

function resize() {
  const { clientWidth, clientHeight } = renderer.domElement;
  renderer.setPixelRatio(PIXEL_RATIO);
  renderer.setSize(clientWidth, clientHeight, false);
  camera.aspect = clientWidth / clientHeight;
  camera.updateProjectionMatrix();
}
new ResizeObserver(resize).observe(renderer.domElement);
resize();

showProgress('Compiling the shaders');
lighting.update();
renderer.toneMappingExposure = exposure();
await renderer.compileAsync(scene, camera);

let seconds = 0;

/** @param {number} elapsed Seconds since the last frame. */
export function drawFrame(elapsed) {
  walker.pose(seconds += elapsed);
  controls.update();
  lighting.update(MIX_BUDGET);
  renderer.toneMappingExposure = THREE.MathUtils.damp(renderer.toneMappingExposure, exposure(), 4, elapsed);
  renderer.render(scene, camera);
}

const timer = new THREE.Timer();
timer.connect(document);
renderer.setAnimationLoop(() => drawFrame(timer.update().getDelta()));
Object.assign(element('panel'), { hidden: false, open: innerWidth > 600 && innerHeight > 460 });
document.body.dataset.state = 'ready';

export { lighting, renderer };
