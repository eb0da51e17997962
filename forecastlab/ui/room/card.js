// One question at a time: a chance, two sides, a range, or a lesson's guess. The outbox is sent until a receipt comes back.
const PAUSE_MS = 250;
const RETRY_MS = 3000;
const LINGER_MS = 450;
const THUMB_PX = 32;
const CHANCE = { low: 0, high: 100, step: 1, format: "%d%%" };
const cards = new WeakMap();

function meaning(percent) {
  if (percent === 50) return "as likely as not";
  const [side, chance] = percent > 50 ? ["yes", percent] : ["no", 100 - percent];
  if (chance === 100) return `certainly ${side}`;
  return `${chance >= 90 ? "very likely" : chance >= 65 ? "probably" : "leaning"} ${side}`;
}

// The part of Python's % that scales use.
function written(value, { format }) {
  return format.replace(/%(?:d|\.(\d)f)/, (_, places) => value.toFixed(places ?? 0)).replace("%%", "%");
}

class Card {
  constructor(root, data) {
    this.outbox = new Outbox(data.room, data.name);
    this.el = byId(root);
    this.sides = new Sides(this.el.sides, (percent) => this.pick(percent));
    this.range = new RangeInput(this.el.range, (ends) => this.pick(ends));
    this.wire();
  }

  wire() {
    const { el } = this;
    el.slider.oninput = () => this.set(el.slider.valueAsNumber);
    el.slider.onpointerdown = () => (this.moved = false);
    el.slider.onpointerup = (event) => this.moved || this.tapped(event.offsetX);
    el.less.onclick = () => this.slideTo(el.slider.valueAsNumber - this.scale.step);
    el.more.onclick = () => this.slideTo(el.slider.valueAsNumber + this.scale.step);
    el.clear.onclick = () => this.set(null);
    el.back.onclick = (event) => event.detail > 1 || this.go(this.number - 1);
    el.next.onclick = (event) => event.detail > 1 || this.moveOn();
    for (const preset of el.presets.children) preset.onclick = () => this.set(Number(preset.value));
    el.understood.onclick = () => {
      this.outbox.change((held) => (held.late = []));
      this.draw();
    };
  }

  get question() {
    return this.data.questions[this.number - 1];
  }

  get scale() {
    return this.question.scale ?? CHANCE;
  }

  receive({ data, setTriggerValue }) {
    const isNew = data.round !== this.data?.round || data.questions.length !== this.numbers.length;
    if (data.open && (isNew || !this.data.open)) this.outbox.retry(data.round);
    this.data = data;
    this.trigger = setTriggerValue;
    if (this.batch && data.receipt?.id === this.batch.id) {
      this.outbox.settle(this.batch.answers, data.receipt.late);
      Object.assign(this, { batch: null, isCutOff: false, outdated: false });
    }
    if (isNew) this.startRound();
    this.sendSoon(this.batch ? RETRY_MS : PAUSE_MS);
    this.draw();
  }

  startRound() {
    clearTimeout(this.lingering);
    this.numbers = this.data.questions.map((_, index) => index + 1);
    this.number = this.firstGap() ?? 1;
    this.el.overview.replaceChildren(...this.numbers.map((n) => make("button", { onclick: () => this.go(n) })));
  }

  // Another tab may have answered, so what the server last said cannot be shown as saved until it says so again.
  doubt(delay) {
    Object.assign(this, { batch: null, outdated: true });
    this.sendSoon(delay);
    this.draw();
  }

  placeOf(number) {
    return `${this.data.round}.${number}`;
  }

  answer(number, unsent = this.outbox.read().unsent) {
    return this.placeOf(number) in unsent ? unsent[this.placeOf(number)] : (this.data.answers[number] ?? null);
  }

  firstGap() {
    const { unsent } = this.outbox.read();
    return this.numbers.find((number) => this.answer(number, unsent) === null);
  }

  following() {
    return this.number < this.numbers.length ? this.number + 1 : this.firstGap();
  }

  // A range that is typed but not yet sent goes first, or it would be lost.
  moveOn() {
    const unchanged = String(this.answer(this.number) ?? this.question.start ?? [NaN, NaN]);
    if (this.el.range.hidden || String(this.range.ends()) === unchanged) this.go(this.following());
    else this.el.range.querySelector("form").requestSubmit();
  }

  go(number) {
    clearTimeout(this.lingering);
    this.number = number;
    this.draw();
    this.el.card.scrollIntoView({ block: "nearest", behavior: "smooth" });
  }

  // A tap that the slider ignored is still a choice: one on the resting thumb or, on an iPhone, one on the track.
  tapped(x) {
    const [{ clientWidth, valueAsNumber }, { low, high }] = [this.el.slider, this.scale];
    const pixelsPerUnit = (clientWidth - THUMB_PX) / (high - low);
    const pointed = low + (x - THUMB_PX / 2) / pixelsPerUnit;
    this.slideTo(Math.abs(pointed - valueAsNumber) * pixelsPerUnit <= THUMB_PX / 2 ? valueAsNumber : pointed);
  }

  // The slider keeps a value within its ends and on its steps.
  slideTo(value) {
    this.el.slider.value = value;
    this.set(this.el.slider.valueAsNumber);
  }

  pick(value) {
    this.set(value);
    clearTimeout(this.lingering);
    this.lingering = setTimeout(() => this.following() && this.go(this.following()), LINGER_MS);
  }

  set(value) {
    this.outbox.put(this.placeOf(this.number), value);
    Object.assign(this, { batch: null, moved: true });
    this.sendSoon(PAUSE_MS);
    this.draw();
  }

  sendSoon(delay) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      const { unsent } = this.outbox.read();
      if (!Object.keys(unsent).length && !this.outdated) return;
      if (this.batch) this.isCutOff = true;
      this.batch ??= { id: Math.random(), answers: unsent };
      this.trigger("batch", this.batch);
      this.sendSoon(RETRY_MS);
      this.draw();
    }, delay);
  }

  draw() {
    const { el, data } = this;
    const { unsent, late } = this.outbox.read();
    el.late.hidden = !late.length;
    const named = late.map((place) => place.replace(/(\d+)\.(\d+)/, (_, round, n) => `Q${n}${round == data.round ? "" : ` of round ${round}`}`));
    write(el.missed, late.length ? `Too late to count, unless the round is reopened: ${named.join(", ")}.` : "");
    const waiting = `The round is closed. Watch the screen: your results as ${data.name} will appear here.`;
    const isWaiting = !data.open && this.numbers.length > 0;
    const doing = !data.open ? "In the room" : data.discussed ? "Talk it over, then change any answer. Answering" : "Answering";
    write(el.who, isWaiting ? waiting : `${doing} as ${data.name}`);
    el.who.className = isWaiting || (data.open && data.discussed) ? "closed" : "";
    el.card.hidden = !data.open;
    if (data.open) this.drawQuestion(unsent);
    this.drawOverview(unsent);
  }

  drawQuestion(unsent) {
    const { el, number, question } = this;
    const value = this.answer(number, unsent);
    const waiting = this.outdated || this.placeOf(number) in unsent;
    write(el.place, question.scale ? "Your guess" : `Question ${number} of ${this.numbers.length}`);
    write(el.question, question.prompt ?? question.text);
    write(el.background, question.background ?? "");
    write(el.status, value === null && !waiting ? "" : !waiting ? "✓ Saved" : this.isCutOff ? "Not saved yet" : "Saving…");
    el.status.className = waiting ? "unsaved" : "saved";
    const input = "unit" in question ? el.range : question.sides ? el.sides : el.scale;
    for (const each of [el.range, el.sides, el.scale]) each.hidden = each !== input;
    el.asking.className = input === el.scale ? "" : "short";
    el.moves.hidden = el.presets.hidden = Boolean(question.scale);
    if (input === el.range) this.range.draw(question, value);
    else if (question.sides) this.sides.draw(question.sides, value);
    else this.drawScale(value);
    el.back.disabled = number === 1;
    el.clear.disabled = value === null;
    const nowhereToGo = [undefined, number].includes(this.following());
    if (nowhereToGo && el.next.matches(":focus")) el.slider.focus();
    el.next.disabled = nowhereToGo;
    el.next.classList.toggle("filled", value !== null && !nowhereToGo && input !== el.range);
    write(el.next, value === null ? "Skip" : this.following() ? "Next" : "No more questions");
  }

  drawScale(value) {
    const { el, scale } = this;
    const [isChance, untouched] = [scale === CHANCE, value === null];
    Object.assign(el.slider, { min: scale.low, max: scale.high, step: scale.step });
    el.slider.value = value ?? (scale.low + scale.high) / 2;
    el.slider.ariaLabel = isChance ? "Chance of yes" : "Your guess";
    el.slider.classList.toggle("untouched", untouched);
    el.slider.style.setProperty("--fill", `${untouched ? 0 : (100 * (value - scale.low)) / (scale.high - scale.low)}%`);
    el.slider.setAttribute("aria-valuetext", untouched ? "No answer" : written(value, scale));
    write(el.value, untouched ? "?" : written(value, scale));
    write(el.meaning, untouched ? "Slide or tap to answer" : isChance ? meaning(value) : "is your guess");
    write(el.low, isChance ? "Surely no" : written(scale.low, scale));
    write(el.high, isChance ? "Surely yes" : written(scale.high, scale));
    for (const preset of el.presets.children) preset.classList.toggle("filled", Number(preset.value) === value);
  }

  drawOverview(unsent) {
    const { el, data } = this;
    const isList = this.numbers.length > 0 && !this.question.scale;
    el.overview.hidden = !isList;
    for (const number of isList ? this.numbers : []) {
      const [button, percent] = [el.overview.children[number - 1], this.answer(number, unsent)];
      const shown = this.question.sides ? Math.max(percent, 100 - percent) : percent;
      write(button, `Q${number}\n${percent === null ? "–" : Array.isArray(percent) ? "✓" : `${shown}%`}`);
      button.classList.toggle("filled", percent !== null && !this.outdated && !(this.placeOf(number) in unsent));
      button.setAttribute("aria-current", data.open && number === this.number);
      button.disabled = !data.open;
    }
    const saved = Object.keys(data.answers).length;
    let note = data.open ? `You can change ${isList ? "them until the round closes" : "it until the guesses are shown"}.` : "";
    if (data.open && !data.discussed && saved === this.numbers.length) note = `All done: watch the screen. ${note}`;
    if (this.isCutOff) note = "No connection. Your answers are kept on this phone, and sent when it is back in this room.";
    write(el.progress, isList ? `${saved} of ${this.numbers.length} answers saved. ${note}` : note);
  }
}

export default function (component) {
  const { parentElement, data } = component;
  if (!cards.has(parentElement)) cards.set(parentElement, new Card(parentElement, data));
  const card = cards.get(parentElement);
  card.stop?.abort();
  const { signal } = (card.stop = new AbortController());
  addEventListener("storage", (event) => event.key === card.outbox.item && card.doubt(2 * PAUSE_MS), { signal });
  // A tab in the background can be frozen, and miss that event.
  document.addEventListener("visibilitychange", () => document.hidden || card.doubt(0), { signal });
  card.receive(component);
  return () => {
    card.stop.abort();
    clearTimeout(card.timer);
  };
}
