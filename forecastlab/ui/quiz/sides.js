// One tap picks a side and says how sure. An answer is the percent given to the first side.
const SURENESS = [60, 70, 80, 90, 100];

// Screen readers announce every write to a live region, even of the same text.
function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function byId(root) {
  return Object.fromEntries([...root.querySelectorAll("[id]")].map((element) => [element.id, element]));
}

class Sides {
  constructor(root, onAnswer) {
    // The second click of a double click would answer the question that the first brought up.
    const button = (value, textContent) =>
      make("button", { value, textContent, onclick: (event) => event.detail > 1 || onAnswer(value) });
    const side = (percentOf) => {
      const row = make("div", { className: "row" }, ...SURENESS.map((sure) => button(percentOf(sure), `${sure}%`)));
      return make("div", { className: "side" }, make("p", {}, make("strong"), make("span")), row);
    };
    this.sides = [side((sure) => sure), side((sure) => 100 - sure)];
    root.replaceChildren(this.sides[0], button(50, "50%: could be either"), this.sides[1]);
    this.buttons = [...root.querySelectorAll("button")];
  }

  // With `truth`, the question is over: it gives the figures, and which side was right.
  draw(names, percent, truth) {
    this.sides.forEach((side, index) => {
      const right = truth?.outcome === 1 - index;
      write(side.querySelector("strong"), `${right ? "✓ " : ""}${names[index]}`);
      write(side.querySelector("span"), truth?.facts[index] ?? "");
      side.classList.toggle("right", right);
      for (const button of side.querySelectorAll("button")) button.ariaLabel = `${names[index]}, ${button.textContent} sure`;
    });
    for (const button of this.buttons) {
      button.classList.toggle("filled", Number(button.value) === percent);
      button.ariaPressed = Number(button.value) === percent;
      button.disabled = Boolean(truth);
    }
  }
}
