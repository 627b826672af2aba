// A skinned figure, 1.75 m tall, that walks round a path.

import * as THREE from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';

const SPEED = 1.05, STRIDE = 1.35;  // Metres a second, and metres in two steps.

/** @param {THREE.Material} material */
function buildFigure(material) {
  /** @type {THREE.Bone[]} */
  const bones = [];
  /** @type {THREE.BufferGeometry[]} */
  const shapes = [];

  /**
   * A bone at a place in the figure's rest pose, which faces +Z, with shapes about that place.
   *
   * @type {(parent: THREE.Bone | null, place: number[], ...own: THREE.BufferGeometry[]) => THREE.Bone}
   */
  const joint = (parent, [x, y, z], ...own) => {
    const bone = new THREE.Bone();
    bone.position.set(x, y, z);
    parent?.attach(bone);
    for (const shape of own) {
      const each = (/** @type {number[]} */ four) => Array(shape.attributes.position.count).fill(four).flat();
      shapes.push(shape.translate(x, y, z)
        .setAttribute('skinIndex', new THREE.Uint16BufferAttribute(each([bones.length, 0, 0, 0]), 4))
        .setAttribute('skinWeight', new THREE.Float32BufferAttribute(each([1, 0, 0, 0]), 4)));
    }
    bones.push(bone);
    return bone;
  };
  /** @type {(x: number, y: number, z: number) => THREE.BufferGeometry} */
  const egg = (x, y, z) => new THREE.SphereGeometry(1, 20, 14).scale(x, y, z);
  /** @type {(top: number, bottom: number, length: number) => THREE.BufferGeometry[]} */
  const limb = (top, bottom, length) => [egg(top, top, top), egg(bottom, bottom, bottom).translate(0, -length, 0),
    new THREE.CylinderGeometry(top, bottom, length, 20, 1, true).translate(0, -length / 2, 0)];

  const hips = joint(null, [0, 0.95, 0], egg(0.16, 0.13, 0.115));
  const chest = joint(hips, [0, 1.06, 0],
    ...limb(0.175, 0.125, 0.24).map((shape) => shape.scale(1, 0.85, 0.68).translate(0, 0.27, 0)));
  joint(chest, [0, 1.54, 0], ...limb(0.042, 0.048, 0.08), egg(0.088, 0.115, 0.1).translate(0, 0.1, 0.012));
  const sides = [1, -1].map((side) => {
    const thigh = joint(hips, [0.085 * side, 0.92, 0], ...limb(0.082, 0.056, 0.43));
    const shin = joint(thigh, [0.085 * side, 0.49, 0], ...limb(0.056, 0.037, 0.41),
      egg(0.046, 0.038, 0.125).translate(0, -0.45, 0.055));
    const arm = joint(chest, [0.195 * side, 1.4, 0], ...limb(0.055, 0.04, 0.29));
    const forearm = joint(arm, [0.195 * side, 1.11, 0], ...limb(0.04, 0.028, 0.25),
      egg(0.024, 0.075, 0.042).translate(0, -0.31, 0));
    return { side, thigh, shin, arm, forearm };
  });

  const mesh = new THREE.SkinnedMesh(mergeGeometries(shapes), material).add(hips);
  mesh.bind(new THREE.Skeleton(bones));
  mesh.castShadow = mesh.receiveShadow = true;
  return { mesh, hips, chest, sides };
}

/** @param {string} walk Each line starts with x, y and z. */
export function makeWalker(walk) {
  const points = walk.trim().split('\n').map((line) => new THREE.Vector3().fromArray(line.split(' ').map(Number)).setY(0));
  const path = new THREE.CatmullRomCurve3(points, true), length = path.getLength();
  const { mesh, hips, chest, sides } = buildFigure(new THREE.MeshStandardMaterial({ color: 0xeeeae4, roughness: 0.4 }));
  const placeAt = (/** @type {number} */ metres) => path.getPointAt(metres / length % 1);

  /** @param {number} seconds */
  function pose(seconds) {
    const metres = SPEED * seconds, phase = 2 * Math.PI * metres / STRIDE;
    mesh.position.copy(placeAt(metres));
    mesh.lookAt(placeAt(metres + 0.6));
    hips.position.y = 0.93 + 0.02 * Math.cos(2 * phase);
    hips.rotation.y = 0.09 * Math.sin(phase);
    chest.rotation.set(0.04, -0.2 * Math.sin(phase), 0);
    for (const { side, thigh, shin, arm, forearm } of sides) {
      const back = side * Math.sin(phase), swinging = Math.max(0, -side * Math.cos(phase + 0.5));
      thigh.rotation.x = 0.4 * back - 0.12 - 0.15 * swinging;
      shin.rotation.x = 0.1 + 0.95 * swinging ** 2;
      arm.rotation.set(-0.35 * back, 0, 0.09 * side);
      forearm.rotation.x = -0.35 - 0.18 * back;
    }
  }
  return { mesh, pose };
}
