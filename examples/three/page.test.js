// Bakes and exports the example level, opens the page in headless Chromium, and compares three.js with our runtime.
// LIBPROBE_BUILD names the build folder, and CHROMIUM the browser if it is not `chromium` on PATH.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import http from 'node:http';
import os from 'node:os';
import path from 'node:path';
import { after, before, test } from 'node:test';
import { chromium } from 'playwright-core';

const root = path.resolve(import.meta.dirname, '../..');
const build = path.resolve(root, process.env.LIBPROBE_BUILD ?? 'build');
const work = fs.mkdtempSync(path.join(os.tmpdir(), 'libprobe-three-'));
const probesFile = path.join(work, 'level.probes');

const NAME = '../<img src=x onerror="document.title=1"> & é';
// Each axis has its own spacing, so that swapped axes cannot agree. The finer volume lies within the other.
const HOUSE = { name: NAME, min: [-9.5, 0.5, -7.5], max: [9.5, 4.5, 7.5], counts: [11, 5, 13] };
const ROOM = { name: 'room', min: [-9.5, 0.3, -2.6], max: [-5.5, 3.3, 2.2], counts: [6, 6, 8] };
const SPHERES = [
  { volume: HOUSE, centre: [-2.7, 1.6, 1.6] },
  { volume: HOUSE, centre: [-3.5, 1.8, -5.4] },
  { volume: ROOM, centre: [-7.5, 1.8, -0.2] },
];
const RADIUS = 0.4;

let server, browser, page;
const problems = [];

function run(program, ...args) {
  return execFileSync(path.join(build, 'bin', program), args, { encoding: 'utf8', stdio: 'pipe', maxBuffer: 1 << 26 });
}

function serve(request, response) {
  const { pathname } = new URL(request.url, 'http://localhost');
  const [prefix, folder] = [
    ['/build/example/three/', path.join(work, 'three')],
    ['/build/example/', path.join(build, 'example')],
    ['/', root],
  ].find(([start]) => pathname.startsWith(start));
  const types = { '.js': 'text/javascript', '.html': 'text/html' };
  fs.readFile(path.join(folder, pathname.slice(prefix.length)), (error, content) => {
    response.writeHead(error ? 404 : 200, { 'Content-Type': types[path.extname(pathname)] ?? 'text/plain' });
    response.end(content);
  });
}

before(async () => {
  const settings = path.join(work, 'settings.json');
  fs.writeFileSync(settings, JSON.stringify({
    volumes: [ROOM, HOUSE],
    reflection_probes: [{ position: [0, 1.7, 2], resolution: 64 }],
    sky: { color: [0.42, 0.72, 1.4] },
    samples: 256,
  }));
  run('probe-bake', path.join(build, 'example/level.glb'), '-c', settings, '-o', probesFile);
  run('probe-export', probesFile, '--to', 'three', '-o', path.join(work, 'three'));

  server = http.createServer(serve);
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const executablePath = process.env.CHROMIUM ??
    process.env.PATH.split(path.delimiter).map((folder) => path.join(folder, 'chromium')).find(fs.existsSync);
  assert.ok(executablePath, 'Install Chromium, or give its path in CHROMIUM.');
  browser = await chromium.launch({ executablePath, args: ['--disable-quic', '--enable-unsafe-swiftshader'] });
  page = await browser.newPage({ viewport: { width: 320, height: 180 } });
  page.on('pageerror', (error) => problems.push(error.message));
  page.on('console', (message) => message.type() === 'error' && problems.push(message.text()));
  await page.goto(`http://127.0.0.1:${server.address().port}/examples/three/index.html`);
  await page.evaluate(async () => (await (await import('./main.js')).ready).renderer.setAnimationLoop(null));
});

after(async () => {
  await browser?.close();
  server?.close();
  fs.rmSync(work, { recursive: true });
});

/** Runs in the page: the radiance of white spheres under the grids alone, from the front and from behind. */
async function renderSpheres({ backend, spheres, radius }) {
  const size = 16;
  const THREE = await import(backend === 'WebGLRenderer' ? 'three' : 'three/webgpu');
  const scene = new THREE.Scene();
  let renderer;
  if (backend === 'WebGLRenderer') {
    const example = await (await import('./main.js')).ready;
    renderer = example.renderer;
    scene.add(...example.scene.children.filter((child) => child.isLightProbeGrid));
  } else {
    const { LightProbeGrid } = await import('three/addons/lighting/LightProbeGrid.js');
    const { loadProbes } = await import('libprobe-three');
    renderer = await new THREE.WebGPURenderer({ forceWebGL: true }).init();
    scene.add(...(await loadProbes('../../build/example/three/three.json', LightProbeGrid)).grids);
  }
  const ball = new THREE.Mesh(new THREE.SphereGeometry(radius, 128, 64), new THREE.MeshLambertMaterial());
  const camera = new THREE.OrthographicCamera(-radius, radius, radius, -radius, 0, 2);
  const target = new (THREE.WebGLRenderTarget ?? THREE.RenderTarget)(size, size, { type: THREE.FloatType });
  scene.add(ball);
  renderer.setRenderTarget(target);

  const samples = [];
  for (const [sphere, { centre }] of spheres.entries()) {
    for (const side of [1, -1]) {
      ball.position.fromArray(centre);
      camera.position.fromArray(centre).z += side;
      camera.lookAt(ball.position);
      renderer.render(scene, camera);
      const buffer = backend === 'WebGLRenderer' ? [new Float32Array(4 * size * size)] : [];
      const pixels = await renderer.readRenderTargetPixelsAsync(target, 0, 0, size, size, ...buffer);
      for (let i = 0; i < size * size; ++i) {
        const [x, y] = [i % size, Math.floor(i / size)].map((k) => (2 * k + 1) / size - 1);
        if (x * x + y * y > 0.9) continue;
        const normal = [side * x, y, side * Math.sqrt(1 - x * x - y * y)];
        samples.push({ sphere, normal, radiance: [...pixels.slice(4 * i, 4 * i + 3)] });
      }
    }
  }
  renderer.setRenderTarget(null);
  return samples;
}

/** What our runtime gives where three.js looks, which is half a cell along the normal. */
function expectedRadiances(samples) {
  const lines = samples.map(({ sphere, normal }) => {
    const { volume: { min, max, counts }, centre } = SPHERES[sphere];
    const reach = (axis) => RADIUS + (max[axis] - min[axis]) / (counts[axis] - 1) / 2;
    return [...normal.map((n, axis) => centre[axis] + n * reach(axis)), ...normal].join(' ');
  });
  const points = path.join(work, 'points.txt');
  fs.writeFileSync(points, lines.join('\n'));
  const answers = JSON.parse(run('probe-query', probesFile, '--points', points, '--no-leak-guard', '--json'));
  return answers.map(({ irradiance }) => irradiance.map((lux) => lux / Math.PI));
}

test('the page shows the name of a volume as text', async () => {
  assert.equal(await page.textContent('#status'), `room: 6 × 6 × 8 probes, ${NAME}: 11 × 5 × 13 probes`);
  assert.equal(await page.locator('img').count(), 0);
});

test('the probes light what the lamps leave black', async () => {
  const [without, withProbes] = await page.evaluate(async () => {
    const { renderer, scene, camera } = await (await import('./main.js')).ready;
    const gl = renderer.getContext();
    return [false, true].map((visible) => {
      for (const child of scene.children) if (child.isLightProbeGrid) child.visible = visible;
      renderer.render(scene, camera);
      const pixels = new Uint32Array(gl.drawingBufferWidth * gl.drawingBufferHeight);
      gl.readPixels(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight, gl.RGBA, gl.UNSIGNED_BYTE,
        new Uint8Array(pixels.buffer));
      return pixels.filter((pixel) => (pixel & 0xf8f8f8) === 0).length / pixels.length;
    });
  });
  assert.ok(without > 0.3 && withProbes < 0.05, `black pixels: ${without} without probes, ${withProbes} with them`);
});

for (const backend of ['WebGLRenderer', 'WebGPURenderer']) {
  test(`${backend} lights a sphere as our runtime does`, async (context) => {
    const samples = await page.evaluate(renderSpheres, { backend, spheres: SPHERES, radius: RADIUS });
    const expected = expectedRadiances(samples);
    assert.ok(samples.length > 1000 && expected.every((rgb) => Math.hypot(...rgb) > 0.01));
    const worst = Math.max(...samples.map(({ radiance }, i) =>
      Math.hypot(...radiance.map((value, k) => value - expected[i][k])) / Math.hypot(...expected[i])));
    context.diagnostic(`worst of ${samples.length} pixels: ${(100 * worst).toFixed(2)}%`);
    // Half floats keep 11 bits, and a GPU's texture filter may keep only 8.
    assert.ok(worst < 0.01);
  });
}

test('the loader names a file that is missing', async () => {
  assert.deepEqual(problems, []);
  const message = await page.evaluate(async () =>
    (await import('libprobe-three')).loadProbes('absent.json', Object).catch((error) => error.message));
  assert.match(message, /absent\.json: HTTP 404/);
});
