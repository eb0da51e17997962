// Answers wait here until the server's receipt comes back. It outlasts the tab, and all tabs of a browser share it.
const OUTBOX_VERSION = 1;

class Outbox {
  constructor(room, name) {
    this.item = `forecastlab.unsent.${room}.${name}`;
    // Before there were rounds, it was a tab's own, and held answers by question number alone.
    const old = Object.entries(JSON.parse(sessionStorage.getItem(this.item)) ?? {});
    for (const [number, percent] of old) this.put(`1.${number}`, percent);
    sessionStorage.removeItem(this.item);
  }

  // `unsent` holds values by "round.question", and `late` the places of those that missed their round.
  read() {
    return { version: OUTBOX_VERSION, unsent: {}, late: [], ...JSON.parse(localStorage.getItem(this.item)) };
  }

  change(edit) {
    const held = this.read();
    edit(held);
    if (Object.keys(held.unsent).length || held.late.length) localStorage.setItem(this.item, JSON.stringify(held));
    else localStorage.removeItem(this.item);
  }

  put(place, value) {
    this.change((held) => (held.unsent[place] = value));
  }

  // Anything changed since it was sent stays.
  settle(sent, late) {
    this.change((held) => {
      for (const [place, value] of Object.entries(sent)) if (held.unsent[place] === value) delete held.unsent[place];
      held.late = [...new Set([...held.late.filter((place) => !(place in sent)), ...late])];
    });
  }
}
