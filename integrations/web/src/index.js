// libprobe's runtime, for a browser or for Node. It needs no renderer.

import { BakedLight, openFile } from './baked-light.js';

export { BakedLight };

/**
 * @typedef {import('./baked-light.js').LoadOptions} LoadOptions
 * @typedef {import('./baked-light.js').Sun} Sun
 * @typedef {import('./baked-light.js').Surface} Surface
 */

/**
 * @param {import('./download.js').Source} source A `.probes` file.
 * @param {LoadOptions} [options]
 */
export async function loadBakedLight(source, options = {}) {
  return new BakedLight(await openFile(source, options));
}
