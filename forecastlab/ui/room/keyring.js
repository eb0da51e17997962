// What this browser holds: its own token, and the keys of the rooms that it runs. Needs copies.js.
const ITEM = "forecastlab.keyring";

function newToken() {
  // Unlike randomUUID, this also works over plain http.
  return [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

export default function ({ data, setStateValue }) {
  // Read pair by pair, so that a damaged item keeps what is still whole. 0.1.0 stored the same without a version.
  const pairs = [...(localStorage.getItem(ITEM) ?? "").matchAll(/"(token|\w{8})":\s*"([^"]{16,})"/g)];
  const { token = newToken(), ...keys } = Object.fromEntries(pairs.map((pair) => pair.slice(1)));
  const kept = Object.entries({ ...keys, ...data.changes }).filter(([, key]) => key);
  const text = JSON.stringify({ version: 1, token, keys: Object.fromEntries(kept.slice(-data.most)) });
  localStorage.setItem(ITEM, text);
  for (const [code, key] of Object.entries(data.changes)) if (!key) withCopies((copies) => copies.delete(code));
  if (text !== data.known) setStateValue("held", text);
}
