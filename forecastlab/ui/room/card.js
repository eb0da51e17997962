// One question at a time. A change stays "unsent", and is sent again and again, until the server's receipt comes back.
const PAUSE_MS = 250;
const RETRY_MS = 3000;
const THUMB_PX = 32;
const cards = new WeakMap();

function meaning(percent) {
  if (percent === null) return "Slide or tap to answer";
  if (percent === 50) return "as likely as not";
  const [side, chance] = percent > 50 ? ["yes", percent] : ["no", 100 - percent];
  if (chance === 100) return `certainly ${side}`;
  return `${chance >= 90 ? "very likely" : chance >= 65 ? "probably" : "leaning"} ${side}`;
}

class Card {
  constructor(root, data) {
    this.data = data;
    this.item = `forecastlab.unsent.${data.entry}`;
    this.unsent = JSON.parse(sessionStorage.getItem(this.item)) ?? {};
    this.batch = Math.random();
    this.numbers = data.questions.map((_, index) => index + 1);
    this.number = this.firstGap() ?? 1;
    this.el = Object.fromEntries([...root.querySelectorAll("[id]")].map((element) => [element.id, element]));
    this.el.card = root.querySelector(".card");
    this.wire();
    this.sendSoon(PAUSE_MS);
  }

  wire() {
    const { el } = this;
    el.slider.oninput = () => this.set(el.slider.valueAsNumber);
    el.slider.onpointerdown = () => (this.batchAtPress = this.batch);
    el.slider.onpointerup = (event) => this.batchAtPress === this.batch && this.tapped(event.offsetX);
    el.less.onclick = () => this.set(Math.max(0, el.slider.valueAsNumber - 1));
    el.more.onclick = () => this.set(Math.min(100, el.slider.valueAsNumber + 1));
    el.clear.onclick = () => this.set(null);
    el.back.onclick = () => this.go(this.number - 1);
    el.next.onclick = () => this.go(this.following());
    for (const preset of el.presets.children) preset.onclick = () => this.set(Number(preset.value));
    el.overview.replaceChildren(...this.numbers.map(() => document.createElement("button")));
    for (const number of this.numbers) el.overview.children[number - 1].onclick = () => this.go(number);
  }

  // A tap that the slider ignored is still a choice: one on the resting thumb or, on an iPhone, one on the track.
  tapped(x) {
    const { clientWidth, valueAsNumber } = this.el.slider;
    const pixelsPerPoint = (clientWidth - THUMB_PX) / 100;
    const pointed = Math.min(100, Math.max(0, Math.round((x - THUMB_PX / 2) / pixelsPerPoint)));
    this.set(Math.abs(pointed - valueAsNumber) * pixelsPerPoint <= THUMB_PX / 2 ? valueAsNumber : pointed);
  }

  receive({ data, setTriggerValue }) {
    this.data = data;
    this.trigger = setTriggerValue;
    if (data.receipt === this.batch) this.keep({});
    if (data.open) {
      this.late = 0;
    } else {
      this.late ||= Object.entries(this.unsent).filter(([n, percent]) => percent !== (data.answers[n] ?? null)).length;
      this.keep({});
    }
    this.draw();
  }

  answer(number) {
    return number in this.unsent ? this.unsent[number] : (this.data.answers[number] ?? null);
  }

  firstGap() {
    return this.numbers.find((number) => this.answer(number) === null);
  }

  following() {
    return this.number < this.numbers.length ? this.number + 1 : this.firstGap();
  }

  go(number) {
    this.number = number;
    this.draw();
    this.el.card.scrollIntoView({ block: "nearest", behavior: "smooth" });
  }

  set(percent) {
    this.keep({ ...this.unsent, [this.number]: percent });
    this.batch = Math.random();
    this.sendSoon(PAUSE_MS);
    this.draw();
  }

  keep(unsent) {
    this.unsent = unsent;
    this.tries = 0;
    sessionStorage.setItem(this.item, JSON.stringify(unsent));
  }

  sendSoon(delay) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      if (!Object.keys(this.unsent).length) return;
      this.trigger("batch", { id: this.batch, answers: this.unsent });
      this.tries = (this.tries ?? 0) + 1;
      this.sendSoon(RETRY_MS);
      this.draw();
    }, delay);
  }

  draw() {
    this.el.card.hidden = !this.data.open;
    this.drawQuestion();
    this.drawOverview();
  }

  drawQuestion() {
    const { el, number } = this;
    const percent = this.answer(number);
    const waiting = number in this.unsent;
    write(el.place, `Question ${number} of ${this.numbers.length}`);
    write(el.question, this.data.questions[number - 1]);
    write(el.status, waiting ? (this.tries > 1 ? "Not saved yet" : "Saving…") : percent === null ? "" : "✓ Saved");
    el.status.className = waiting ? "unsaved" : "saved";
    write(el.percent, percent === null ? "?" : `${percent}%`);
    write(el.meaning, meaning(percent));
    el.slider.value = percent ?? 50;
    el.slider.classList.toggle("untouched", percent === null);
    el.slider.style.setProperty("--fill", `${percent ?? 0}%`);
    el.slider.setAttribute("aria-valuetext", percent === null ? "No answer" : `${percent}%`);
    for (const preset of el.presets.children) preset.classList.toggle("filled", Number(preset.value) === percent);
    el.back.disabled = number === 1;
    el.clear.disabled = percent === null;
    const nowhereToGo = [undefined, number].includes(this.following());
    if (nowhereToGo && el.next.matches(":focus")) el.slider.focus();
    el.next.disabled = nowhereToGo;
    el.next.classList.toggle("filled", percent !== null && !nowhereToGo);
    write(el.next, percent === null ? "Skip" : this.following() ? "Next" : "No more questions");
  }

  drawOverview() {
    const { el, data } = this;
    for (const number of this.numbers) {
      const [button, percent] = [el.overview.children[number - 1], this.answer(number)];
      write(button, `Q${number}\n${percent === null ? "–" : `${percent}%`}`);
      button.classList.toggle("filled", percent !== null && !(number in this.unsent));
      button.setAttribute("aria-current", data.open && number === this.number);
      button.disabled = !data.open;
    }
    const saved = Object.keys(data.answers).length;
    let note = data.open ? "You can change them until the room closes." : "";
    if (data.open && saved === this.numbers.length) note = `All done: watch the screen. ${note}`;
    if (this.tries > 1) note = "Waiting for a connection to save the rest. Keep this page open.";
    if (this.late) note = `${this.late} more ${this.late > 1 ? "changes" : "change"} came too late to count.`;
    write(el.progress, `${saved} of ${this.numbers.length} answers saved. ${note}`);
  }
}

// Screen readers announce every write to a live region, even of the same text.
function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

export default function (component) {
  const { parentElement, data } = component;
  if (!cards.has(parentElement)) cards.set(parentElement, new Card(parentElement, data));
  const card = cards.get(parentElement);
  card.receive(component);
  return () => clearTimeout(card.timer);
}
