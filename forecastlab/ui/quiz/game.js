// A round is played here, with no wait for the server, which gets a copy of the record to draw the results from.
const games = new WeakMap();

class Game {
  constructor(root) {
    this.el = byId(root);
    this.sides = new Sides(this.el.sides, (percent) => this.answer(percent));
    this.el.next.onclick = (event) => event.detail > 1 || this.moveOn();
  }

  receive({ data, setStateValue }) {
    if (data.round !== this.data?.round) this.lingering = null;
    this.data = data;
    this.setState = setStateValue;
    const asked = this.sent && data.request?.of === this.sent.id ? data.request.what : null;
    if (asked === "erase" || this.text() === null) this.keep({ version: data.version, round: this.seed(), answers: [] });
    else if (asked === "another") this.keep({ ...this.record(), round: this.seed() });
    this.update();
  }

  seed() {
    return Math.floor(Math.random() * this.data.lastSeed);
  }

  text() {
    try {
      return this.unkept ?? localStorage.getItem(this.data.item);
    } catch {
      return null;
    }
  }

  // Null for one that is damaged or of a later format, which is never written over.
  record() {
    try {
      const record = JSON.parse(this.text());
      return record.version === this.data.version && Array.isArray(record.answers) ? record : null;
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

  // The percent given to each question of this round, if any. Another tab may have given it.
  given() {
    const own = this.record()?.answers.filter(([round]) => round === this.data.round) ?? [];
    return this.data.questions.map(({ claim }) => own.find((answer) => answer[2] === claim)?.[3]);
  }

  answer(percent) {
    const [record, { topic, claim, outcome }] = [this.record(), this.data.questions[this.index]];
    if (record && this.given()[this.index] === undefined) {
      record.answers.push([this.data.round, topic, claim, percent, outcome]);
      this.keep(record);
    }
    this.lingering = this.index;
    this.update();
    this.el.next.focus({ preventScroll: true });
  }

  moveOn() {
    this.lingering = null;
    this.update();
    this.el.question.focus({ preventScroll: true });
  }

  update() {
    const given = this.given();
    this.index = this.lingering ?? given.indexOf(undefined);
    this.draw(given);
    const now = { text: this.text(), lingering: this.lingering !== null };
    if (now.text !== this.sent?.text || now.lingering !== this.sent.lingering) this.sent = { ...now, id: Math.random() };
    if (this.sent.id !== this.data.known) this.setState("held", this.sent);
  }

  draw(given) {
    const { el, index } = this;
    const { questions } = this.data;
    el.unkept.hidden = !this.unkept;
    el.card.hidden = index < 0;
    if (el.card.hidden) return;
    const [question, percent] = [questions[index], given[index]];
    const marks = given.map((each, n) => mark(each, questions[n].outcome));
    const answered = percent !== undefined;
    write(el.place, `Question ${index + 1} of ${questions.length}`);
    write(el.marks, marks.join(""));
    write(el.question, question.prompt);
    this.sides.draw(question.sides, percent, answered ? question : null);
    const winner = question.sides[1 - question.outcome];
    write(el.result, { "✓": "Right.", "✗": `No: ${winner}.`, "½": `It is ${winner}.`, "·": "" }[marks[index]]);
    write(el.source, answered ? `Source: ${question.source}.` : "Under your pick, tap how sure you are.");
    el.next.hidden = !answered;
    write(el.next, given.includes(undefined) ? "Next" : "Results");
  }
}

function mark(percent, outcome) {
  if (percent === undefined) return "·";
  return percent === 50 ? "½" : percent > 50 === Boolean(outcome) ? "✓" : "✗";
}

export default function (component) {
  const { parentElement } = component;
  if (!games.has(parentElement)) games.set(parentElement, new Game(parentElement));
  const game = games.get(parentElement);
  game.stop?.abort();
  game.stop = new AbortController();
  addEventListener("storage", (event) => event.key === component.data.item && game.update(), { signal: game.stop.signal });
  game.receive(component);
  return () => game.stop.abort();
}
