// The facts against each language's own tooling. docs/facts.md gives the method.
//
//   ./dev bench accuracy [--errors] SOURCE...
//   ./dev bench accuracy --prompts CHECKOUT...
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { installPeers, PEERS } from "../accuracy/peers.mjs";

/** These need no language server on PATH. */
const DEFAULTS = ["npm:rxjs@7.8.2", "npm:mobx@6.13.7"];

/** @param {string[]} args */
export function run(args) {
  installPeers();
  const script = args.includes("--prompts") ? "prompts.mjs" : "graph.mjs";
  const rest = args.filter((arg) => arg !== "--prompts");
  execFileSync(process.execPath, [join(PEERS, script), ...(args.length ? rest : DEFAULTS)], {
    stdio: "inherit",
  });
}
