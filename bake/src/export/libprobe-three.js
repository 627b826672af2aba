// Loads the output of `probe-export --to three` into the light probe grids of three.js 0.188.

import { Data3DTexture, HalfFloatType, LinearFilter } from 'three';

/**
 * @typedef {[number, number, number]} Triple
 * @typedef {{name: string, counts: Triple, center: Triple, size: Triple, intensity: number, atlas: string}} Volume
 * @typedef {{position: Triple, box?: {min: Triple, max: Triple}, panorama: string}} ReflectionProbe
 * @typedef {import('three').Light & {texture: unknown, priority: number, updateBoundingBox(): unknown}} Grid
 */

/** @param {URL} url */
async function request(url) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`libprobe: cannot load ${url}: HTTP ${response.status}`);
  return response;
}

/**
 * @param {Volume} volume
 * @param {URL} url
 */
async function loadAtlas(volume, url) {
  const [nx, ny, nz] = volume.counts;
  const halvesPerBlock = 4 * nx * ny * (nz + 2);
  const stored = await (await request(url)).arrayBuffer();
  if (![3, 7].includes(stored.byteLength / 2 / halvesPerBlock)) {
    throw new Error(`libprobe: ${url} does not have the size that three.json gives it. Export both again.`);
  }
  // The file holds the three blocks of bands 0 and 1. The four of band 2 stay zero in a bake without it.
  const halves = new Uint16Array(7 * halvesPerBlock);
  halves.set(new Uint16Array(stored));
  const texture = new Data3DTexture(halves, nx, ny, 7 * (nz + 2));
  texture.type = HalfFloatType;
  texture.minFilter = texture.magFilter = LinearFilter;
  texture.needsUpdate = true;
  return texture;
}

/**
 * Gives a grid for each volume, to add to the scene, and the reflection probes with the URLs of their EXR panoramas.
 *
 * @template {Grid} G
 * @param {string | URL} manifestUrl Of three.json.
 * @param {new (...sizeAndCounts: number[]) => G} GridClass
 *   LightProbeGridWebGL for a WebGLRenderer, or LightProbeGrid for a WebGPURenderer.
 * @returns {Promise<{grids: G[], reflectionProbes: ReflectionProbe[]}>}
 */
export async function loadProbes(manifestUrl, GridClass) {
  const base = new URL(manifestUrl, globalThis.location?.href);
  /** @type {{version: number, volumes: Volume[], reflection_probes: ReflectionProbe[]}} */
  const manifest = await (await request(base)).json();
  if (manifest.version !== 1 || !manifest.volumes?.every((volume) => volume.atlas)) {
    throw new Error(`libprobe: ${base} is not a three.json of version 1. Use the loader that was exported with it.`);
  }

  const grids = await Promise.all(manifest.volumes.map(async (volume) => {
    const texture = await loadAtlas(volume, new URL(volume.atlas, base));
    const grid = new GridClass(...volume.size, ...volume.counts);
    grid.name = volume.name;
    grid.intensity = volume.intensity;
    // Where grids overlap, the one with the smaller cells wins.
    grid.priority = -volume.size.reduce((cell, size, axis) => cell * size / volume.counts[axis], 1);
    grid.position.fromArray(volume.center);
    grid.updateBoundingBox();
    grid.texture = texture;
    const disposeGrid = grid.dispose.bind(grid);
    grid.dispose = () => {
      texture.dispose();
      disposeGrid();
    };
    return grid;
  }));
  const reflectionProbes = manifest.reflection_probes.map(
    (probe) => ({ ...probe, panorama: new URL(probe.panorama, base).href }));
  return { grids, reflectionProbes };
}
