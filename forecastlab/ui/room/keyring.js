// What this browser holds: its own token, and the keys of the rooms that it runs.
const ITEM = "forecastlab.keyring";

function newToken() {
  // Unlike randomUUID, this also works over plain http.
  return [...crypto.getRandomValues(new Uint8Array(16))].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

export default function ({ data, setStateValue }) {
  // 0.1.0 stored the same without a version.
  const held = { version: 1, ...(JSON.parse(localStorage.getItem(ITEM)) ?? { token: newToken(), keys: {} }) };
  const keys = Object.entries({ ...held.keys, ...data.changes }).filter(([, key]) => key);
  held.keys = Object.fromEntries(keys.slice(-data.most));
  const text = JSON.stringify(held);
  localStorage.setItem(ITEM, text);
  if (text !== data.known) setStateValue("held", text);
}
