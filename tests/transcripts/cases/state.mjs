import { validate, verdict } from "../code.mjs";

const session = (action, more) => ["session_management", { action, sessionId: "discounts", ...more }];

export default {
  "a session keeps its reviews until it is deleted": [
    { call: session("create", { title: "Discounts" }), expect: { sessionId: "discounts" } },
    { call: validate({ sessionId: "discounts" }), model: verdict(), expect: { sessionId: "discounts" } },
    {
      call: validate({ sessionId: "discounts", thinking: "Round it down." }),
      model: verdict(),
      expect: { status: "reviewed" },
    },
    { call: session("update", { tags: ["cart"] }), expect: { success: true } },
    {
      call: session("get"),
      expect: {
        title: "Discounts",
        tags: ["cart"],
        validationHistory: [{ subject: "Add a discount." }, { subject: "Round it down." }],
      },
    },
    { call: session("delete"), expect: { success: true } },
    { call: session("get"), expect: { isError: true }, says: /not found/ },
  ],
  "what is saved is found again": [
    { call: ["quicksave", { summary: "Invoices are numbered without gaps." }], expect: { status: "ok" } },
    { call: ["smart_search", { query: "invoice numbering" }], says: /numbered without gaps/ },
    { call: ["recall_session", {}], says: /numbered without gaps/ },
  ],
};
