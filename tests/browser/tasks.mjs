// What an agent is asked to do in the applications of apps.mjs. Each task checks its own outcome.
const role = (role) => (name, row) => ({ role, name, row });
const [button, link, textbox, checkbox, combobox] = ["button", "link", "textbox", "checkbox", "combobox"].map(
  role,
);
const todoMvc = (framework) => `/lib/todomvc/examples/${framework}/index.html`;

async function addTodos(agent) {
  for (const todo of ["Buy milk", "Walk the dog", "Pay rent"]) {
    await agent.enter(textbox("What needs to be done"), todo);
  }
}

/** Each is a name, a path, and the steps once that is open. */
export const TASKS = [
  [
    "TodoMVC (React): finish one, filter",
    todoMvc("react"),
    async (agent) => {
      await addTodos(agent);
      await agent.click(checkbox("", "Walk the dog"));
      await agent.see("2 items left");
      await agent.click(link("Completed"));
      await agent.click(checkbox("", "Walk the dog"));
      await agent.see("3 items left");
    },
  ],
  [
    "TodoMVC (Backbone): clear finished",
    todoMvc("backbone"),
    async (agent) => {
      await addTodos(agent);
      await agent.click(checkbox("", "Buy milk"));
      await agent.click(checkbox("", "Pay rent"));
      await agent.click(button("Clear completed"));
      await agent.click(checkbox("", "Walk the dog"));
      await agent.see("0 items left");
    },
  ],
  [
    "TodoMVC (AngularJS): rename one",
    todoMvc("angularjs"),
    async (agent) => {
      await addTodos(agent);
      await agent.doubleClick({ name: "Pay rent" });
      await agent.enter({ role: "textbox", focused: true }, "Pay the landlord");
      await agent.see("Walk the dog Pay the landlord");
    },
  ],
  [
    "TiddlyWiki: write a note",
    "/wiki",
    async (agent) => {
      await agent.click(button("new tiddler"));
      await agent.fill({ role: "textbox", focused: true }, "Rooibos");
      await agent.fill(textbox("Type the text"), "No ''caffeine'' at //all//");
      await agent.click(button("Confirm changes"));
      await agent.click({ name: "Recent" });
      await agent.click(link("Rooibos"));
      await agent.see("No caffeine at all");
    },
  ],
  [
    "TiddlyWiki: search, open",
    "/wiki",
    async (agent) => {
      await agent.fill({ role: "textbox", focused: true }, "oolo");
      await agent.click(link("Oolong"));
      await agent.see("How to brew Oolong well");
    },
  ],
  [
    "TiddlyWiki: delete, confirm",
    "/wiki",
    async (agent) => {
      await agent.click(button("Edit this tiddler", "Ceylon"));
      await agent.click(button("Delete this tiddler"));
      await agent.confirm();
      await agent.fill(textbox(""), "brew");
      await agent.see("5 matches");
    },
  ],
  [
    "Swagger UI: call with an option",
    "/swagger",
    async (agent) => {
      await agent.click(button("List teas"));
      await agent.click(button("Try it out"));
      await agent.select(combobox("", "colour"), "green");
      await agent.click(button("Execute"));
      await agent.see("Matcha Sencha");
    },
  ],
  [
    "Swagger UI: log in, call",
    "/swagger",
    async (agent) => {
      await agent.click(button("Authorize"));
      await agent.fill(textbox("Username"), "ada");
      await agent.fill(textbox("Password"), "steeped-4-minutes");
      await agent.click(button("Apply credentials"));
      await agent.click(button("Close"));
      await agent.click(button("List orders"));
      await agent.click(button("Try it out"));
      await agent.click(button("Execute"));
      await agent.see("seventeen");
    },
  ],
  [
    "RapiDoc (shadow DOM): log in, call",
    "/rapidoc",
    async (agent) => {
      await agent.fill(textbox("username"), "ada");
      await agent.fill(textbox("password"), "steeped-4-minutes");
      await agent.click(button("SET"));
      await agent.click(button("List orders"));
      await agent.click(button("TRY"));
      await agent.see("seventeen");
    },
  ],
  [
    "TinyMCE (frame): write, link, publish",
    "/editor",
    async (agent) => {
      await agent.fill(textbox("Rich Text Area"), "Fresh tea at");
      await agent.click(button("Insert/edit link"));
      await agent.fill(combobox("URL"), "/shop");
      await agent.fill(textbox("Text to display"), " our shop");
      await agent.click(button("Save"));
      await agent.click(button("Publish"));
      await agent.see("Published Fresh tea at our shop");
    },
  ],
  [
    "JSON Editor: expand, duplicate",
    "/json",
    async (agent) => {
      await agent.click(button("Expand all fields"));
      await agent.click(button("actions menu", "stock"));
      await agent.click(button("Duplicate"));
      await agent.see("object {3}");
    },
  ],
];
