import { validate, verdict } from "../code.mjs";

const failed = { isError: true };
const usage = { inputTokens: 100, outputTokens: 20 };

const inFormat = (provider) => [
  {
    call: ["think", { prompt: "Why?", context: "a < b", provider }],
    model: "Use a queue. 🙂",
    expect: { answer: "Use a queue. 🙂", provider, usage },
  },
  {
    call: validate({ provider }),
    model: verdict(),
    expect: { status: "reviewed", metadata: { providerUsed: provider } },
  },
];

export default {
  "Chat Completions": inFormat("custom"),
  "Anthropic's Messages": inFormat("anthropic"),
  "OpenAI's Responses": inFormat("openai"),
  Gemini: inFormat("google"),
  "a long question and a long answer pass whole": [
    {
      call: ["think", { prompt: "Why?", context: "長い行\n".repeat(120_000) }],
      model: "答え".repeat(50_000),
      expect: { answer: "答え".repeat(50_000) },
    },
  ],
  "a reply that is prose, or cut off, gives no verdict": [
    { call: validate(), model: "Looks fine to me!", expect: failed, says: /no JSON object/ },
    { call: validate(), model: '{"validation":{"goAhead":true,"criticalIssues":[', expect: failed },
  ],
  "a refused key is an error that does not repeat it": [
    {
      call: ["think", { prompt: "Why?", provider: "openai" }],
      model: (response) =>
        response.writeHead(401).end('{"error":{"message":"Bad key mock-OPENAI-0123456789"}}'),
      expect: failed,
      says: /401/,
      withholds: "mock-OPENAI-0123456789",
    },
  ],
};
