const SETTLE_MILLISECONDS = 250;
const STILLS = 5;
const STILL_MILLISECONDS = 1500;

class Player {
  constructor(root) {
    this.root = root;
    this.button = root.querySelector("button");
    this.slider = root.querySelector("input");
    this.button.onclick = () => (this.playing ? this.pause() : this.play());
    root.onpointerenter = this.button.onfocus = this.slider.onfocus = () => this.fetchFrames();
    this.slider.oninput = () => this.scrub();
    // Whatever the visitor does next starts from the frame on screen.
    const elsewhere = (event) => {
      if (!root.isConnected) return listening.abort();
      if (root.contains(event.target) || !this.moving || !this.onScreen) return;
      // A word to the server now would reach it on the next page. The address already holds the frame.
      const link = event.target.closest("a[href]:not([target=_blank])");
      if (!link || link.pathname === location.pathname || event.ctrlKey || event.metaKey) this.pause();
      else if (event.type === "click") this.halt();
    };
    const listening = new AbortController();
    for (const type of ["pointerdown", "keydown", "click"]) {
      addEventListener(type, elsewhere, { capture: true, signal: listening.signal });
    }
    addEventListener("popstate", () => this.abandon(), { signal: listening.signal });
  }

  get scene() {
    return this.root.closest(".st-key-scene");
  }

  get onScreen() {
    return this.root.offsetParent !== null;
  }

  get moving() {
    return this.playing || this.settling;
  }

  // The server has drawn the page.
  receive(data, send) {
    if (data.reel !== this.data?.reel) {
      this.frames = this.asked = null;
      this.scene?.querySelector(".opening")?.parentElement.style.removeProperty("min-height");
    }
    const value = this.data?.values[this.index];
    Object.assign(this, { data, send, frames: data.frames ?? this.frames });
    if (data.heard === this.ticket) this.ticket = null;
    const ahead = (this.moving || this.ticket) && data.values.includes(value);
    this.root.querySelector("span").textContent = data.label;
    this.slider.max = data.values.length - 1;
    this.index = data.values.indexOf(ahead ? value : data.value);
    this.showControls();
    // If the server has come back to the frame that it drew before, Streamlit redraws nothing.
    if (!ahead && value !== data.value) this.paint();
    if (this.playing && !this.frames) this.fetchFrames();
  }

  fetchFrames() {
    if (this.frames || Date.now() - this.asked < 3000) return;
    this.asked = Date.now();
    this.send("wanted", this.data.reel);
  }

  play() {
    const { values } = this.data;
    const untouched = values[this.index] === this.data.default && this.index !== this.pausedAt;
    this.halt();
    this.playing = true;
    this.showControls();
    this.advance(untouched || this.index === values.length - 1 ? 0 : this.index + 1);
  }

  advance(index) {
    if (!this.root.isConnected) return;
    if (!this.frames) {
      this.fetchFrames();
      this.timer = setTimeout(() => this.advance(index), 50);
      return;
    }
    const last = this.data.values.length - 1;
    const started = performance.now();
    this.show(Math.min(index, last));
    if (index >= last) return this.pause();
    // With reduced motion, a few stills take the place of the film.
    const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    const [stride, wait] = calm ? [Math.ceil(last / STILLS), STILL_MILLISECONDS] : [1, this.data.milliseconds];
    this.timer = setTimeout(() => this.advance(index + stride), wait - (performance.now() - started));
  }

  scrub() {
    this.halt();
    this.settling = true;
    this.fetchFrames();
    this.show(this.slider.valueAsNumber);
    this.timer = setTimeout(() => this.pause(), this.frames ? SETTLE_MILLISECONDS : 0);
  }

  // Hand the frame on screen to the server, so that the rest of the page agrees with it.
  pause() {
    this.halt();
    this.pausedAt = this.index;
    this.ticket = `${Date.now()} ${this.index}`;
    this.showControls();
    this.send("stop", { value: this.data.values[this.index], ticket: this.ticket });
  }

  abandon() {
    this.halt();
    this.ticket = null;
    this.index = this.data.values.indexOf(this.data.value);
    this.paint();
    this.showControls();
  }

  halt() {
    clearTimeout(this.timer);
    this.playing = this.settling = false;
  }

  show(index) {
    this.index = index;
    this.showControls();
    this.paint();
    const [address, value] = [new URL(location), this.data.values[index]];
    if (value === this.data.default) address.searchParams.delete(this.data.key);
    else address.searchParams.set(this.data.key, value);
    window.forecastlab.showAddress(address);
  }

  paint() {
    const [frame, finding] = [this.frames?.[this.index], this.scene?.querySelector(".opening")];
    if (!frame || !finding) return;
    // A shorter sentence must not pull the button from under the pointer.
    const holder = finding.parentElement;
    holder.style.minHeight = `${holder.offsetHeight}px`;
    finding.setAttribute("aria-busy", this.playing);
    finding.innerHTML = new DOMParser().parseFromString(frame.finding, "text/html").body.firstChild.innerHTML;
    window.forecastlab.redraw(this.scene, frame);
  }

  showControls() {
    const shown = this.data.shown[this.index];
    this.slider.value = this.index;
    this.slider.style.setProperty("--done", `${(100 * this.index) / (this.slider.max || 1)}%`);
    this.slider.setAttribute("aria-valuetext", shown);
    this.root.querySelector("b").textContent = shown;
    this.button.textContent = this.playing ? "Pause" : "Play";
    this.root.toggleAttribute("data-playing", Boolean(this.playing));
    this.root.toggleAttribute("data-ahead", Boolean(this.moving || this.ticket));
    if (!this.playing) this.scene?.querySelector(".opening")?.removeAttribute("aria-busy");
  }
}

export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".player");
  root.player ??= new Player(root);
  root.player.receive(data, setTriggerValue);
}
