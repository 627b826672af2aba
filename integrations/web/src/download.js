/**
 * Where a file is: a URL, a path in Node, or its bytes.
 *
 * @typedef {string | URL | ArrayBuffer | ArrayBufferView} Source
 */

/**
 * @typedef {object} DownloadOptions
 * @property {(loaded: number, total: number | undefined) => void} [onProgress]
 *   In bytes. There is no total if the server compresses the file, or does not give its size.
 * @property {AbortSignal} [signal]
 */

/**
 * @param {Response} response
 * @param {NonNullable<DownloadOptions['onProgress']>} onProgress
 */
function withProgress(response, onProgress) {
  const { headers, body } = response;
  const total = (!headers.has('Content-Encoding') && Number(headers.get('Content-Length'))) || undefined;
  let loaded = 0;
  return new Response(body?.pipeThrough(new TransformStream({
    transform(chunk, output) {
      onProgress(loaded += chunk.length, total);
      output.enqueue(chunk);
    },
  })));
}

/**
 * @param {Source} source
 * @param {DownloadOptions} [options]
 * @returns {Promise<Uint8Array>}
 */
export async function download(source, { onProgress, signal } = {}) {
  if (ArrayBuffer.isView(source)) return new Uint8Array(source.buffer, source.byteOffset, source.byteLength);
  if (source instanceof ArrayBuffer) return new Uint8Array(source);
  if (typeof source !== 'string' && !(source instanceof URL)) {
    throw new TypeError(`libprobe: cannot load ${source}. Give a URL, an ArrayBuffer or a typed array.`);
  }
  try {
    // Not an import, which a bundler would try to follow.
    const files = globalThis.process?.getBuiltinModule?.('node:fs/promises');
    if (files && !/^(https?|data|blob):/.test(String(source))) {
      return await files.readFile(String(source).startsWith('file:') ? new URL(source) : source, { signal });
    }
    const response = await fetch(source, { signal });
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    const bytes = new Uint8Array(await (onProgress ? withProgress(response, onProgress) : response).arrayBuffer());
    if (/^\s*<(!doctype|html)/i.test(new TextDecoder().decode(bytes.subarray(0, 256)))) {
      throw new Error('the server answered with a web page, as a development server does for a file that it does not ' +
        'have. Check the URL, and that the file is in a folder that is served, such as public/.');
    }
    return bytes;
  } catch (cause) {
    signal?.throwIfAborted();
    throw new Error(`libprobe: cannot load ${source}: ${/** @type {Error} */ (cause).message}`, { cause });
  }
}
