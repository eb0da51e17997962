// The player's host where there is no server. It shows frames that were recorded, and keeps its place in the address.
const byId = (id) => document.getElementById(id);
let loadPlotly;
const plotlyLoaded = new Promise((done) => (loadPlotly = done))
  .then(unpack)
  .then((text) => add(document.head, "script", { text }));
document.body.classList.toggle("embed", location.search === "?embed");

async function draw(chart, figure = chart.figure) {
  chart.figure = figure;
  await plotlyLoaded;
  if (!figure || !chart.clientWidth) return;
  const { data, layout } = structuredClone(figure);
  const template = templateIn(getComputedStyle(document.body).color);
  const look = { template, width: chart.clientWidth, height: chart.clientHeight };
  chart.querySelector("img")?.remove();
  await Plotly.react(chart, data, { ...layout, ...look }, { displayModeBar: false });
}

const sizes = new ResizeObserver((changes) => changes.forEach(({ target }) => draw(target)));
function drawAll(parent) {
  for (const chart of parent.querySelectorAll("[data-figure]")) {
    chart.figure = JSON.parse(chart.dataset.figure);
    chart.style.height = `${chart.figure?.layout.height}px`;
    sizes.observe(chart);
  }
}
drawAll(document);
// The frames come last, so that they do not hold up the first chart.
plotlyLoaded.then(() => byId("scene")?.dataset.frames && add(document.head, "script", { src: byId("scene").dataset.frames }));

// The reel of this handle in which the others are closest to where they are now.
function closest(reels, index, at) {
  const span = (other) => reels[other][0]?.stops.at(-1) - reels[other][0]?.stops[0] || 1;
  const gaps = (reel) => reel.at.map((value, other) => (other === index ? 0 : (value - at[other]) / span(other)));
  const reel = reels[index][nearest(reels[index].map((each) => Math.hypot(...gaps(each))))];
  return reel && { ...reel, now: nearest(reel.stops.map((stop) => Math.abs(stop - at[index]))), tapped: false };
}

function play({ starts, reels }) {
  const player = new Player(byId("scene"), byId("player"));
  let here, shown; // the start's number, the handle that moved last and every handle's value; and what that gives

  async function go([number, moved, ...at], heard) {
    const start = starts[number] ?? starts[(number = 0)];
    const reel = at.length === start.at.length && start.reels[moved] && closest(start.reels, moved, at);
    at = reel ? reel.at.with(moved, reel.stops[reel.now]) : start.at;
    here = reel ? [number, moved, ...at] : [number];
    const frame = reel ? (await unpack(reels[reel.reel]))[reel.now] : start;
    const handles = start.reels.flatMap((_, index) => {
      const handle = !start.isAnswer && closest(start.reels, index, at);
      const path = handle?.path?.with(handle.now, frame.places[index]);
      return handle ? [{ ...handle, index, path, frames: reels[handle.reel] }] : [];
    });
    shown = { ...start, ...frame, handles };
    byId("words").innerHTML = frame.words;
    byId("chart").ariaLabel = `Chart: ${byId("words").querySelector(".headline").textContent}`;
    // What follows the picture was recorded only at the start.
    byId("more").innerHTML = start.isAnswer || frame.query === start.query ? start.more : "";
    byId("credit").textContent = start.credit;
    byId("full").href = location.pathname + `#${here}`;
    for (const button of document.querySelectorAll("[data-start]")) button.ariaPressed = button.dataset.start == number;
    for (const link of document.querySelectorAll("aside [href*='?']")) link.search = frame.query;
    history.replaceState(null, "", `#${here}`);
    drawAll(byId("more"));
    await draw(byId("chart"), frame.figure);
    player.receive({ handles, heard }, { want() {}, address() {}, act });
  }

  function act({ handle, stop, again, ticket }) {
    const { index, stops } = shown.handles.find(({ label }) => label === handle);
    const at = here.length > 1 ? here.slice(2) : shown.at;
    go([again ? shown.again : here[0], index, ...at.with(index, stop ?? stops[0])], ticket);
  }

  for (const button of document.querySelectorAll("[data-start]")) {
    const number = Number(button.dataset.start);
    // A second press goes back, and an answer keeps the guess.
    button.onclick = () => go([here[0] === number ? 0 : number, ...(starts[number].isAnswer ? here.slice(1) : [])]);
  }
  pictureButtons(byId("take"), () => shown);
  if (location.protocol !== "file:") {
    copyButton(byId("take"), "Copy the link", () => location.href);
    const look = 'title="forecastlab" width="100%" height="640" style="border:0"';
    copyButton(byId("take"), "Copy the embed", () => `<iframe src="${new URL(`?embed#${here}`, location)}" ${look}></iframe>`);
  }
  (onhashchange = () => go(location.hash.slice(1).split(",").map((text) => Number(text) || 0)))();
}
