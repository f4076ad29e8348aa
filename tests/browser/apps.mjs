// Real applications from npm, each set up as its own documentation says.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { folder } from "../support/athena.mjs";

const TEAS = ["Assam", "Ceylon", "Darjeeling", "Matcha", "Oolong", "Sencha"];
const parameter = (name, place, schema) => ({ name, in: place, required: place === "path", schema });
const operation = (tag, summary, parameters = [], security = []) => ({
  tags: [tag],
  summary,
  parameters,
  security,
  responses: {
    200: { description: "Done", content: { "application/json": { schema: { type: "object" } } } },
  },
});
const byId = [parameter("id", "path", { type: "integer" })];
const API = {
  openapi: "3.0.3",
  info: { title: "Tea shop", version: "1.0" },
  servers: [{ url: "/api" }],
  components: { securitySchemes: { staff: { type: "http", scheme: "basic" } } },
  paths: {
    "/teas": {
      get: operation("teas", "List teas", [
        parameter("colour", "query", { type: "string", enum: ["black", "green"] }),
      ]),
      post: operation("teas", "Add a tea"),
    },
    "/teas/{id}": {
      get: operation("teas", "Show a tea", byId),
      delete: operation("teas", "Drop a tea", byId),
    },
    "/orders": {
      get: operation("orders", "List orders", [], [{ staff: [] }]),
      post: operation("orders", "Order"),
    },
    "/orders/{id}": { get: operation("orders", "Show an order", byId) },
  },
};

/** A single-file wiki with a note for each tea. */
function buildWiki() {
  const notes = TEAS.map((tea) => [
    `tiddlers/${tea}.tid`,
    `title: ${tea}\ntags: Tea\n\nHow to brew ${tea} well.`,
  ]);
  const wiki = folder({
    ...Object.fromEntries(notes),
    "tiddlers/default.tid": "title: $:/DefaultTiddlers\n\nAssam Ceylon",
    // Otherwise it asks before each task leaves it.
    "tiddlers/saver.tid": "title: $:/config/SaverFilter\n\n[[nothing]is[tiddler]]",
    "tiddlywiki.info": JSON.stringify({ themes: ["tiddlywiki/vanilla", "tiddlywiki/snowwhite"] }),
  });
  const program = fileURLToPath(new URL("node_modules/tiddlywiki/tiddlywiki.js", import.meta.url));
  execFileSync(process.execPath, [program, wiki, "--render", "$:/core/save/all", "index.html", "text/plain"]);
  return readFileSync(join(wiki, "output/index.html"), "utf8");
}

const page = (title, body) => `<!doctype html><title>${title}</title>${body}`;

export function apps() {
  return {
    "/wiki": buildWiki(),
    "/openapi.json": API,
    "/api/teas": ({ query }) => ({ teas: query.get("colour") === "green" ? "Matcha Sencha" : "all" }),
    "/api/teas/3": { name: "Darjeeling" },
    "/api/orders": ({ headers }) => ({
      orders: headers.authorization === `Basic ${btoa("ada:steeped-4-minutes")}` ? "seventeen" : "refused",
    }),
    "/swagger": page(
      "Swagger UI",
      `<link rel="stylesheet" href="/lib/swagger-ui-dist/swagger-ui.css"><div id="ui"></div>
       <script src="/lib/swagger-ui-dist/swagger-ui-bundle.js"></script>
       <script>SwaggerUIBundle({ url: "/openapi.json", dom_id: "#ui", validatorUrl: null })</script>`,
    ),
    "/rapidoc": page(
      "RapiDoc",
      `<script type="module" src="/lib/rapidoc/dist/rapidoc-min.js"></script>
       <rapi-doc spec-url="/openapi.json" render-style="view" load-fonts="false" show-header="false"></rapi-doc>`,
    ),
    "/editor": page(
      "TinyMCE",
      `<form method="post" action="/saved"><textarea name="post"></textarea><button>Publish</button></form>
       <script src="/lib/tinymce/tinymce.min.js"></script>
       <script>tinymce.init({ selector: "textarea", plugins: "link lists", toolbar: "bold italic bullist link" })</script>`,
    ),
    "/saved": ({ body }) => page("Saved", `<h1>Published</h1>${new URLSearchParams(body).get("post")}`),
    "/json": page(
      "JSON Editor",
      `<link rel="stylesheet" href="/lib/jsoneditor/dist/jsoneditor.min.css"><div id="editor"></div>
       <script src="/lib/jsoneditor/dist/jsoneditor-minimalist.min.js"></script>
       <script>new JSONEditor(editor, {}, ${JSON.stringify({ shop: "Leaf", stock: TEAS.map((name, kilos) => ({ name, kilos })) })})</script>`,
    ),
  };
}
