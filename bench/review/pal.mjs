// PAL, a Python server that asks a second model, installed from PyPI.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { folder, ROOT } from "../../tests/support/athena.mjs";
import { think } from "./job.mjs";

const VERSION = "11.8.2";
const HOME = join(ROOT, "target/bench/pal");

/**
 * Its `chat` takes no ranges, so it gets them pasted, which is its quicker way.
 * @param {string} providerUrl
 * @param {number} ranges
 * @returns {import("./session.mjs").Contender}
 */
export function pal(providerUrl, ranges) {
  const command = join(HOME, "bin/pal-mcp-server");
  if (!existsSync(command)) {
    execFileSync("python3", ["-m", "venv", HOME]);
    execFileSync(join(HOME, "bin/pip"), ["install", "--quiet", `pal-mcp-server==${VERSION}`]);
  }
  const models = [{ model_name: "mock", context_window: 1_000_000, max_output_tokens: 8192 }];
  const home = folder({ "models.json": JSON.stringify({ models }) });
  const { prompt, context } = think(ranges);
  return {
    name: `PAL ${VERSION}`,
    command,
    args: [],
    env: {
      CUSTOM_API_URL: providerUrl,
      CUSTOM_API_KEY: "none",
      CUSTOM_MODEL_NAME: "mock",
      CUSTOM_MODELS_CONFIG_PATH: join(home, "models.json"),
      LOG_LEVEL: "ERROR",
      PAL_WORKSPACE_ROOT: home,
    },
    call: [
      "chat",
      { prompt: `${prompt}\n\n${context}`, model: "mock", working_directory_absolute_path: home },
    ],
  };
}
