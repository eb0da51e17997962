// The one player. It lays frames that Python made over a scene as it was drawn, and never changes what is under them.
// Its host can `want` a reel of frames, is told each `act`, and shows a frame's `address`.
const SETTLE_MILLISECONDS = 250; // after the last key
const ADDRESS_MILLISECONDS = 400; // Safari allows a hundred changes of address in 30 seconds
const ASK_AGAIN_MILLISECONDS = 4000;
const STILLS = 5;
const STILL_MILLISECONDS = 1500;
const TAP_PIXELS = 6;
const REACH_PIXELS = 40;
const KEYS = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1, PageDown: -10, PageUp: 10, Home: -1e9, End: 1e9 };

function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

function nearest(distances) {
  return distances.indexOf(Math.min(...distances));
}

async function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

class Player {
  reels = new Map(); // by id: the frames, null if there will be none, or the time when they were asked for
  controls = [];
  ahead = null; // the handle and stop on screen, until the host has drawn them too

  constructor(scene, parent) {
    this.scene = scene;
    this.root = add(parent, "div", { className: "player" });
    this.layer = add(this.root, "div", { className: "layer" });
    this.words = add(this.layer, "div", { className: "frame-words" });
    this.picture = add(this.layer, "div", { className: "frame-picture", ariaHidden: "true" });

    const listening = new AbortController();
    const listen = (target, type, listener) =>
      target.addEventListener(type, (event) => (this.root.isConnected ? listener(event) : listening.abort()), {
        capture: true,
        signal: listening.signal,
      });
    for (const type of ["pointerdown", "keydown", "click"]) listen(window, type, (event) => this.turnTo(event));
    listen(window, "popstate", () => (this.halt(), (this.ahead = null), this.show()));
    listen(scene, "pointerdown", (event) => (this.touched = event));
    listen(window, "pointerup", (event) => this.tapChart(event));

    const arrangeSoon = () => (this.arranging ||= requestAnimationFrame(() => ((this.arranging = 0), this.arrange())));
    new MutationObserver(arrangeSoon).observe(scene, { childList: true, subtree: true, attributeFilter: ["width"] });
    new ResizeObserver(arrangeSoon).observe(scene);
  }

  // The host has drawn the scene.
  receive({ handles, taps, heard }, host) {
    const sameHandles = String(handles.map(({ label }) => label)) === String(this.handles?.map(({ label }) => label));
    const [before, ahead] = [this.handles?.[this.ahead?.handle], handles[this.ahead?.handle]];
    Object.assign(this, { handles, taps, host });
    this.reels = new Map(handles.map(({ reel }) => [reel, this.reels.get(reel)]));
    for (const { reel, frames } of handles.filter((handle) => "frames" in handle)) {
      if (frames === null) this.reels.set(reel, null);
      else unpack(frames).then((unpacked) => (this.reels.set(reel, unpacked), this.show()));
    }
    if (heard === this.ticket) this.ticket = null;
    if (!sameHandles) {
      this.halt();
      this.ahead = null;
      this.build();
    } else if (ahead) {
      this.ahead.stop = Math.max(ahead.stops.indexOf(before.stops[this.ahead.stop]), 0);
      // An act can be lost with the connection, and the address then brings the host to the same frame.
      const agreed = !this.ticket || ahead.now === this.ahead.stop || ahead.reel !== before.reel;
      if (agreed && !this.moving) this.ahead = this.ticket = null;
    }
    this.show();
  }

  build() {
    const focused = this.controls.indexOf(document.activeElement);
    for (const control of this.controls) control.remove();
    this.controls = this.handles.map((handle, index) => (handle.path ? this.knob(index) : this.slider(index)));
    this.controls[Math.min(focused, this.controls.length - 1)]?.focus({ preventScroll: true });
  }

  knob(index) {
    const knob = add(this.layer, "div", { className: "knob", tabIndex: 0 });
    knob.setAttribute("role", "slider");
    knob.onpointerenter = knob.onfocus = () => this.want(index);
    knob.onpointerdown = (event) => this.grab(event);
    knob.onkeydown = (event) => {
      const handle = this.handles[index];
      if (event.key in KEYS) this.scrub(index, this.stopOf(index) + KEYS[event.key]);
      else if (handle.tapped && ["Delete", "Backspace"].includes(event.key)) this.act(index, { tapped: true });
      else return;
      event.preventDefault();
    };
    return knob;
  }

  slider(index) {
    const row = add(this.root, "div", { className: "slider" });
    if (this.handles[index].seconds) {
      const button = add(row, "button", { type: "button", onfocus: () => this.want(index) });
      button.onclick = () => (this.playing ? this.settle() : this.play(index));
    }
    const label = add(row, "label", { innerHTML: "<span></span> <b></b>" });
    const input = add(label, "input", { type: "range", min: 0, step: 1 });
    row.onpointerenter = input.onfocus = () => this.want(index);
    input.oninput = () => this.scrub(index, input.valueAsNumber);
    input.onpointerdown = () => {
      this.held = true;
      const release = () => ((this.held = false), this.settling && this.settle());
      input.onpointerup = input.onpointercancel = input.onchange = release;
    };
    return row;
  }

  get moving() {
    return this.playing || this.settling || this.held;
  }

  get drawn() {
    return [...this.scene.querySelectorAll(".js-plotly-plot")].find((chart) => chart !== this.picture);
  }

  stopOf(index) {
    return this.ahead?.handle === index ? this.ahead.stop : this.handles[index].now;
  }

  framesOf(index) {
    const frames = this.reels.get(this.handles[index]?.reel);
    return Array.isArray(frames) ? frames : null;
  }

  want(index) {
    const id = this.handles[index].reel;
    const reel = this.reels.get(id);
    if (reel === null || Array.isArray(reel) || Date.now() - reel < ASK_AGAIN_MILLISECONDS) return;
    this.reels.set(id, Date.now());
    this.host.want(id);
  }

  // From a place on the chart to one on the screen. Null while there is no chart.
  get toScreen() {
    const chart = this.covering ? this.picture : this.drawn;
    const area = chart?.querySelector(".nsewdrag")?.getBoundingClientRect();
    if (!area?.width) return null;
    const [[left, right], [bottom, top]] = [chart.layout.xaxis.range, chart.layout.yaxis.range];
    const share = (value, from, to) => Math.min(Math.max((value - from) / (to - from), 0), 1);
    return ([x, y]) => [area.left + area.width * share(x, left, right), area.top + area.height * share(y, top, bottom)];
  }

  // Knobs can lie over each other, so the one taken is the one nearest the pointer.
  grab(down) {
    const [toScreen, target] = [this.toScreen, down.currentTarget];
    if (!toScreen || down.button) return;
    const away = ([x, y]) => Math.hypot(x - down.clientX, y - down.clientY);
    const index = nearest(this.places.map((place) => (place ? away(toScreen(place)) : Infinity)));
    const path = this.handles[index].path.map(toScreen);
    const [along, pointer] = path[0][0] === path.at(-1)[0] ? [1, "clientY"] : [0, "clientX"];
    const grip = down[pointer] - path[this.stopOf(index)][along];
    let dragged = false;
    down.preventDefault();
    if (this.ahead?.handle !== index && this.moving) this.settle();
    this.halt();
    this.held = true;
    this.controls[index].focus({ preventScroll: true });
    this.want(index);
    target.setPointerCapture(down.pointerId);
    // Where a browser has raw updates, they come a frame before it gets round to telling of a move.
    target.onpointermove = target.onpointerrawupdate = (event) => {
      dragged ||= away([event.clientX, event.clientY]) > TAP_PIXELS;
      if (dragged) this.move(index, nearest(path.map((place) => Math.abs(place[along] + grip - event[pointer]))));
    };
    target.onpointerup = target.onpointercancel = (event) => {
      target.onpointermove = target.onpointerrawupdate = target.onpointerup = target.onpointercancel = null;
      this.held = false;
      if (dragged) this.settle();
      else if (event.type === "pointerup" && this.handles[index].tapped) this.act(index, { tapped: true });
    };
  }

  // Plotly's own clicks go by what was last hovered over, which on a touch screen is the point before.
  tapChart(up) {
    const [down, toScreen] = [this.touched, this.toScreen];
    this.touched = null;
    if (!this.taps || !toScreen || !down?.target.closest(".js-plotly-plot")) return;
    const away = ([x, y]) => Math.hypot(x - up.clientX, y - up.clientY);
    const distances = this.taps.map((place) => away(toScreen(place)));
    if (away([down.clientX, down.clientY]) <= TAP_PIXELS && Math.min(...distances) <= REACH_PIXELS) {
      this.act(null, { tap: nearest(distances) });
    }
  }

  // Whatever the visitor does next starts from the frame on screen.
  turnTo(event) {
    if (this.root.contains(event.target) || !this.moving || !this.root.offsetParent) return;
    // A word to the host now would reach it on the next page, so only the address takes the frame.
    const link = event.target.closest("a[href]:not([target=_blank])");
    if (!link || link.pathname === location.pathname || event.ctrlKey || event.metaKey) this.settle();
    else this.halt(), this.showAddress();
  }

  scrub(index, stop) {
    clearTimeout(this.timer);
    Object.assign(this, { playing: false, settling: true });
    this.move(index, stop);
    this.timer = setTimeout(() => this.held || this.settle(), SETTLE_MILLISECONDS);
  }

  play(index) {
    const { stops, again } = this.handles[index];
    const [stop, last] = [this.stopOf(index), stops.length - 1];
    const from = stop === last || (stop !== this.pausedAt && !this.ahead) ? 0 : stop + 1;
    this.halt();
    if (again && stop === last) this.act(index, { again: true });
    this.playing = true;
    this.show();
    this.advance(index, from, Boolean(again && stop === last));
  }

  advance(index, stop, awaitsHost = false) {
    if (!this.root.isConnected) return;
    const { stops, seconds, reel } = this.handles[index];
    const [last, started] = [stops.length - 1, performance.now()];
    if (this.reels.get(reel) === null) return this.move(index, last), this.settle();
    if ((awaitsHost && this.ticket) || !this.framesOf(index)) {
      if (!(awaitsHost && this.ticket)) this.want(index);
      this.timer = setTimeout(() => this.advance(index, stop, awaitsHost), 30);
      return;
    }
    this.move(index, stop);
    if (stop >= last) return this.settle();
    // With reduced motion, a few stills take the place of the film.
    const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    const [stride, wait] = calm ? [Math.ceil(last / STILLS), STILL_MILLISECONDS] : [1, (1000 * seconds) / stops.length];
    this.timer = setTimeout(() => this.advance(index, stop + stride), wait - (performance.now() - started));
  }

  move(index, stop) {
    this.ahead = { handle: index, stop: Math.min(Math.max(stop, 0), this.handles[index].stops.length - 1) };
    this.want(index);
    this.show();
    if (!(performance.now() - this.addressed < ADDRESS_MILLISECONDS)) this.showAddress();
  }

  halt() {
    clearTimeout(this.timer);
    this.playing = this.settling = false;
  }

  // Hand the frame on screen to the host, so that the rest of the page agrees with it.
  settle() {
    this.halt();
    if (this.ahead) {
      const { handle, stop } = this.ahead;
      this.pausedAt = stop;
      this.showAddress();
      this.act(handle, { stop: this.handles[handle].stops[stop] });
    }
    this.show();
  }

  act(index, what) {
    this.ticket = `${Date.now()} ${Math.random()}`;
    this.host.act({ ...what, handle: this.handles[index]?.label, ticket: this.ticket });
  }

  showAddress() {
    this.addressed = performance.now();
    if (this.ahead && this.frame) this.host.address(this.frame.query);
  }

  show() {
    const frame = this.ahead && this.framesOf(this.ahead.handle)?.[this.ahead.stop];
    this.places = frame?.places ?? this.handles.map(({ path }, index) => path?.[this.stopOf(index)]);
    if (frame && frame !== this.frame) this.paint(frame);
    this.frame = frame;
    // The host's own chart takes a moment to be drawn again, and stays covered until then.
    clearTimeout(this.uncovering);
    if (!frame && this.covering) this.uncovering = setTimeout(() => this.uncover(), 100);
    this.root.toggleAttribute("data-ahead", Boolean(this.ahead));
    this.words.ariaBusy = String(Boolean(this.playing));
    this.handles.forEach((handle, index) => this.showControl(this.controls[index], handle, this.stopOf(index)));
    this.arrange();
  }

  paint({ words, figure }) {
    const drawn = this.drawn;
    // Plotly does not promise these parts. Without them no frame is painted, and handles work on release.
    if (window.Plotly && drawn?.layout && drawn.querySelector(".nsewdrag")) {
      const { template, font, paper_bgcolor, plot_bgcolor } = drawn.layout;
      this.look = { template, font, paper_bgcolor, plot_bgcolor, width: drawn.clientWidth, height: drawn.clientHeight };
    }
    if (!this.look) return;
    // Plotly draws far less again if the traces that have not changed are the very same objects.
    // It then leaves out the range of an axis that has none of its own, which the knobs need.
    const kept = figure.layout.xaxis.range && figure.layout.yaxis.range ? this.painted : null;
    const texts = figure.data.map((trace) => JSON.stringify(trace));
    const data = texts.map((text, index) => (text === kept?.[index] ? this.picture.data[index] : JSON.parse(text)));
    const layout = structuredClone(figure.layout);
    this.painted = texts;
    this.words.innerHTML = words;
    this.scene.toggleAttribute("data-covered", (this.covering = true));
    window.Plotly.react(this.picture, data, { ...layout, ...this.look }, { displayModeBar: false });
  }

  uncover() {
    if (!this.drawn?.querySelector(".nsewdrag")) return void (this.uncovering = setTimeout(() => this.uncover(), 50));
    this.scene.toggleAttribute("data-covered", (this.covering = false));
    this.words.replaceChildren();
    this.arrange();
  }

  showControl(control, { label, stops, words, path, colour, again }, stop) {
    const [slider, last] = [control.querySelector("input") ?? control, stops.length - 1];
    slider.setAttribute("aria-valuetext", words[stop]);
    if (path) {
      const facts = { label, valuemin: stops[0], valuemax: stops[last], valuenow: stops[stop] };
      for (const [name, value] of Object.entries(facts)) control.setAttribute(`aria-${name}`, value);
      control.style.color = colour;
      control.toggleAttribute("data-upright", path[0][0] === path[last][0]);
      // Until the frames come, the knob says where it is.
      control.toggleAttribute("data-says", control === this.controls[this.ahead?.handle] && !this.frame);
      return;
    }
    Object.assign(slider, { max: last, value: stop });
    slider.style.setProperty("--done", `${(100 * stop) / (last || 1)}%`);
    control.querySelector("span").textContent = label;
    control.querySelector("b").textContent = words[stop];
    const button = control.querySelector("button");
    const action = this.playing ? "Pause" : again && stop === last ? "Play again" : "Play";
    // WebKit drops a click if the text under the pointer is replaced during the press, even by the same words.
    if (button && button.textContent !== action) button.textContent = action;
    button?.toggleAttribute("data-playing", Boolean(this.playing));
  }

  // Put the frame over what is drawn, and the knobs on the chart.
  arrange() {
    const [origin, toScreen] = [this.layer.getBoundingClientRect(), this.toScreen];
    const put = (element, x, y) => (element.style.translate = `${x - origin.left}px ${y - origin.top}px`);
    const under = [this.scene.querySelector(".opening"), this.drawn].map((each) => each?.getBoundingClientRect());
    [this.words, this.picture].forEach((element, index) => under[index] && put(element, under[index].left, under[index].top));
    this.words.style.width = `${under[0]?.width}px`;
    this.places?.forEach((place, index) => {
      if (!place || !toScreen) return;
      put(this.controls[index], ...(this.covering ? this.toScreen : toScreen)(place));
      this.controls[index].toggleAttribute("data-placed", true);
    });
  }
}
