// Bakes the example level's lightmaps, and gives what `probe-export --to gltf` makes of it to Khronos's validator.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { test } from 'node:test';
import validator from 'gltf-validator';

const build = path.resolve(import.meta.dirname, '../..', process.env.LIBPROBE_BUILD ?? 'build');

test('the lit level passes the glTF validator', async (t) => {
  const cwd = fs.mkdtempSync(path.join(os.tmpdir(), 'libprobe-lit-'));
  t.after(() => fs.rmSync(cwd, { recursive: true }));
  const run = (program, ...args) => execFileSync(path.join(build, 'bin', program), args, { cwd, stdio: 'pipe' });
  const level = path.join(build, 'example/level.glb');
  const settings = { samples: 2, spacing: 8, reflection_probes: [], lightmaps: { texel_size: 0.3, max_size: 128 } };
  fs.writeFileSync(path.join(cwd, 'level.json'), JSON.stringify(settings));
  run('probe-bake', level, '-c', 'level.json');
  run('probe-export', 'level.probes', '--to', 'gltf', '--scene', level, '-o', 'lit');

  const { issues, info } = await validator.validateBytes(fs.readFileSync(path.join(cwd, 'lit/lit.glb')));
  assert.deepEqual(issues.messages.filter(({ severity }) => severity === 0), []);
  assert.equal(info.maxUVs, 2);
});
