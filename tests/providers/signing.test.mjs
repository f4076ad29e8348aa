// AWS's own signer and Node's crypto check the credentials that Athena makes.
import assert from "node:assert/strict";
import { generateKeyPairSync, verify } from "node:crypto";
import { join } from "node:path";
import { test } from "node:test";
import { Sha256 } from "@smithy/core/checksum";
import { SignatureV4 } from "@smithy/signature-v4";
import { cli, folder, stdio } from "../support/athena.mjs";
import { recorder, textOf } from "./support.mjs";

for (const [model, sessionToken, suffix] of [
  ["us.anthropic.claude-haiku-4-5-20251001-v1:0", undefined, ""],
  ["arn:aws:bedrock:eu-west-1:1:inference-profile/a b", "FwoG/session+token==", "/gate?b=2&a=1"],
]) {
  test(`SigV4 matches AWS's signer for ${model}`, async () => {
    const mock = await recorder();
    const credentials = { accessKeyId: "AKIDEXAMPLE", secretAccessKey: "wJalr/K7MDENG+bPxRfi", sessionToken };
    const env = {
      BEDROCK_API_KEY: "on",
      BEDROCK_MODEL_DEFAULT: model,
      BEDROCK_BASE_URL: mock.url + suffix,
      AWS_REGION: "eu-west-1",
      AWS_ACCESS_KEY_ID: credentials.accessKeyId,
      AWS_SECRET_ACCESS_KEY: credentials.secretAccessKey,
      AWS_SESSION_TOKEN: sessionToken ?? "",
    };
    await cli(["think", "Why 日本語?"], { env });
    const [{ url, headers, text }] = mock.requests;
    const { pathname, searchParams } = new URL(url, mock.url);
    const signer = new SignatureV4({
      credentials,
      region: "eu-west-1",
      service: "bedrock",
      sha256: Sha256,
      applyChecksum: false,
    });
    const request = {
      method: "POST",
      path: pathname,
      query: Object.fromEntries(searchParams),
      headers: { host: headers.host, "content-type": headers["content-type"] },
      body: text,
    };
    const moment = headers["x-amz-date"].replace(/(....)(..)(..)T(..)(..)/, "$1-$2-$3T$4:$5:");
    const signed = await signer.sign(request, { signingDate: new Date(moment) });
    assert.equal(headers.authorization, signed.headers.authorization);
    assert.equal(headers["x-amz-security-token"], sessionToken);
  });
}

const { privateKey, publicKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
const account = (url) => ({
  type: "service_account",
  project_id: "own-project",
  client_email: "athena@own-project.example",
  private_key: privateKey.export({ type: "pkcs8", format: "pem" }),
  token_uri: `${url}/token`,
});

test("a service account is traded once for a token that no error shows", async () => {
  const mock = await recorder(({ url, headers }, response) => {
    if (url === "/token") response.end('{"access_token":"minted-by-mock","expires_in":3600}');
    else response.writeHead(403).end(`${headers.authorization} may not`);
  });
  const json = JSON.stringify(account(mock.url), null, 2);
  const saved = folder({ "key.json": `\ufeff${json.replaceAll("\n", "\r\n")}\r\n\r\n` });
  for (const source of [
    { VERTEX_SERVICE_ACCOUNT: json },
    { GOOGLE_APPLICATION_CREDENTIALS: join(saved, "key.json") },
  ]) {
    const athena = stdio({ env: { ...source, VERTEX_MODEL_DEFAULT: "m", VERTEX_BASE_URL: mock.url } });
    await athena.initialize();
    const results = await Promise.all([1, 2].map(() => athena.call("think", { prompt: "Why?" })));
    await athena.close();
    assert.match(textOf(results[0]), /HTTP 403: Bearer \[REDACTED\] may not/);

    const [trade, ...calls] = mock.requests.splice(0);
    assert.equal(calls.length, 2);
    for (const call of calls) {
      assert.equal(call.headers.authorization, "Bearer minted-by-mock");
      assert.match(call.url, /^\/v1\/projects\/own-project\/locations\/global\/publishers\/google\//);
    }
    const form = new URLSearchParams(trade.text);
    assert.equal(form.get("grant_type"), "urn:ietf:params:oauth:grant-type:jwt-bearer");
    const [header, claims, signature] = form.get("assertion").split(".");
    assert.ok(
      verify("sha256", Buffer.from(`${header}.${claims}`), publicKey, Buffer.from(signature, "base64url")),
    );
    const { iat, exp, ...rest } = JSON.parse(Buffer.from(claims, "base64url"));
    assert.equal(exp - iat, 3600);
    assert.deepEqual(rest, {
      iss: "athena@own-project.example",
      scope: "https://www.googleapis.com/auth/cloud-platform",
      aud: `${mock.url}/token`,
    });
  }
});

test("a damaged service account is named, and not quoted", async () => {
  const mock = await recorder();
  for (const [key, expected] of [
    [JSON.stringify({ ...account(mock.url), private_key: "hunter2" }), /no RSA key/],
    ['{"private_key": hunter2', /is not JSON/],
    ["hunter2", /neither JSON nor a readable file/],
  ]) {
    const env = { VERTEX_SERVICE_ACCOUNT: key, VERTEX_MODEL_DEFAULT: "m", VERTEX_BASE_URL: mock.url };
    const { stderr } = await cli(["think", "Why?"], { env });
    assert.match(stderr, expected);
    assert.match(stderr, /Check VERTEX_SERVICE_ACCOUNT/);
    assert.doesNotMatch(stderr, /hunter2/);
  }
  assert.equal(mock.requests.length, 0);
});
