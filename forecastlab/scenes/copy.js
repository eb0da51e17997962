// The newer clipboard is withheld on plain http, which is how a classroom reaches a laptop.
function copyButton(parent, label, text) {
  const button = parent.appendChild(Object.assign(document.createElement("button"), { textContent: label, ariaLive: "polite" }));
  button.onclick = () => {
    addEventListener("copy", (event) => (event.clipboardData.setData("text/plain", text()), event.preventDefault()), { once: true });
    button.textContent = document.execCommand("copy") ? "Copied" : "Select it to copy";
    setTimeout(() => (button.textContent = label), 2000);
  };
}
