// Bare Node: the floor under any server's start. It answers every request with an empty result.
let partial = "";
process.stdin.on("data", (chunk) => {
  const lines = (partial + chunk).split("\n");
  partial = lines.pop() ?? "";
  for (const { id } of lines.map((line) => JSON.parse(line))) {
    if (id !== undefined) process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", id, result: {} })}\n`);
  }
});
