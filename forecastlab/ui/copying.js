export default function ({ data, parentElement: parent }) {
  parent.copied = data.text;
  if (!parent.querySelector("button")) copyButton(parent, data.label, () => parent.copied);
}
