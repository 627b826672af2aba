// Bakes the example level's lightmaps, and gives what `probe-export --to gltf` makes of it to Khronos's validator.

import assert from 'node:assert/strict';
import path from 'node:path';
import { test } from 'node:test';
import validator from 'gltf-validator';
import { build, workFolder } from './support/programs.js';

test('the lit level passes the glTF validator', async () => {
  const { run, read, write } = workFolder();
  const level = path.join(build, 'example/level.glb');
  const settings = { samples: 2, spacing: 8, reflection_probes: [], lightmaps: { texel_size: 0.3, max_size: 128 } };
  write('level.json', JSON.stringify(settings));
  run('probe-bake', level, '-c', 'level.json');
  run('probe-export', 'level.probes', '--to', 'gltf', '--scene', level, '-o', 'lit');

  const { issues, info } = await validator.validateBytes(read('lit/lit.glb'));
  assert.deepEqual(issues.messages.filter(({ severity }) => severity === 0), []);
  assert.equal(info.maxUVs, 2);
});
