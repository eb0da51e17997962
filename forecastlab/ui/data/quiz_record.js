// Send the quiz's record when it is not the one that the server has. A visitor without one sends nothing.
export default function ({ data, setTriggerValue }) {
  let text = "";
  try {
    text = localStorage.getItem(data.item) ?? "";
  } catch {
    // Storage can be blocked, as in some embeds.
  }
  if (text.length !== data.length || !text.startsWith(data.start)) setTriggerValue("record", { text });
}
