// Stores the copy that it is given, hands back the one that is wanted, or lists them all. Needs copies.js.
async function reply({ copy, wanted }, element) {
  if (copy) {
    if (copy.file !== element.stored) await withCopies((copies) => copies.put(copy));
    element.stored = copy.file;
    return null;
  }
  const all = await withCopies((copies) => copies.getAll());
  const live = all.filter(({ expires }) => 1000 * expires > Date.now());
  for (const each of all) if (!live.includes(each)) await withCopies((copies) => copies.delete(each.code));
  if (wanted) return live.find(({ code }) => code === wanted)?.file ?? "";
  return JSON.stringify(Object.fromEntries(live.map(({ code, title }) => [code, title])));
}

export default function ({ data, parentElement, setStateValue }) {
  reply(data, parentElement)
    .catch(() => "")
    .then((text) => (text !== null) !== data.answered && setStateValue("reply", text));
}
