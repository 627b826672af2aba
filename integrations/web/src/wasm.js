// Calls the C API in WebAssembly, where a pointer and a size_t have 32 bits.

import { download } from './download.js';

const MESSAGE_BYTES = 1024;
const OUT_OF_MEMORY = 'there is not enough memory. Load with reflections: false, or bake a smaller file.';

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;

/** @param {import('./download.js').Source} source */
async function compile(source) {
  const bytes = /** @type {BufferSource} */ (await download(source));
  return WebAssembly.compile(bytes).catch((cause) => {
    throw new Error(`libprobe: cannot compile libprobe.wasm: ${cause.message}. If your bundler did not copy it, ` +
      'give its URL as the option "wasm".', { cause });
  });
}

/** An instance of the runtime. Its memory goes when nothing refers to it, and so needs no freeing. */
export class Wasm {
  #functions;
  #memory;

  /** @param {import('./download.js').Source} [source] */
  static async start(source = new URL('../dist/libprobe.wasm', import.meta.url)) {
    compiled ??= compile(source).catch((error) => {
      compiled = undefined;
      throw error;
    });
    // The C library asks for a few system calls, to print before it aborts. Each answers ENOSYS.
    const system = new Proxy({}, { get: () => () => 52 });
    return new Wasm(await WebAssembly.instantiate(await compiled, { wasi_snapshot_preview1: system }));
  }

  /** @param {WebAssembly.Instance} instance */
  constructor({ exports }) {
    this.#functions = /** @type {Record<string, (...values: number[]) => number>} */ (exports);
    this.#memory = /** @type {WebAssembly.Memory} */ (exports.memory);
    this.#functions._initialize();
  }

  /**
   * wasm/CMakeLists.txt exports the functions whose names stand in single quotes in this folder.
   *
   * @param {string} name
   * @param {...number} values
   */
  call(name, ...values) {
    try {
      return this.#functions[name](...values);
    } catch (cause) {
      if (!(cause instanceof WebAssembly.RuntimeError)) throw cause;
      throw new Error(`libprobe: the runtime stopped in ${name}. Most likely ${OUT_OF_MEMORY}`, { cause });
    }
  }

  /**
   * For a function that returns a status.
   *
   * @param {string} name
   * @param {...number} values
   */
  check(name, ...values) {
    const status = this.call(name, ...values);
    if (status !== 0) throw new Error(`libprobe: ${name}: ${this.text(this.call('libprobe_status_text', status))}`);
  }

  /**
   * Lends `work` the address of some bytes, for as long as it runs.
   *
   * @template T
   * @param {number} bytes
   * @param {(address: number) => T} work
   */
  borrow(bytes, work) {
    const address = this.allocate(bytes);
    try {
      return work(address);
    } finally {
      this.call('free', address);
    }
  }

  /** @param {number} bytes */
  allocate(bytes) {
    const address = bytes < 2 ** 31 ? this.call('malloc', Math.max(bytes, 1)) : 0;
    if (address === 0) throw new Error(`libprobe: for ${bytes} more bytes ${OUT_OF_MEMORY}`);
    return address;
  }

  /**
   * Calls a function whose last argument is a handle or a struct to fill, and gives that as words and as floats.
   *
   * @param {string} name
   * @param {number} count Words in the result. A struct that starts with its size is given it.
   * @param {...number} values
   */
  result(name, count, ...values) {
    return this.borrow(4 * count, (address) => {
      this.words(address, 1)[0] = 4 * count;
      this.check(name, ...values, address);
      const words = this.words(address, count).slice();
      return { words, floats: new Float32Array(words.buffer) };
    });
  }

  /**
   * Calls a function that loads, and gives its handle.
   *
   * @param {string} name
   * @param {string} file For the message.
   * @param {...number} values
   */
  load(name, file, ...values) {
    return this.borrow(4 + MESSAGE_BYTES, (address) => {
      if (this.call(name, ...values, address, address + 4, MESSAGE_BYTES) === 0) return this.words(address, 1)[0];
      throw new Error(`libprobe: ${file}: ${this.text(address + 4)}`);
    });
  }

  // A view lasts only until the next call, in which the memory may grow.

  /** @type {(address: number, count?: number) => Uint8Array} */
  bytes = (address, count) => new Uint8Array(this.#memory.buffer, address, count);

  /** @type {(address: number, count: number) => Uint32Array} */
  words = (address, count) => new Uint32Array(this.#memory.buffer, address, count);

  /** @type {(address: number, count: number) => Float32Array} */
  floats = (address, count) => new Float32Array(this.#memory.buffer, address, count);

  /** @param {number} address */
  text(address) {
    const rest = this.bytes(address);
    return new TextDecoder().decode(rest.subarray(0, rest.indexOf(0)));
  }
}
