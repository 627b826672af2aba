// Installs what `npm pack` makes into an empty project, and holds it to the native runtime, in Node and in Chromium.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { before, test } from 'node:test';
import { build, emptyPage, openBrowser, relativeError, root, web, workFolder } from './support/programs.js';
import { SETTINGS, twoRooms } from './support/two-rooms.js';

const { folder, exec, run, read, write } = workFolder();
const GROUP = 'lamp é', TINT = [0.2, 1, 3], HALL = [-1.3, 1.1, 0.2], STORE = [0.62, 1.1, 0];
const GOLD = { color: [0.9, 0.6, 0.2], metalness: 1, roughness: 0.15 };
const PLASTIC = { color: [0.3, 0.5, 0.8], metalness: 0, roughness: 0.5 };
const WHITE = { color: [1, 1, 1] };
const guide = [...fs.readFileSync(path.join(root, 'docs/guides/web.md'), 'utf8').matchAll(/```js\n(.*?)```/gs)]
  .map(([, code]) => code);
const GUIDE_CONTEXT = `
  import * as THREE from 'three';
  import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
  const scene = new THREE.Scene(), character = new THREE.Mesh(new THREE.BoxGeometry(), new THREE.MeshStandardMaterial());
`;

const slow = { skip: !process.env.LIBPROBE_SLOW_TESTS && 'integrations/web/check all runs it' };

let browser, loadBakedLight;

const inPage = (name, ...args) =>
  browser.page.evaluate(async ([f, values]) => (await import('/support/in-page.js'))[f](...values), [name, args]);

/** The shaded colour and the irradiance of each surface, by the C library. */
function native(surfaces, { color, metalness = 0, roughness = 1 }, { weight, leakGuard = true } = {}) {
  const input = new Float32Array(surfaces.flatMap(
    ({ position, normal, toEye }) => [...position, ...normal, ...color, metalness, roughness, ...toEye]));
  const bytes = exec('./native-shade', ['level.probes', leakGuard ? 0 : 2, ...weight ? [GROUP, ...weight] : []], { input });
  const floats = [...new Float32Array(Uint8Array.from(bytes).buffer)];
  return surfaces.map((_, i) => ({ shaded: floats.slice(6 * i, 6 * i + 3), lux: floats.slice(6 * i + 3, 6 * i + 6) }));
}

/** Irradiance is clamped at 0, so the darkest colours count against a hundredth of the mean. */
function errorsOf(got, wanted) {
  const mean = wanted.reduce((sum, color) => sum + Math.hypot(...color), 0) / wanted.length;
  assert.ok(got.length === wanted.length && got.length > 300 && mean > 1e-3, `${got.length} pixels of ${mean}`);
  return got.map((color, i) => relativeError(color, wanted[i], mean / 100)).sort((a, b) => a - b);
}

function assertClose(context, got, wanted, tolerance = 0.01, share = 1) {
  const errors = errorsOf(got, wanted), error = errors[Math.floor(share * (errors.length - 1))];
  context.diagnostic(`${100 * share}% of ${errors.length} are within ${(100 * error).toFixed(3)}%`);
  assert.ok(error < tolerance && !errors.some(Number.isNaN), `${error} off`);
}

const brightest = (colors) => Math.max(...colors.flatMap((color) => color.slice(0, 3)));

before(async () => {
  const [{ filename }] = JSON.parse(exec('npm', ['pack', '--json', '--pack-destination', folder], { cwd: web }));
  write('package.json', '{"type": "module"}');
  exec('npm', ['install', '--offline', '--no-audit', '--no-fund', `./${filename}`]);
  for (const name of ['three', '@types']) {
    fs.symlinkSync(path.join(web, 'node_modules', name), path.join(folder, 'node_modules', name));
  }
  write('node.js', 'export * from "libprobe";');
  ({ loadBakedLight } = await import(path.join(folder, 'node.js')));

  const includes = ['runtime', 'libprobe'].map((library) => `-I${path.join(root, library, 'include')}`);
  exec('cc', [path.join(web, 'test/support/native_shade.c'), '-std=c99', '-Wall', '-Werror', ...includes,
    `-L${build}/lib`, `-Wl,-rpath,${build}/lib`, '-lprobe', '-o', 'native-shade']);
  write('level.gltf', JSON.stringify(twoRooms()));
  write('level.glb', read('level.gltf'));  // The guide's name for it. GLTFLoader goes by the content.
  write('level.json', JSON.stringify(SETTINGS));
  run('probe-bake', 'level.gltf', '-c', 'level.json');
  run('probe-export', 'level.probes', '--to', 'gltf', '--scene', 'level.gltf', '-o', 'lit');

  write('guide.js', `${GUIDE_CONTEXT}${guide[0]}export { character, level, lighting, scene };`);
  write('index.html', emptyPage({
    'three': '/node_modules/three/build/three.module.js',
    'three/addons/': '/node_modules/three/examples/jsm/',
    'libprobe/three': '/node_modules/libprobe/src/three/index.js',
  }));
  browser = await openBrowser({ '/support/': path.join(web, 'test/support'), '/': folder });
  await browser.page.goto(browser.url);
});

test('the package has the version of the library', () => {
  assert.equal(JSON.parse(read('node_modules/libprobe/package.json')).version, run('probe-query', '--version').trim());
});

test('its types accept the guide, and refuse a wrong call', slow, () => {
  write('game.ts', `${GUIDE_CONTEXT} const sunlight = new THREE.DirectionalLight();\n${guide.join('')}
    // @ts-expect-error
    lighting.setWeight('lamp', 'off');`);
  exec(path.join(web, 'node_modules/.bin/tsc'), ['game.ts', '--strict', '--noEmit', '--skipLibCheck', '--types', 'three',
    '--module', 'nodenext', '--target', 'es2022'], { stdio: 'inherit' });
});

test('in Node, queries match the native runtime', async (context) => {
  const light = await loadBakedLight(path.join(folder, 'level.probes'));
  assert.deepEqual(light.groups, [GROUP]);
  assert.match(run('probe-query', 'level.probes'), /[1-9]\d* bricks/);
  const surfaces = Array.from({ length: 500 }, (_, i) => ({
    position: [-1.4 + 1.8 * Math.sin(1.1 * i), 1.1 + Math.sin(2.3 * i), 1.4 * Math.sin(3.7 * i)].map(Math.fround),
    normal: [0.6 * Math.cos(i), 0.6 * Math.sin(i), 0.8],
    toEye: [0, 0, 1],
  }));
  for (const state of [{}, { weight: TINT }, { weight: TINT, leakGuard: false }]) {
    if (state.weight) light.setWeight(GROUP, state.weight);
    light.leakGuard = state.leakGuard ?? true;
    assert.ok(light.update());
    const wanted = native(surfaces, PLASTIC, state), finish = { baseColor: PLASTIC.color, metallic: 0, roughness: 0.5 };
    assertClose(context, surfaces.map((s) => light.irradiance(s.position, s.normal)), wanted.map((w) => w.lux), 1e-3);
    assertClose(context, surfaces.map((s) => light.shade({ ...s, ...finish }, s.toEye)), wanted.map((w) => w.shaded), 1e-3);
  }
  assert.deepEqual(light.weight(GROUP), TINT.map(Math.fround));
  light.leakGuard = true;
  light.update();
  assert.ok(light.occlusion(HALL)[0] > 0.9 && light.occlusion(STORE)[0] < 0.01);

  write('ray.txt', `${HALL.join(' ')} 0 0.6 0.8 0.3`);
  const [{ radiance }] = JSON.parse(run('probe-query', 'level.probes', '--points', 'ray.txt', '--reflect', '--json',
    '--groups', `${GROUP}=${TINT.join(':')}`));
  assert.ok(relativeError(light.reflection(HALL, { x: 0, y: 3, z: 4 }, 0.3), radiance) < 1e-3);
});

test('band 2 is that of probe-query', async () => {
  const file = path.join(root, 'tests/core/data/version2.probes'), light = await loadBakedLight(file);
  const { sh, band2, irradiance } = JSON.parse(run('probe-query', file, '--at', '0.2,1,0', '--normal', '1,0,0', '--json'));
  const both = light.sample9([0, 0, 0, 0.2, 1, 0]);
  assert.equal(both.length, 54);
  assert.ok([...sh, ...band2].flat().every((value, i) => Math.abs(both[27 + i] - value) < 1e-4));
  assert.ok(relativeError(light.irradiance([0.2, 1, 0], [1, 0, 0]), irradiance) < 1e-3);
});

test('what is left out of a load is gone, and the rest still mixes', async () => {
  const light = await loadBakedLight(read('level.probes'), { reflections: false, lightmaps: false });
  const before = light.irradiance(HALL, [0, 1, 0])[0];
  light.setWeight(GROUP, 0);
  light.update();
  assert.ok(light.irradiance(HALL, [0, 1, 0])[0] < before / 2);
  assert.deepEqual([light.gpuAtlas().width, light.lightmaps.instances()], [1, []]);
});

test('bad input gets a message with the way out', async () => {
  await assert.rejects(loadBakedLight(path.join(folder, 'absent.probes')), /cannot load .*absent\.probes: ENOENT/);
  await assert.rejects(loadBakedLight(path.join(folder, 'level.gltf')), /level\.gltf: .*probe/);
  await assert.rejects(loadBakedLight(read('level.probes').subarray(0, 999)), /the bytes given: .*999/);
  await assert.rejects(loadBakedLight(new ArrayBuffer(0)), /the bytes given/);
  await assert.rejects(loadBakedLight(undefined), /Give a URL/);
  const light = await loadBakedLight(read('level.probes'));
  assert.throws(() => light.setWeight('lamp', 0), /no light group "lamp". The choices are: lamp é/);
  assert.throws(() => light.setWeight(GROUP, NaN), /three finite numbers/);
  assert.throws(() => light.setHour(12), /Bake it with "time_of_day"/);
  assert.throws(() => light.sample([[0, 0, 0], [0, 0, 0], [0, 0, 0]]), /flat array/);
  assert.throws(() => light.irradiance(HALL, [0, 0, 0]), /the normal has no length/);
  assert.throws(() => light.update(0), /at least 1/);
});

for (const [shape, finish, state] of [
  ['plain', GOLD, {}], ['plain', PLASTIC, {}], ['skinned', PLASTIC, {}], ['instanced', GOLD, {}],
  ['plain', GOLD, { weight: TINT }], ['plain', PLASTIC, { weight: TINT, leakGuard: false }],
]) {
  test(`pixels match the native runtime: ${shape} ${JSON.stringify({ ...finish, ...state })}`, async (context) => {
    if (state.weight) await inPage('setState', state);
    const pixels = await inPage('drawObject', { shape, kind: 'MeshStandardMaterial', finish, centre: [-0.7, 1.1, 0.2] });
    assertClose(context, pixels.map((pixel) => pixel.color), native(pixels, finish, state).map((w) => w.shaded));
  });
}

test('the probes light a clone of a lightmapped mesh, and a mesh that shares its material', async (context) => {
  await inPage('setState', {});
  for (const isClone of [false, true]) {
    const { pixels, isLevelKept } = await inPage('drawBorrower', { isClone, finish: PLASTIC, centre: [-0.9, 0.9, 0.2] });
    assertClose(context, pixels.map((pixel) => pixel.color), native(pixels, PLASTIC).map((w) => w.shaded));
    assert.ok(isLevelKept);
  }
});

test('a physical material gets the same light through the BRDF of three.js', slow, async (context) => {
  await inPage('setState', {});
  const finish = { ...PLASTIC, clearcoat: 0.05 };
  const pixels = await inPage('drawObject', { shape: 'plain', kind: 'MeshPhysicalMaterial', finish, centre: HALL });
  assertClose(context, pixels.map((pixel) => pixel.color), native(pixels, finish).map((w) => w.shaded), 0.05, 0.5);
});

test('a mix within a budget takes several frames', async () => {
  assert.ok(await inPage('setState', { weight: 0.5 }) > 1);
});

test('a sealed room stays dark, and leaks without the guard', async (context) => {
  const light = async (state) => {
    await inPage('setState', state);
    const ball = await inPage('drawObject', { shape: 'plain', kind: 'MeshStandardMaterial', finish: PLASTIC, centre: STORE });
    const walls = await inPage('drawLevel', [2.5, 1.1, 0], [0, 1.1, 0]);
    return { ball: brightest(ball.map((pixel) => pixel.color)), walls: brightest(walls) };
  };
  const lightmapped = await light({}), hall = brightest(await inPage('drawLevel', HALL, [-3, 1, 0]));
  const guarded = await light({ usesLightmaps: false }), open = await light({ usesLightmaps: false, leakGuard: false });
  context.diagnostic(JSON.stringify({ hall, lightmapped, guarded, open }));
  assert.ok(hall > 0.1);
  assert.ok(Math.max(...Object.values(lightmapped), ...Object.values(guarded)) < hall / 1000);
  assert.ok(open.walls > hall / 50);
});

test('lightmaps match the glTF export, in the default mix and in another', async (context) => {
  const { pages, ...shape } = await inPage('levelShape');
  assert.ok(pages > 1);
  assert.deepEqual(shape, { withoutLightmap: 0, instances: 3 });
  assertClose(context, await inPage('drawLightmaps', {}), await inPage('drawExport', '/lit'));
  run('probe-export', 'level.probes', '--to', 'gltf', '--scene', 'level.gltf', '-o', 'tinted',
    '--groups', `${GROUP}=${TINT.join(':')}`);
  assertClose(context, await inPage('drawLightmaps', { weight: TINT }), await inPage('drawExport', '/tinted'));
});

test('a normal map turns a directional lightmap, by as much either way', slow, async (context) => {
  const [flat, left, right] = [await inPage('drawLightmaps', {}), await inPage('drawLightmaps', { tilt: -0.05 }),
    await inPage('drawLightmaps', { tilt: 0.05 })];
  assert.ok(errorsOf(left, flat)[flat.length / 2] > 0.01);
  assertClose(context, left.map((color, i) => color.map((lux, k) => (lux + right[i][k]) / 2)), flat, 0.01, 0.9);
});

test('BC6H pages with mips show the same light', slow, async (context) => {
  const { lights } = SETTINGS.light_groups[0];
  write('bc6h.json', JSON.stringify({ lights: [...SETTINGS.lights, ...lights], error: 0.2, spacing: 4,
    reflection_probes: [], lightmaps: { texel_size: 0.125, format: 'bc6h', mips: 1 } }));
  run('probe-bake', 'level.gltf', '-c', 'bc6h.json', '-o', 'bc6h.probes');
  // Two bakes, each with its own noise.
  assertClose(context, await inPage('drawLightmaps', { file: '/bc6h.probes' }), await inPage('drawExport', '/lit'), 0.1, 0.5);
});

test('it goes with shadows, tone mapping and a hook of the material', async (context) => {
  await inPage('setState', {});
  const pixels = await inPage('drawShadow');
  assertClose(context, pixels.map((pixel) => pixel.color),
    native(pixels, WHITE, { weight: [1, 1, 1] }).map(({ lux: [r, g] }) => [r / Math.PI, g / Math.PI, 0]));
  for (const { position: [x], color: [baked], sunlit: [sunlit], toneMapped } of pixels) {
    if (Math.abs(x + 1.5) > 0.1) assert.ok(Math.abs(sunlit - baked - (x < -1.5 ? 1 : 0)) < 0.01, `at ${x}: ${sunlit}`);
    assert.ok(Math.abs(toneMapped - sunlit / (1 + sunlit)) < 0.01);
  }
});

test('another level than the baked one is refused, and left whole', async () => {
  const [renamed, rewired] = [twoRooms(), twoRooms()];
  renamed.nodes.reverse();
  rewired.meshes[1] = rewired.meshes[2];
  write('renamed.gltf', JSON.stringify(renamed));
  write('rewired.gltf', JSON.stringify(rewired));
  for (const file of ['/renamed.gltf', '/rewired.gltf', '/lit/lit.glb']) {
    const { message, isWhole } = await inPage('refusal', file);
    assert.match(message, /level\.probes is not the bake of this level: nodes\[\d\].* Load the very glTF file that was baked/, file);
    assert.ok(isWhole);
  }
});

test('a bake without lightmaps knows its level too, to the last vertex', async () => {
  write('plain.json', JSON.stringify({ spacing: 4, samples: 4, reflection_probes: [], exclude_nodes: ['sheet'] }));
  run('probe-bake', 'level.gltf', '-c', 'plain.json', '-o', 'plain.probes');
  const outcome = async (edit) => {
    const level = twoRooms();
    edit(level);
    write('edited.gltf', JSON.stringify(level));
    return (await inPage('refusal', `/edited.gltf?${encodeURIComponent(edit)}`, '/plain.probes')).message;
  };
  assert.equal(await outcome((level) => level.nodes[1].name = 'box'), 'applied');
  assert.equal(await outcome((level) => level.nodes[4].translation[0] = 1), 'applied');
  assert.match(await outcome((level) => level.nodes[1].translation[0] += 0.001), /nodes\[1\], "crate", has moved/);
  assert.match(await outcome((level) => level.nodes.push({ mesh: 1 })), /nodes\[5\] is new/);
  // The first byte of the buffer is the lowest of a coordinate.
  assert.match(await outcome(({ buffers }) => buffers[0].uri = buffers[0].uri.replace(',A', ',B')), /"rooms", has moved/);
});

test('a download reports its progress, and names a file that is missing', async () => {
  assert.deepEqual(browser.problems, []);
  const size = read('level.probes').length;
  assert.deepEqual(await inPage('loadWithProgress', '/level.probes'), [size, size]);
  assert.match(await inPage('loadWithProgress', '/absent.probes'), /absent\.probes: HTTP 404/);
});
