// A low and a high, typed as people type numbers, and shown back before they are sent. Needs sides.js.
const SIZES = { trillion: 1e12, billion: 1e9, million: 1e6, thousand: 1e3, bn: 1e9, b: 1e9, m: 1e6, k: 1e3, "": 1 };
const LARGEST = 1e15;
const BETS = {
  "I take the wheel": "Then you are less than 90% sure. Widen your range, and choose again.",
  "No preference": "Then this is your 90% range.",
  "I take my range": "Then you are more than 90% sure. Narrow your range, and choose again.",
};
const digits = new Intl.NumberFormat(undefined, { maximumSignificantDigits: 15, numberingSystem: "latn" }).format;

// NaN for anything else. Only "2,500" and "2.500" can be read in two ways, and the browser's language decides.
function readNumber(text, unit = "") {
  const plain = text.normalize("NFKC").toLowerCase().replace(unit.toLowerCase(), "").replace(/[−–]/, "-");
  const [, sign, body, power = "", word] = plain.trim().match(/^([+-]?)\s*([\d.,'’\s]*\d)\.?(e[+-]?\d+)?\s*([a-z]*)$/) ?? [];
  if (!body) return NaN;
  const isGrouped = /^[1-9]\d{0,2}([.,'’\s])(\d{2,3}\1)*\d{3}$/;
  const endsInGroup = isGrouped.test(body) && body.replace(/\d/g, "") !== digits(0.5)[1];
  const [, whole = body, fraction = ""] = (!endsInGroup && body.match(/^(.*)[.,](\d+)$/)) || [];
  if (/\D/.test(whole) && !isGrouped.test(whole)) return NaN;
  return Number((Number(`${sign}${whole.replace(/\D/g, "")}.${fraction}${power}`) * SIZES[word]).toPrecision(15));
}

function amount(value, unit = "") {
  const word = Number(value.toPrecision(3)) === value && ["trillion", "billion", "million"].find((each) => Math.abs(value) >= SIZES[each]);
  return `${word ? `${digits(value / SIZES[word])} ${word}` : digits(value)} ${unit}`.trim();
}

class RangeInput {
  constructor(root, onAnswer) {
    root.innerHTML = `<form class="range">
      <p class="advice"><strong></strong> <span></span></p>
      <div class="pair">${`<label><span></span><input inputmode="decimal" autocomplete="off" maxlength="40" /><output></output></label>`.repeat(2)}</div>
      <div class="track" aria-hidden="true"><i></i><b></b></div>
      <fieldset><div class="row sizes"></div><div class="row narrow"></div><div class="row bet"></div>
      <p class="message" role="alert"></p><button class="filled send">I am 90% sure</button></fieldset></form>`;
    this.part = (name) => root.querySelector(name);
    this.fields = [...root.querySelectorAll("input")];
    // These leave the focus where it is, so that a phone's keypad stays open.
    const button = (textContent, onclick) => make("button", { type: "button", textContent, onclick, onmousedown: () => false });
    const edit = (change) => () => this.type(this.last, change(this.last.value));
    const scale = (end, by) => () => this.type(this.fields[end], amount(Number(((this.ends()[end] || 1) * by).toPrecision(2))));
    const sizes = ["thousand", "million", "billion"].map((word) => button(word, edit((text) => `${text.replace(/[a-z\s]+$/i, "")} ${word}`)));
    this.part(".sizes").append(...sizes, button("+/−", edit((text) => (text[0] === "-" ? text.slice(1) : `-${text}`))));
    this.part(".narrow").append(button("Surely over twice that", scale(0, 2)), button("Surely under half that", scale(1, 0.5)));
    this.part(".bet").append(...Object.entries(BETS).map(([choice, moral]) => button(choice, () => this.say(this.fault() ?? moral))));
    Object.assign(this.part("form"), {
      oninput: () => this.showBack(),
      onkeydown: (event) => event.stopPropagation(), // Streamlit would take letters for its shortcuts
      onsubmit: (event) => {
        event.preventDefault();
        const blank = this.fields.find((field) => !field.value.trim());
        blank?.focus();
        if (this.fault()) this.say(this.fault());
        else onAnswer(this.ends());
      },
    });
    this.part(".send").onclick = (event) => event.detail < 2; // not the rest of a double click on what was here before
    for (const field of this.fields) field.onfocus = () => (this.last = field);
  }

  ends() {
    return this.fields.map((field) => readNumber(field.value, this.unit));
  }

  fault() {
    const [low, high] = this.ends();
    for (const [index, end] of [low, high].entries()) {
      const [name, text] = [["low", "high"][index], this.fields[index].value.trim()];
      if (!text) return `Now give your ${name}.`;
      if (Number.isNaN(end)) return `Your ${name}, “${text}”, is not a number. Type one like 2500 or 2.5 million.`;
      if (Math.abs(end) > LARGEST) return `Your ${name} is too far from zero: the limit is ${amount(LARGEST)}.`;
    }
    return low > high ? `Your low, ${amount(low)}, is above your high, ${amount(high)}.` : null;
  }

  say(message) {
    write(this.part(".message"), message);
  }

  type(field, text) {
    field.value = text;
    this.showBack();
  }

  showBack() {
    this.ends().forEach((end, index) => write(this.fields[index].nextSibling, Number.isFinite(end) ? amount(end, this.unit) : this.unit));
    this.say("");
  }

  // What is being typed stays until the question or its `range` changes. With `truth`, the question is over.
  draw({ text, unit = "", title = "", advice = "", ends = ["Low", "High"], bet, start }, range, truth) {
    const [shown, isOver] = [JSON.stringify([text, range, truth]), truth !== undefined];
    if (shown === this.shown) return;
    Object.assign(this, { shown, unit, last: this.fields[0] });
    write(this.part(".advice strong"), title && `${title}.`);
    write(this.part(".advice span"), advice);
    this.fields.forEach((field, index) => {
      write(field.previousSibling, ends[index]);
      field.disabled = isOver;
      this.type(field, (range ?? start) ? amount((range ?? start)[index]) : "");
    });
    const showing = { ".advice": title, ".bet": bet, ".narrow": start, ".sizes": !start, fieldset: !isOver, ".track": isOver };
    for (const [name, isShown] of Object.entries(showing)) this.part(name).hidden = !isShown;
    if (!isOver) return;
    const [least, most] = [Math.min(range[0], truth), Math.max(range[1], truth)];
    const [low, high, at] = [...range, truth].map((value) => (most > least ? (100 * (value - least)) / (most - least) : 50));
    this.part(".track").style = `--low: ${low}%; --high: ${high}%; --at: ${at}%`;
    this.part(".track").classList.toggle("missed", truth < range[0] || truth > range[1]);
    write(this.part(".track b"), amount(truth, unit));
  }
}
