// Serves the example page on this machine: npm run example [-- PORT]

import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';

/** @type {Record<string, string>} */
const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css', '.wasm': 'application/wasm' };

/**
 * @param {Record<string, string>} folders By the start of their URLs. The first that fits is taken.
 * @param {number} port 0 for any.
 */
export async function serve(folders, port) {
  const server = http.createServer((request, response) => {
    // The URL parser has resolved every "..".
    const pathname = (URL.canParse(`http://localhost${request.url}`) ? new URL(`http://localhost${request.url}`).pathname
      : '/').replace(/\/$/, '/index.html');
    const [prefix, folder] = Object.entries(folders).find(([start]) => pathname.startsWith(start)) ?? [];
    if (!prefix || !folder) return response.writeHead(404).end();
    fs.readFile(path.join(folder, pathname.slice(prefix.length)), (error, content) => {
      if (error) return response.writeHead(404).end();
      const type = TYPES[path.extname(pathname)] ?? 'application/octet-stream';
      response.writeHead(200, { 'Content-Type': type, 'Content-Length': content.length }).end(content);
    });
  });
  await new Promise((resolve, reject) => server.on('error', reject).listen(port, '127.0.0.1', () => resolve(port)));
  return { server, url: `http://127.0.0.1:${/** @type {import('node:net').AddressInfo} */ (server.address()).port}` };
}

/** @param {string} level The folder of level.glb, walk.txt and web.probes. */
export function exampleFolders(level) {
  const web = path.dirname(import.meta.dirname);
  return {
    '/level/': level,
    '/three/': path.join(web, 'node_modules/three'),
    '/libprobe/src/': path.join(web, 'src'),
    '/libprobe/dist/': path.join(web, 'dist'),
    '/': import.meta.dirname,
  };
}

if (process.argv[1] === import.meta.filename) {
  const level = path.resolve(import.meta.dirname, '../../../build/example');
  console.log(`Open ${(await serve(exampleFolders(level), Number(process.argv[2] ?? 8000))).url}`);
}
