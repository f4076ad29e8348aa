import { inline, PRICE, verdict } from "../code.mjs";

/** The facts of a change to the first of `files`. */
function facts(files, expected) {
  const [changed] = Object.keys(files);
  const args = {
    thinking: "Add a discount.",
    proposedChange: { files: [changed] },
    projectContext: inline(files),
  };
  return [{ call: ["thinking_validation", args], model: verdict(), expect: { facts: expected } }];
}

export default {
  "facts in TypeScript": facts(
    {
      "src/price.ts": PRICE,
      "src/cart.ts": 'import { total } from "./price";\n\nexport const sum = () => total([]);\n',
    },
    {
      dependents: [{ file: "src/cart.ts", line: 1 }],
      callers: [{ file: "src/cart.ts", line: 3, symbol: "total" }],
    },
  ),
  "facts in Python": facts(
    {
      "price.py": "def total(cents):\n    return sum(cents)\n",
      "cart.py": "from price import total\n\nprint(total([]))\n",
    },
    { dependents: [{ file: "cart.py", line: 1 }], callers: [{ file: "cart.py", line: 3, symbol: "total" }] },
  ),
  "facts in Rust": facts(
    {
      "src/price.rs": "pub fn total() -> u32 {\n    0\n}\n",
      "src/main.rs": "mod price;\n\nfn main() {\n    price::total();\n}\n",
    },
    { dependents: [{ file: "src/main.rs" }], callers: [{ file: "src/main.rs", line: 4, symbol: "total" }] },
  ),
};
