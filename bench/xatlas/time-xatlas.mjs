// Times xatlas on the meshes that `bench-baker atlas` wrote, with a padding of 1, and prints JSON.
//   node time-xatlas.mjs FOLDER MESHES TEXEL_SIZE      FOLDER is where npm has installed xatlasjs.

import fs from 'node:fs';
import { pathToFileURL } from 'node:url';

const [folder, meshesFile, texelSize] = process.argv.slice(2);
/** @param {string} name */
const load = (name) => import(pathToFileURL(`${folder}/node_modules/xatlasjs/dist/node/${name}`).href);
const Xatlas = (await load('api.mjs')).Api((await load('xatlas.js')).default);
/** @type {any} */
let xatlas;
await new Promise((resolve) => (xatlas = new Xatlas(resolve)));

const { buffer } = new Uint8Array(fs.readFileSync(meshesFile));
xatlas.createAtlas();
for (let at = 0; at < buffer.byteLength; ) {
  const [vertices, indices] = new Uint32Array(buffer, at, 2);
  const positions = new Float32Array(buffer, at + 8, 3 * vertices);
  xatlas.addMesh(Uint16Array.from(new Uint32Array(buffer, at + 8 + 12 * vertices, indices)), positions);
  at += 8 + 12 * vertices + 4 * indices;
}
const start = process.cpuUsage();
xatlas.generateAtlas({}, { padding: 1, texelsPerUnit: 1 / Number(texelSize) }, false);
const { user, system } = process.cpuUsage(start);

const atlas = xatlas.getAtlas();
let covered = 0;
for (const { index, vertex: { coords1: uv } } of atlas.meshes) {
  for (let i = 0; i < index.length; i += 3) {
    const [a, b, c] = [2 * index[i], 2 * index[i + 1], 2 * index[i + 2]];
    covered += Math.abs((uv[b] - uv[a]) * (uv[c + 1] - uv[a + 1]) - (uv[b + 1] - uv[a + 1]) * (uv[c] - uv[a])) / 2;
  }
}
const texels = atlas.width * atlas.height * atlas.atlasCount;
console.log(JSON.stringify({ seconds: (user + system) / 1e6, coverage: covered / atlas.atlasCount, texels }));
