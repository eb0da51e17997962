// A round is played here, with no wait for the server, which gets a copy of the record to draw the results from.
const RETRY_MS = 3000;
const games = new WeakMap();

class Game {
  constructor(root) {
    this.el = byId(root);
    this.sides = new Sides(this.el.sides, (percent) => this.answer(percent));
    this.range = new RangeInput(this.el.range, (range) => this.answer(range));
    this.el.next.onclick = (event) => event.detail > 1 || this.moveOn();
  }

  receive({ data, setStateValue }) {
    if (data.round !== this.data?.round || data.game !== this.data.game) this.lingering = null;
    this.data = data;
    this.setState = setStateValue;
    const asked = this.sent && data.request.of === this.sent.id ? data.request : {};
    if (asked.erase || this.text() === null) this.keep({ version: data.version, round: data.newRound, answers: [], ranges: [] });
    else if ("round" in asked) this.keep({ ...this.record(), round: asked.round });
    this.update();
  }

  text() {
    try {
      return this.unkept ?? localStorage.getItem(this.data.item);
    } catch {
      return null;
    }
  }

  // Null for one that is damaged or of a later format, which is never written over. Version 1 had no ranges.
  record() {
    try {
      const { version, round, answers, ranges = [] } = JSON.parse(this.text());
      const isSound = version <= this.data.version && [...answers, ...ranges].every(Array.isArray);
      return isSound ? { version: this.data.version, round, answers, ranges } : null;
    } catch {
      return null;
    }
  }

  keep(record) {
    try {
      localStorage.setItem(this.data.item, JSON.stringify(record));
      this.unkept = null;
    } catch {
      this.unkept = JSON.stringify(record);
    }
  }

  // The answer given to each question of this round, if any. Another tab may have given it.
  given() {
    const own = this.record()?.[this.data.list].filter(([round]) => round === this.data.round) ?? [];
    return this.data.questions.map(({ text }) => own.find((answer) => answer[2] === text)?.[3]);
  }

  answer(value) {
    const [record, { topic, text, truth, unit }] = [this.record(), this.data.questions[this.index]];
    if (record && this.given()[this.index] === undefined) {
      record[this.data.list].push([this.data.round, topic, text, value, truth, ...(unit ? [unit] : [])]);
      this.keep(record);
    }
    this.lingering = this.index;
    this.update();
    this.el.next.focus({ preventScroll: true });
  }

  moveOn() {
    this.lingering = null;
    this.update();
    (this.el.range.hidden ? this.el.question : this.range.fields[0]).focus({ preventScroll: true });
  }

  update() {
    const given = this.given();
    this.index = this.lingering ?? given.indexOf(undefined);
    const now = { text: this.text(), lingering: this.lingering !== null };
    if (now.text !== this.sent?.text || now.lingering !== this.sent.lingering) this.sent = { ...now, id: Math.random() };
    this.draw(given);
    clearTimeout(this.timer);
    if (this.sent.id === this.data.known) return;
    // What is sent during a network drop is lost without a word, so it goes again until the server has it.
    this.setState("held", { ...this.sent, attempt: Math.random() });
    this.timer = setTimeout(() => this.update(), RETRY_MS);
  }

  draw(given) {
    const { el, index } = this;
    const { questions } = this.data;
    el.unkept.hidden = !this.unkept;
    el.card.hidden = index < 0;
    el.waiting.hidden = !(el.card.hidden && questions.length && this.sent.id !== this.data.known);
    if (el.card.hidden) return;
    const [question, value] = [questions[index], given[index]];
    const { sides, truth } = question;
    const marks = given.map((each, n) => mark(each, questions[n].truth));
    const answered = value !== undefined;
    write(el.place, `${question.title ? "Step" : "Question"} ${index + 1} of ${questions.length}`);
    write(el.marks, marks.join(""));
    write(el.question, question.prompt ?? question.text);
    [el.sides.hidden, el.range.hidden, el.footer.hidden] = [!sides, Boolean(sides), !sides && !answered];
    if (sides) this.sides.draw(sides, value, answered ? { outcome: truth, facts: question.facts } : null);
    else this.range.draw(question, value, answered ? truth : undefined);
    const results = sides
      ? { "✓": "Right.", "✗": `No: ${sides[1 - truth]}.`, "½": `It is ${sides[1 - truth]}.` }
      : { "✓": `Inside: it is ${amount(truth, question.unit)}.`, "✗": `Outside: it is ${amount(truth, question.unit)}.` };
    write(el.result, results[marks[index]] ?? "");
    write(el.source, answered ? `Source: ${question.source}.` : "Under your pick, tap how sure you are.");
    el.next.hidden = !answered;
    write(el.next, given.includes(undefined) ? "Next" : "Results");
  }
}

function mark(answer, truth) {
  if (answer === undefined) return "·";
  const isRight = Array.isArray(answer) ? answer[0] <= truth && truth <= answer[1] : answer > 50 === Boolean(truth);
  return answer === 50 ? "½" : isRight ? "✓" : "✗";
}

export default function (component) {
  const { parentElement } = component;
  if (!games.has(parentElement)) games.set(parentElement, new Game(parentElement));
  const game = games.get(parentElement);
  game.stop?.abort();
  game.stop = new AbortController();
  addEventListener("storage", (event) => event.key === component.data.item && game.update(), { signal: game.stop.signal });
  game.receive(component);
  return () => {
    game.stop.abort();
    clearTimeout(game.timer);
  };
}
