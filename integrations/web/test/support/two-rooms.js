// A level with a lit hall at x < 0, and a sealed store at x > 0 behind a wall of 10 cm. The hall has what makes
// lightmaps hard to apply: a mesh of two primitives, a shared mesh, GPU instances, a sheet, and two pages.

import { BoxGeometry, PlaneGeometry } from 'three';

export const SETTINGS = {
  volumes: [{
    min: [-2.6, 0.3, -1.2], max: [2.7, 1.9, 1.2], spacing: 1,
    adaptive: { error: 0.1, min_spacing: 0.25, max_bytes: 40000 },
  }],
  reflection_probes: [
    { position: [-1.5, 1.2, 0.3], resolution: 16, box: { min: [-3, 0, -1.5], max: [-0.05, 2.2, 1.5] } },
    { position: [1.5, 1.2, 0], resolution: 8, box: { min: [0.05, 0, -1.5], max: [3, 2.2, 1.5] } },
  ],
  lights: [{ position: [-2.4, 1.8, 1], color: [0.3, 0.5, 1], intensity: 1, occlusion_channel: 0 }],
  light_groups: [
    { name: 'lamp é', lights: [{ position: [-0.8, 1.9, -0.4], color: [1, 0.7, 0.4], intensity: 2, mode: 'baked' }] },
  ],
  lightmaps: { texel_size: 0.125, max_size: 64, directional: true },
  error: 0.2,
};

export function twoRooms() {
  const gltf = { asset: { version: '2.0' }, extensionsUsed: ['EXT_mesh_gpu_instancing'], accessors: [], bufferViews: [] };
  let bytes = Buffer.alloc(0);
  const accessor = (array, type, more) => {
    gltf.bufferViews.push({ buffer: 0, byteOffset: bytes.length, byteLength: array.byteLength });
    bytes = Buffer.concat([bytes, Buffer.from(array.buffer)]);
    const componentType = array instanceof Float32Array ? 5126 : 5123;
    const count = array.length / { SCALAR: 1, VEC2: 2, VEC3: 3 }[type];
    return gltf.accessors.push({ bufferView: gltf.bufferViews.length - 1, componentType, type, count, ...more }) - 1;
  };
  const primitive = (geometry, material) => {
    geometry.computeBoundingBox();
    const { attributes: { position, normal, uv }, index, boundingBox: { min, max } } = geometry;
    const attributes = {
      POSITION: accessor(position.array, 'VEC3', { min: min.toArray(), max: max.toArray() }),
      NORMAL: accessor(normal.array, 'VEC3'),
      TEXCOORD_0: accessor(uv.array, 'VEC2'),
    };
    return { attributes, indices: accessor(index.array, 'SCALAR'), material };
  };
  const shell = new BoxGeometry(6, 2.2, 3).translate(0, 1.1, 0);
  shell.index.array.reverse();
  shell.computeVertexNormals();

  const paint = (...color) => ({ pbrMetallicRoughness: { baseColorFactor: [...color, 1], metallicFactor: 0 } });
  gltf.materials = [paint(0.7, 0.7, 0.6), paint(0.7, 0.2, 0.1), { ...paint(0.2, 0.6, 0.3), doubleSided: true }];
  gltf.meshes = [
    { primitives: [primitive(shell, 0), primitive(new BoxGeometry(0.1, 2.4, 3.2).translate(0, 1.1, 0), 1)] },
    { primitives: [primitive(new BoxGeometry(0.5, 0.5, 0.5), 1)] },
    { primitives: [primitive(new PlaneGeometry(0.7, 0.9), 2)] },
  ];
  const TRANSLATION = accessor(new Float32Array([-2.6, 0.3, -1.1, -1.9, 0.3, -1.1, -0.5, 0.3, -1.1]), 'VEC3');
  gltf.nodes = [
    { name: 'rooms', mesh: 0 },
    { name: 'crate', mesh: 1, translation: [-0.5, 0.3, 1] },
    { name: 'mirrored crate', mesh: 1, translation: [-1.2, 0.3, -1.1], scale: [-1, 1, 1] },
    { name: 'crates', mesh: 1, extensions: { EXT_mesh_gpu_instancing: { attributes: { TRANSLATION } } } },
    { name: 'sheet', mesh: 2, translation: [-2.3, 1.2, -0.6] },
  ];
  gltf.scenes = [{ nodes: [...gltf.nodes.keys()] }];
  gltf.buffers = [{ byteLength: bytes.length, uri: `data:application/octet-stream;base64,${bytes.toString('base64')}` }];
  return gltf;
}
