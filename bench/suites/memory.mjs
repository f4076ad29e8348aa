// Memory search: speed beside athena-agent, and recall.
//   ./dev bench memory [--locomo PATH] [--rfcs PATH] [--only speed|locomo|rfcs]
import { parseArgs } from "node:util";
import { documents } from "../memory/documents.mjs";
import { locomo } from "../memory/locomo.mjs";
import { speed } from "../memory/speed.mjs";

/** @param {string[]} args */
export async function run(args) {
  const text = /** @type {const} */ ({ type: "string" });
  const { values } = parseArgs({ args, options: { locomo: text, rfcs: text, only: text } });
  /** @param {string} part */
  const wanted = (part) => (values.only ?? part) === part;
  if (wanted("speed")) await speed();
  if (wanted("locomo")) {
    if (values.locomo) await locomo(values.locomo);
    else
      console.log(
        "LoCoMo is skipped: pass --locomo with the unzipped data/locomo10.zip of snap-research/locomo.\n",
      );
  }
  if (wanted("rfcs")) {
    if (values.rfcs) await documents(values.rfcs);
    else console.log("Engineering documents are skipped: pass --rfcs with a checkout of rust-lang/rfcs.\n");
  }
}
