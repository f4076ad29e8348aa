// A TypeScript project of any size, for timing. Each module imports five earlier ones, the earliest
// most often, so that a few are imported by hundreds and reach nearly everything, as in real code.
import { folder } from "../../tests/support/athena.mjs";

export const pathOf = (number) => `src/area${Math.floor(number / 20)}/module${number}.ts`;

function source(number, imported) {
  const methods = imported.map(
    (other) => `  /** Looks an entry up, and falls back to what module ${other} can work out. */
  async resolve${other}(key: string, options: Options${number} = { limit: 10 }): Promise<number> {
    const known = this.entries.get(key);
    if (known !== undefined && known < options.limit) {
      return known;
    }
    const service = new Service${other}();
    const value = compute${other}(key.length, options.limit) + service.size();
    this.entries.set(\`\${key}:\${options.label ?? "default"}\`, value);
    return value;
  }
`,
  );
  return `${imported.map((other) => `import { compute${other}, Service${other} } from "../${pathOf(other).slice(4, -3)}.js";\n`).join("")}
export interface Options${number} {
  limit: number;
  label?: string;
}

export function compute${number}(count: number, limit: number): number {
  return Array.from({ length: count }, (_, index) => index * ${number}).reduce((sum, it) => sum + it, 0) % limit;
}

export class Service${number} {
  private readonly entries = new Map<string, number>();

  size(): number {
    return this.entries.size;
  }

${methods.join("\n")}}
`;
}

export function generate(count) {
  let state = 1;
  const random = () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
  const files = { "tsconfig.json": '{ "compilerOptions": { "module": "nodenext" } }', "package.json": "{}" };
  for (let number = 0; number < count; number++) {
    const imported = Array.from({ length: number && 5 }, () => Math.floor(random() ** 2 * number));
    files[pathOf(number)] = source(number, [...new Set(imported)]);
  }
  return folder(files);
}
