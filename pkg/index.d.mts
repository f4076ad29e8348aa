import type { Tools } from "./types.d.mts";

export type * from "./types.d.mts";

type Soon<T> = T | Promise<T>;

/** A project that is not on Node's disk. Paths are relative to its root, with `/`. */
export interface ProjectFiles {
  /** The absolute name by which calls know the project. The default is `/project`. */
  root?: string;
  /** A file's content, or nothing if there is no such file. */
  read(path: string): Soon<string | Uint8Array | null | undefined>;
  /** A folder's names, with `/` after those of folders. The root is `""`. Facts need this. */
  list?(folder: string): Soon<string[] | null | undefined>;
}

/** A WebAssembly module, or its address. */
export type Wasm = string | URL | BufferSource | WebAssembly.Module;

export interface Options {
  /** The settings. On Node, the default is the process environment over Athena's env file. */
  env?: Record<string, string | undefined>;
  /** On Node, the default is the disk. Elsewhere, only inline content is read without it. */
  files?: ProjectFiles;
  fetch?: typeof fetch;
  /** Outside Node: `athena-techlead/athena.wasm`, if your bundler does not place it itself. */
  wasm?: Wasm;
  /** The same for `athena-techlead/parser.wasm`, which is asked for when a call needs it. */
  parser?: () => Wasm;
}

export interface CallOptions {
  /** Aborting stops the provider request, and rejects with the signal's reason. */
  signal?: AbortSignal;
  onProgress?: (message: string) => void;
}

export interface Athena {
  /** Runs a tool. It rejects with an `AthenaError` when there is no result. */
  call<T extends keyof Tools>(
    tool: T,
    args?: Tools[T]["args"],
    options?: CallOptions,
  ): Promise<Tools[T]["result"]>;
  /** `call`, with the text that an agent would read. */
  callTool<T extends keyof Tools>(
    tool: T,
    args?: Tools[T]["args"],
    options?: CallOptions,
  ): Promise<{ text: string; result: Tools[T]["result"] }>;
  /** Answers one MCP message, for a transport of your own. A notification has no answer. */
  handle(message: object, onNotification?: (notification: object) => void): Promise<object | undefined>;
}

export type ErrorKind = "invalid_argument" | "config" | "refused" | "not_found" | "limit" | "provider" | "io";

export class AthenaError extends Error {
  readonly kind: ErrorKind;
}

/** It rejects with an `AthenaError` that lists every invalid setting. */
export function createAthena(options?: Options): Promise<Athena>;
