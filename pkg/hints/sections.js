// The little of the wasm binary format that it takes to add a section.
const HEADER_BYTES = 8;
const CODE_SECTION = 10;
const FUNCTION_NAMES = 1;

/** @type {(number: number) => number[]} */
const leb128 = (number) => (number < 128 ? [number] : [(number & 127) | 128, ...leb128(number >> 7)]);

/** @param {Iterable<number>} bytes */
const sized = ([...bytes]) => [...leb128(bytes.length), ...bytes];

/** @param {number[][]} items */
const list = (items) => [...leb128(items.length), ...items.flat()];

/**
 * @param {string} name
 * @param {number[]} content
 */
const customSection = (name, content) =>
  Buffer.from([0, ...sized([...sized(Buffer.from(name)), ...content])]);

/**
 * @param {number} first the index of the function that the first name is for
 * @param {string[]} names
 */
function functionNames(first, names) {
  const entries = names.map((name, index) => [...leb128(first + index), ...sized(Buffer.from(name))]);
  return customSection("name", [FUNCTION_NAMES, ...sized(list(entries))]);
}

/**
 * @param {Buffer} module
 * @param {Buffer} section
 */
function beforeCode(module, section) {
  let at = HEADER_BYTES;
  while (module.readUInt8(at) !== CODE_SECTION) {
    const rest = module.subarray(at + 1);
    const size = rest.subarray(0, rest.findIndex((byte) => byte < 128) + 1);
    at += 1 + size.length + size.reduceRight((sum, byte) => sum * 128 + (byte & 127), 0);
  }
  return Buffer.concat([module.subarray(0, at), section, module.subarray(at)]);
}

module.exports = { beforeCode, customSection, functionNames, list };
