import { generateKeyPairSync } from "node:crypto";
import canonicalize from "canonicalize";
import nacl from "tweetnacl";
import { describe, expect, it } from "vitest";
import { isWeakKey, verifyEd25519 } from "../../../checker/crypto/ed25519.js";
import { readPublicKey } from "../../../checker/crypto/index.js";
import { readKeyFile } from "../../../checker/crypto/keys.js";
import { Sha256 } from "../../../checker/crypto/sha256.js";
import { decodeBase64 } from "../../../checker/input/base64.js";
import { examine } from "../../../checker/node/index.js";
import { edited, enveloped, halfPlanes, sha256, signed, signer, stranger } from "../../../scripts/vectors/sample.js";
import { checked, refusal } from "../support.js";

const bytes = (hex) => new Uint8Array(Buffer.from(hex, "hex"));
const pemOf = (hex) =>
  `-----BEGIN PUBLIC KEY-----\n${Buffer.from(`302a300506032b6570032100${hex}`, "hex").toString("base64")}\n-----END PUBLIC KEY-----\n`;

describe("RFC 8032, section 7.1", () => {
  it.each([
    [
      "TEST 1",
      "d75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a",
      "",
      "e5564300c360ac729086e2cc806e828a84877f1eb8e5d974d873e065224901555fb8821590a33bacc61e39701cf9b46bd25bf5f0595bbe24655141438e7a100b",
    ],
    [
      "TEST 2",
      "3d4017c3e843895a92b70aa74d1b7ebc9c982ccf2ec4968cc0cd55f12af4660c",
      "72",
      "92a009a9f0d4cab8720e820b5f642540a2b27b5416503f8fb3762223ebdb69da085ac1e43e15996e458f3613d0f11d8c387b2eaeb4302aeeb00d291612bb0c00",
    ],
    [
      "TEST 3",
      "fc51cd8e6218a1a38da47ed00230f0580816ed13ba3303ac5deb911548908025",
      "af82",
      "6291d657deec24024827e69c3abe01a30ce548a284743a445e3680d7db5ac3ac18ff9b538d16f290ae67f760984dc6594a7c15e9716ed28dc027beceea1ec40a",
    ],
    [
      "TEST SHA(abc)",
      "ec172b93ad5e563bf4932c70e1245034c35467ef2efd4d64ebf819683467e2bf",
      "ddaf35a193617abacc417349ae20413112e6fa4e89a97ea20a9eeee64b55d39a2192992a274fc1a836ba3c23a3feebbd454d4423643ce80e2a9ac94fa54ca49f",
      "dc2a4459e7369633a52b1bf277839a00201009a3efbf3ecb69bea2186c26b58909351fc9ac90b3ecfdfbc7c66431e0303dca179c138ac17ad9bef1177331a704",
    ],
  ])("%s verifies, and not for another message", (_, key, message, signature) => {
    expect(verifyEd25519(bytes(message), bytes(signature), bytes(key))).toBe(true);
    expect(verifyEd25519(bytes(`${message}00`), bytes(signature), bytes(key))).toBe(false);
  });
});

describe("weak keys", () => {
  const identity = `01${"00".repeat(31)}`;

  it.each([
    ["order 1", identity],
    ["order 1, with a sign on x = 0", `01${"00".repeat(30)}80`],
    ["order 2", `ec${"ff".repeat(30)}7f`],
    ["order 4", "00".repeat(32)],
    ["order 4, negated", `${"00".repeat(31)}80`],
    ["order 8", "26e8958fc2b227b045c3f489f2ef98f0d5dfac05d3c63339b13802886d53fc05"],
    ["order 8, negated", "26e8958fc2b227b045c3f489f2ef98f0d5dfac05d3c63339b13802886d53fc85"],
    ["order 8, the other", "c7176a703d4dd84fba3c0b760d10670f2a2053fa2c39ccc64ec7fd7792ac037a"],
    ["order 8, the other negated", "c7176a703d4dd84fba3c0b760d10670f2a2053fa2c39ccc64ec7fd7792ac03fa"],
    ["y = p", `ed${"ff".repeat(30)}7f`],
    ["y = p + 3", `f0${"ff".repeat(30)}7f`],
  ])("%s is refused", async (_, key) => {
    expect(await checked(edited(), { keys: [pemOf(key)] })).toMatchObject(refusal("signature", "small order"));
  });

  it("would let tweetnacl alone accept a signature that nobody made", () => {
    const forgery = [bytes("00"), bytes(identity + "00".repeat(32)), bytes(identity)];
    expect(nacl.sign.detached.verify(...forgery)).toBe(true);
    expect(verifyEd25519(...forgery)).toBe(false);
  });

  it("are not found among ordinary ones", () => {
    const keys = Array.from({ length: 8 }, (_, seed) => nacl.sign.keyPair.fromSeed(new Uint8Array(32).fill(seed)));
    expect(keys.filter(({ publicKey }) => isWeakKey(publicKey))).toEqual([]);
  });
});

describe("key files", () => {
  it.each([
    ["as OpenSSL writes it", Buffer.from(signer.pem)],
    ["with CRLF and a byte-order mark", Buffer.from(`\ufeff${signer.pem.replaceAll("\n", "\r\n")}`)],
    ["with text around it", Buffer.from(`release key\n${signer.pem}ED25519 Public-Key:\n`)],
    ["on one line", Buffer.from(signer.pem.replaceAll("\n", " "))],
    ["in UTF-16", Buffer.from(`\ufeff${signer.pem}`, "utf16le")],
  ])("are read %s", (_, file) => {
    const raw = bytes("d75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a");
    expect(readPublicKey(readKeyFile(file, "k.pub"))).toEqual({ raw, keyid: signer.keyid });
  });

  const other = (type, options, encoding = "spki") =>
    generateKeyPairSync(type, options).publicKey.export({ type: encoding, format: "pem" });

  it.each([
    ["a private key", signer.privateKey.export({ type: "pkcs8", format: "pem" })],
    ["an RSA key", other("rsa", { modulusLength: 1024 })],
    ["an RSA key", other("rsa", { modulusLength: 1024 }, "pkcs1")],
    ["an ECDSA key", other("ec", { namedCurve: "P-256" })],
    ["an X25519 key", other("x25519")],
    ["an Ed448 key", other("ed448")],
    ["an OpenSSH key", "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5"],
    ["damaged", signer.pem.slice(0, 60)],
    ["damaged", signer.pem.replace("MCow", "MC")],
    ["empty", ""],
    ["not a PEM key", "release.pub"],
  ])("are named as %s", async (words, pem) => {
    expect(await checked(edited(), { keys: [pem] })).toMatchObject(refusal("unreadable", words));
  });
});

describe("several signers and keys", () => {
  it("any one key suffices, and the verdict says which", async () => {
    expect(await checked(edited(), { keys: [stranger.pem, signer.pem] })).toMatchObject({ keyid: signer.keyid });
    expect(await checked(edited(), { keys: [stranger.pem + signer.pem] })).toMatchObject({ keyid: signer.keyid });
    const both = signed(halfPlanes(), [signer, stranger]);
    expect(await checked(both, { keys: [stranger.pem] })).toMatchObject({ keyid: stranger.keyid });
  });

  it("a keyid is never taken on trust", async () => {
    const certificate = signed(halfPlanes(), [stranger]);
    certificate.signatures[0].keyid = signer.keyid;
    expect(await checked(certificate)).toMatchObject(refusal("signature", "not valid"));
    const waived = await checked(certificate, { keys: [], noSignature: true });
    expect(waived).toMatchObject({ ok: true, keyid: null, checked: { signature: false } });
  });

  it("another's broken signature does no harm", async () => {
    const certificate = edited();
    certificate.signatures.unshift({ keyid: signer.keyid, sig: "?" });
    expect(await checked(certificate)).toMatchObject({ ok: true });
  });
});

describe("a DSSE envelope", () => {
  const examined = (envelope) => examine(Buffer.from(JSON.stringify(envelope)), { keys: [signer.pem] });
  const payload = canonicalize(halfPlanes());

  it("gives back the readable certificate", async () => {
    expect((await examined(enveloped(payload))).certificate).toEqual(edited());
  });

  it("may leave out keyid, and have fields of its own", async () => {
    const envelope = enveloped(payload);
    envelope.signatures = [{ sig: envelope.signatures[0].sig, cert: "" }];
    expect(await examined(envelope)).toMatchObject({ ok: true });
  });

  it("is verified on its own bytes, whose signature then fits no readable certificate", async () => {
    const pretty = await examined(enveloped(JSON.stringify(halfPlanes(), null, 2)));
    expect(pretty).toMatchObject({ ok: true, certificate: { signatures: [] } });
  });

  it("is as strict about its payload", async () => {
    const twice = payload.replace('"bits":', '"bits":"1","bits":');
    expect(await examined(enveloped(twice))).toMatchObject(refusal("proof", '"bits" twice'));
    expect(await examined({ ...enveloped(payload), payload: "*" })).toMatchObject(refusal("unreadable", "base64"));
  });
});

const counting = (length) => Uint8Array.from({ length }, (_, index) => (index * 83 + 251) % 256);

describe("base64", () => {
  it("reads what Node writes, in both alphabets", () => {
    for (let length = 0; length < 70; length++) {
      const written = ["base64", "base64url"].map((kind) => Buffer.from(counting(length)).toString(kind));
      expect(written.map(decodeBase64)).toEqual([counting(length), counting(length)]);
    }
  });

  it.each(["A", "AA=", "AAA==", "AAAA====", "AB==", "AAB=", "AA==AA==", "AA AA", "AAAA\n", "+_AA", "=", "ÀÀÀÀ"])(
    "refuses %j",
    (text) => expect(decodeBase64(text)).toBeUndefined(),
  );
});

it("SHA-256 agrees with Node's across block boundaries, however the bytes are split", () => {
  for (let length = 0; length < 200; length++) {
    for (const piece of [1, 37, 64, 130]) {
      const hash = new Sha256();
      for (let start = 0; start < length; start += piece) hash.update(counting(length).subarray(start, start + piece));
      expect(hash.hex()).toBe(sha256(counting(length)));
    }
  }
});
