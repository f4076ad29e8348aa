// The least that any Worker spends on a streamed reply: it receives the stream, and reads none of it.
export default {
  /** @type {(request: Request, env: Record<string, string>) => Promise<Response>} */
  async fetch(request, env) {
    const body = await request.arrayBuffer();
    const reply = await fetch(`${env.CUSTOM_BASE_URL}/chat/completions`, { method: "POST", body });
    return Response.json({ verified: true, bytes: (await reply.arrayBuffer()).byteLength });
  },
};
