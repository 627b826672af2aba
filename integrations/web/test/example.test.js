// Opens the example page on a rough bake, and works its controls.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { before, test } from 'node:test';
import { exampleFolders } from '../example/serve.js';
import { build, openBrowser, web, workFolder } from './support/programs.js';

const { folder, run, write } = workFolder();
let page, url, problems;

/** Waits until the page is ready or has failed. Frames are drawn only when a test asks for one. */
async function open() {
  await page.goto(url);
  await page.waitForFunction(() => document.body.dataset.state, null, { polling: 100 });
  return page.evaluate(() => document.body.dataset.state);
}

/** The mean of the next frame's bytes, once a control has been clicked or set. */
const brightnessAfter = (label, value) => page.evaluate(async ([text, to]) => {
  const { drawFrame, lighting, renderer } = await import('./main.js');
  const found = [...document.querySelectorAll('label, button')].find((one) => one.textContent.startsWith(text));
  if (to === undefined) found.click();
  else Object.assign(found.control, { value: to }).dispatchEvent(new Event('input'));
  lighting.update();
  drawFrame(0);
  const gl = renderer.getContext(), bytes = new Uint8Array(4 * gl.drawingBufferWidth * gl.drawingBufferHeight);
  gl.readPixels(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
  return bytes.reduce((sum, byte, i) => i % 4 === 3 ? sum : sum + byte, 0) / (0.75 * bytes.length);
}, [label, value]);

before(async () => {
  for (const file of ['level.glb', 'walk.txt']) write(file, fs.readFileSync(path.join(build, 'example', file)));
  const settings = JSON.parse(fs.readFileSync(path.join(web, 'example/settings.json')));
  write('settings.json', JSON.stringify({
    ...settings, error: undefined, samples: 16, time_of_day: { ...settings.time_of_day, steps: 3 },
    reflection_probes: [], auto_reflections: undefined, lightmaps: { texel_size: 0.6 },
  }));
  ({ page, url, problems } = await openBrowser(exampleFolders(folder), { width: 128, height: 72 }));
  await page.addInitScript(() => {
    window.requestAnimationFrame = () => 0;
  });
});

test('it says which file is missing, or damaged', async () => {
  assert.equal(await open(), 'failed');
  assert.match(await page.textContent('#status'), /web\.probes: HTTP 404/);
  assert.ok(await page.isVisible('#advice'));
  write('web.probes', '<!doctype html><title>Some other page, as some servers give for a missing file</title>');
  assert.equal(await open(), 'failed');
  assert.match(await page.textContent('#status'), /web\.probes: the server answered with a web page/);
});

test('the hour, the lights and the guard change the picture', async (context) => {
  run('probe-bake', 'level.glb', '-c', 'settings.json', '-o', 'web.probes');
  problems.length = 0;
  assert.equal(await open(), 'ready');
  assert.ok(!await page.isVisible('#cover'));
  const seen = {
    noon: await brightnessAfter('Time of day', 12),
    night: await brightnessAfter('Time of day', 23),
    noLanterns: await brightnessAfter('lanterns'),
    afternoon: await brightnessAfter('Time of day', 14),
    sealed: await brightnessAfter('Sealed room'),
    leaking: await brightnessAfter('Leak guard'),
  };
  context.diagnostic(JSON.stringify(seen));
  assert.ok(seen.noon > 2 * seen.night && seen.night > 2 * seen.noLanterns);
  assert.ok(seen.sealed < 2 && seen.leaking > 10);
  assert.deepEqual(problems, []);
});

test('the switch of the guard leads to the room in which it shows', async () => {
  await brightnessAfter('Leak guard');
  await brightnessAfter('Gallery');
  assert.ok(await brightnessAfter('Leak guard') > 10);
  assert.equal(await page.textContent('[aria-pressed=true]'), 'Sealed room');
  assert.ok(await brightnessAfter('Leak guard') < 2);
});

test('on a phone the open panel is beside the picture', async (context) => {
  const before = page.viewportSize();
  context.after(() => page.setViewportSize(before));
  await page.setViewportSize({ width: 360, height: 640 });
  const [picture, panel] = await page.evaluate(() => {
    document.getElementById('panel').open = true;
    return ['canvas', '#panel'].map((name) => document.querySelector(name).getBoundingClientRect().toJSON());
  });
  assert.ok(picture.height >= 300 && picture.bottom <= panel.top && panel.bottom <= 640, JSON.stringify(panel));
});

test('its renderer draws no line where two boxes butt', async () => {
  const shareOfJoint = await page.evaluate(async () => {
    const THREE = await import('three'), { renderer } = await import('./main.js');
    const scene = new THREE.Scene(), camera = new THREE.PerspectiveCamera(5, 16 / 9, 0.05, 200);
    for (const x of [-0.5, 0.5]) {
      scene.add(new THREE.Mesh(new THREE.BoxGeometry().translate(x, 0, -0.5), new THREE.MeshNormalMaterial()));
    }
    const gl = renderer.getContext(), bytes = new Uint8Array(4 * gl.drawingBufferWidth * gl.drawingBufferHeight);
    const views = 20;
    let marked = 0;
    for (let view = 0; view < views; ++view) {
      camera.position.set(0.21 * view - 2, 0.7, 3);
      camera.lookAt(0, 0, 0);
      renderer.render(scene, camera.rotateZ(0.1));
      gl.readPixels(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
      marked += bytes.filter((red, i) => i % 4 === 0 && Math.abs(red - bytes[0]) > 4).length;
    }
    return marked / (views * gl.drawingBufferHeight);
  });
  // Vertices are snapped to a 16th of a pixel, which lets a buried face through at that share of the joint at most.
  assert.ok(shareOfJoint < 1 / 16, `${shareOfJoint} of the joint shows`);
});
