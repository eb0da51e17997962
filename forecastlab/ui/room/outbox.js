// Answers wait here until the server's receipt comes back. It outlasts the tab, and all tabs of a browser share it.
const OUTBOX_VERSION = 1;

function stored(storage, item) {
  try {
    return JSON.parse(storage.getItem(item)) ?? {};
  } catch {
    return {}; // damaged: the card then shows only what the server has
  }
}

class Outbox {
  constructor(room, name) {
    this.item = `forecastlab.unsent.${room}.${name}`;
    // Before there were rounds, it was a tab's own, and held answers by question number alone.
    for (const [number, percent] of Object.entries(stored(sessionStorage, this.item))) this.put(`1.${number}`, percent);
    sessionStorage.removeItem(this.item);
  }

  // `unsent` holds values by "round.question", and `missed` those whose round had closed. `late` lists the places
  // that their owner has yet to be told of.
  read() {
    return { version: OUTBOX_VERSION, unsent: {}, missed: {}, late: [], ...stored(localStorage, this.item) };
  }

  change(edit) {
    const held = this.read();
    edit(held);
    if (Object.keys({ ...held.unsent, ...held.missed, ...held.late }).length) localStorage.setItem(this.item, JSON.stringify(held));
    else localStorage.removeItem(this.item);
  }

  put(place, value) {
    this.change((held) => (held.unsent[place] = value));
  }

  // Anything changed since it was sent stays.
  settle(sent, late) {
    this.change((held) => {
      for (const [place, value] of Object.entries(sent)) {
        if (String(held.unsent[place]) === String(value)) delete held.unsent[place];
        if (late.includes(place)) held.missed[place] = value;
        else delete held.missed[place];
      }
      held.late = [...new Set([...held.late.filter((place) => !(place in sent)), ...late])];
    });
  }

  // The round is open again.
  retry(round) {
    const missed = Object.entries(this.read().missed).filter(([place]) => place.startsWith(`${round}.`));
    if (missed.length) this.change((held) => (held.unsent = { ...Object.fromEntries(missed), ...held.unsent }));
  }
}
