// Access tokens that Node's own crypto signs, for an issuer on loopback.
import assert from "node:assert/strict";
import { createHmac, generateKeyPairSync, sign } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { after, before, describe, test } from "node:test";
import { discoverOAuthProtectedResourceMetadata } from "@modelcontextprotocol/sdk/client/auth.js";
import { call, post, SHELLS, subjects } from "./support.mjs";

const AUDIENCE = "api://athena";
const PING = { jsonrpc: "2.0", id: 1, method: "ping" };
const KEYS = {
  rsa: generateKeyPairSync("rsa", { modulusLength: 2048 }),
  curve: generateKeyPairSync("ec", { namedCurve: "P-256" }),
  weak: generateKeyPairSync("rsa", { modulusLength: 1024 }),
};
const STRANGER = generateKeyPairSync("ec", { namedCurve: "P-256" }).privateKey;

async function mockIssuer() {
  const mock = { fetches: 0 };
  const server = createServer((request, response) => {
    const keys = Object.entries(KEYS).map(([kid, pair]) => ({
      kid,
      ...pair.publicKey.export({ format: "jwk" }),
    }));
    const documents = {
      "/.well-known/oauth-authorization-server/tenant": { issuer: mock.url, jwks_uri: `${mock.url}/keys` },
      "/tenant/keys": { keys },
    };
    if (request.url === "/tenant/keys") mock.fetches++;
    response.writeHead(request.url in documents ? 200 : 404).end(JSON.stringify(documents[request.url]));
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return Object.assign(mock, { url: `http://127.0.0.1:${server.address().port}/tenant` });
}

for (const [shell, start] of SHELLS) {
  describe(shell, () => {
    let issuer, server;
    before(async () => {
      issuer = await mockIssuer();
      const env = {
        ATHENA_OAUTH_ISSUER: issuer.url,
        ATHENA_OAUTH_AUDIENCE: AUDIENCE,
        ATHENA_OAUTH_SCOPE: "mcp",
      };
      server = await start({ env });
    });
    after(() => server.close());

    const now = () => Math.floor(Date.now() / 1000);
    function jwt(claims = {}, { kid = "rsa", alg = "RS256", key = KEYS[kid].privateKey, signer } = {}) {
      const usual = { iss: issuer.url, aud: AUDIENCE, sub: "ana", scope: "openid mcp", exp: now() + 3600 };
      const parts = [
        { alg, kid },
        { ...usual, ...claims },
      ];
      const signed = parts.map((part) => Buffer.from(JSON.stringify(part)).toString("base64url")).join(".");
      const signature =
        signer?.(signed) ?? sign("sha256", Buffer.from(signed), { key, dsaEncoding: "ieee-p1363" });
      return { token: `${signed}.${signature.toString("base64url")}` };
    }

    test("a client finds the issuer from the refusal", async () => {
      const { headers } = await post(server, PING, { headers: { authorization: undefined } });
      const resourceMetadataUrl = /resource_metadata="(.*?)"/.exec(headers["www-authenticate"])[1];
      const metadata = await discoverOAuthProtectedResourceMetadata(server.url, { resourceMetadataUrl });
      assert.deepEqual([metadata.resource, metadata.authorization_servers], [server.url, [issuer.url]]);
    });

    test("RS256, ES256 and static tokens all pass", async () => {
      const other = { aud: ["other", AUDIENCE], scope: undefined, scp: ["mcp"] };
      for (const who of [jwt(), jwt(other, { kid: "curve", alg: "ES256" }), {}]) {
        assert.equal((await post(server, PING, who)).status, 200);
      }
    });

    test("signature, issuer, audience and times are checked", async () => {
      const publicKey = KEYS.rsa.publicKey.export({ format: "pem", type: "spki" });
      const [header, , signature] = jwt().token.split(".");
      const altered = [header, jwt({ sub: "root" }).token.split(".")[1], signature].join(".");
      for (const [who, cause] of [
        [{ token: altered }, /signature/],
        [jwt({}, { kid: "curve", alg: "ES256", key: STRANGER }), /signature/],
        [jwt({}, { kid: "weak" }), /signature/],
        [jwt({}, { alg: "none", signer: () => Buffer.alloc(0) }), /RS256/],
        [
          jwt({}, { alg: "HS256", signer: (text) => createHmac("sha256", publicKey).update(text).digest() }),
          /RS256/,
        ],
        [jwt({ iss: `${issuer.url}2` }), /issuer/],
        [jwt({ aud: "api://other" }), /audience/],
        [jwt({ aud: undefined }), /audience/],
        [jwt({ exp: now() - 5 }), /expired/],
        [jwt({ exp: undefined }), /expiry/],
        [jwt({ nbf: now() + 3600 }), /not valid yet/],
        [jwt({ sub: undefined }), /subject/],
      ]) {
        const { status, headers } = await post(server, PING, who);
        assert.equal(status, 401, cause.source);
        assert.match(/error_description="(.*)"/.exec(headers["www-authenticate"])[1], cause);
      }
      const { status, headers } = await post(server, PING, jwt({ scope: "openid" }));
      assert.equal(status, 403);
      assert.match(headers["www-authenticate"], /scope="mcp", error="insufficient_scope"/);
      assert.equal(issuer.fetches, 1);
    });

    test("an issuer whose keys cannot be found is explained", async (t) => {
      const iss = `${issuer.url}-typo`;
      const lost = await start({ env: { ATHENA_OAUTH_ISSUER: iss, ATHENA_OAUTH_AUDIENCE: AUDIENCE } });
      t.after(() => lost.close());
      const { status, text } = await post(lost, PING, jwt({ iss }));
      assert.equal(status, 503);
      assert.match(text, /openid-configuration answers with status 404/);
    });

    test("a subject has its own sessions, even one that is called like a static token", async () => {
      const create = { action: "create", sessionId: "task" };
      await call(server, "session_management", create);
      await assert.rejects(subjects(server, "task", jwt({ sub: "default" })), /not found/);
      assert.ok(
        (await call(server, "session_management", create, jwt({ scope: "mcp athena:read" }))).isError,
      );
      await call(server, "session_management", create, jwt());
      assert.deepEqual(await subjects(server, "task", jwt({ jti: "refreshed" })), []);
    });
  });
}
