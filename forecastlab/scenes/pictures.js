// A scene as a PNG, an SVG or a GIF, made in the browser. It needs player.js.
const SLIDE = { width: 864, height: 486, margin: 22 }; // small, so that its type is large once it fills a screen
const TYPEFACE = "Arial, Helvetica, sans-serif"; // which every slide program has
const MOST_HANDLES = 3; // more are the chart's own marks, and need no dot or words of their own
const MOST_GIF_FRAMES = 60;
const MOST_GIF_BYTES = 2.9e6;

function templateIn(color) {
  const axis = { gridcolor: "#868e9c33" };
  return { layout: { font: { color, family: TYPEFACE }, paper_bgcolor: "#0000", plot_bgcolor: "#0000", xaxis: axis, yaxis: axis } };
}

// As SVG, with the markup and the height that it takes.
function paragraph(text, top, size, weight, mostLines) {
  const ruler = Object.assign(new OffscreenCanvas(1, 1).getContext("2d"), { font: `${weight} ${size}px ${TYPEFACE}` });
  const lines = [];
  for (const word of text.match(/[^\s\p{Cc}]{1,30} ?/gu) ?? []) {
    const fits = lines.length && ruler.measureText(lines.at(-1) + word).width < SLIDE.width - 2 * SLIDE.margin;
    lines.push(fits ? lines.pop() + word : word);
  }
  if (lines.length > mostLines) lines.splice(mostLines - 1, Infinity, lines[mostLines - 1].replace(/.?\S* ?$/, "…"));
  const line = (words, row) => `<text x="${SLIDE.margin}" y="${top + size * (1 + 1.25 * row)}" font-size="${size}" font-weight="${weight}">${new Option(words).innerHTML.replaceAll("&nbsp;", " ")}</text>`;
  return { markup: lines.map(line).join(""), bottom: top + 1.25 * size * lines.length + 5 };
}

function heading({ words }) {
  const [headline, explanation] = new DOMParser().parseFromString(words, "text/html").querySelectorAll(".finding p");
  const first = paragraph(headline.textContent, 14, 24, 700, 4);
  const second = paragraph(explanation?.textContent ?? "", first.bottom, 14, 400, 5);
  return { markup: first.markup + second.markup, bottom: second.bottom };
}

async function slide(scene, top = heading(scene).bottom) {
  const { figure, settings, credit, places } = scene;
  const handles = scene.handles.length > MOST_HANDLES ? [] : scene.handles;
  const said = [...handles.map(({ label, words, now }) => `${label}: ${words[now]}`), ...settings].join(" · ");
  const footer = (from) => [said, credit].reduce(({ markup, bottom }, text) => {
    const next = paragraph(text, bottom - 4, 11.5, 400, 3);
    return { markup: markup + next.markup, bottom: next.bottom };
  }, { markup: "", bottom: from });
  const below = footer(8).bottom + 6;
  const size = { width: SLIDE.width - 2 * SLIDE.margin, height: Math.max(SLIDE.height - top - below, 0.7 * figure.layout.height) };
  const layout = { ...structuredClone(figure.layout), template: templateIn("#1a2230") };
  const knobs = handles.flatMap(({ colour }, index) => (places[index] ? [{ x: places[index][0], y: places[index][1], text: "●", showarrow: false, font: { color: colour, size: 22 } }] : []));
  layout.annotations = [...knobs, ...(layout.annotations ?? [])];
  const chart = await Plotly.toImage({ data: structuredClone(figure.data), layout }, { format: "svg", imageDataOnly: true, ...size });
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${SLIDE.width} ${top + size.height + below}" width="${SLIDE.width}"
    height="${top + size.height + below}" font-family="${TYPEFACE}" fill="#1a2230"><rect width="100%" height="100%" fill="#fff"/>${heading(scene).markup}
    <g transform="translate(${SLIDE.margin} ${top})">${chart}</g><g fill="#535c6b">${footer(top + size.height + 8).markup}</g></svg>`;
}

async function painted(svg, width, height) {
  const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  await image.decode();
  const canvas = new OffscreenCanvas(width, height ?? Math.round((width * image.height) / image.width));
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas;
}

// The handle that is played, or else the first, from end to end. The last frame stays a while.
async function film(scene, tell, most = MOST_GIF_FRAMES) {
  const handle = scene.handles.find(({ seconds }) => seconds) ?? scene.handles[0];
  const frames = await unpack(handle.frames);
  const count = Math.min(frames.length, most);
  const stops = Array.from({ length: count }, (_, step) => Math.round((step * (frames.length - 1)) / (count - 1 || 1)));
  const [top, pictures] = [Math.max(...stops.map((stop) => heading(frames[stop]).bottom)), []];
  for (const now of stops) {
    tell(`Frame ${pictures.length + 1} of ${count}`);
    const handles = scene.handles.map((each) => (each === handle ? { ...each, now } : each));
    const canvas = await painted(await slide({ ...scene, ...frames[now], handles }, top), SLIDE.width, pictures[0]?.height);
    pictures.push(canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height));
  }
  const file = gif(pictures, Math.round((100 * (handle.seconds || 6)) / count));
  return file.size > MOST_GIF_BYTES && count > 2 ? film(scene, tell, count >> 1) : file;
}

// Browsers cannot write a GIF. The palette is the commonest colours, and a pixel that has not changed is left clear.
function gif(pictures, hundredths) {
  const [CLEAR, counts, indices] = [255, new Map(), new Map()];
  const films = pictures.map(({ data }) => new Uint32Array(data.buffer).map((pixel) => pixel | 0x030303));
  for (const pixel of [...films[0], ...films[films.length >> 1], ...films.at(-1)]) counts.set(pixel, (counts.get(pixel) ?? 0) + 1);
  const channels = (pixel) => [pixel & 255, (pixel >> 8) & 255, (pixel >> 16) & 255];
  const palette = [...counts].sort((one, other) => other[1] - one[1]).slice(0, CLEAR).map(([pixel]) => channels(pixel));
  const closestTo = ([r, g, b]) => nearest(palette.map(([red, green, blue]) => Math.hypot(red - r, green - g, blue - b)));
  const indexOf = (pixel) => indices.get(pixel) ?? indices.set(pixel, closestTo(channels(pixel))).get(pixel);
  const [pair, { width, height }] = [(number) => [number & 255, number >> 8], pictures[0]];
  const [size, bytes] = [[...pair(width), ...pair(height)], (...values) => Uint8Array.from(values.flat(2))];
  const parts = ["GIF89a", bytes(size, 0xf7, 0, 0, palette, Array(768 - 3 * palette.length).fill(0)), bytes(0x21, 0xff, 11), "NETSCAPE2.0", bytes(3, 1, 0, 0, 0)];
  films.forEach((pixels, number) => {
    const packed = lzw(pixels.map((pixel, at) => (pixel === films[number - 1]?.[at] ? CLEAR : indexOf(pixel))));
    parts.push(bytes(0x21, 0xf9, 4, 5, pair(number === films.length - 1 ? 300 : hundredths), CLEAR, 0, 0x2c, 0, 0, 0, 0, size, 0, 8));
    for (let at = 0; at < packed.length; at += 255) parts.push(bytes(Math.min(255, packed.length - at), packed.slice(at, at + 255)));
    parts.push(bytes(0));
  });
  return new Blob([...parts, bytes(0x3b)]);
}

function lzw(indices) {
  const [RESET, END, FIRST_FREE, FULL, bytes, codes] = [256, 257, 258, 4096, [], new Map()];
  let [held, bits, run] = [0, 0, indices[0]];
  function write(code) {
    held |= code << bits;
    for (bits += 32 - Math.clz32(FIRST_FREE + codes.size - 1); bits >= 8; bits -= 8, held >>= 8) bytes.push(held & 255);
  }
  write(RESET);
  for (const index of indices.subarray(1)) {
    const longer = (run << 8) | index;
    if (!codes.has(longer)) {
      write(run);
      if (FIRST_FREE + codes.size < FULL) codes.set(longer, FIRST_FREE + codes.size);
      else write(RESET), codes.clear();
      run = index;
    } else run = codes.get(longer);
  }
  write(run);
  if (FIRST_FREE + codes.size < FULL) codes.set(-1, 0); // a reader makes one more code before it reads the end
  write(END);
  return [...bytes, held];
}

// `scene()` gives what is on screen. Returns the GIF's button, which is of no use without a handle.
function pictureButtons(parent, scene, withFrames = scene) {
  const kinds = {
    PNG: async () => (await painted(await slide(scene()), 1920)).convertToBlob(),
    SVG: async () => new Blob([await slide(scene())]),
    GIF: async (tell) => film(await withFrames(), tell),
  };
  return Object.entries(kinds).map(([kind, make]) => {
    const button = add(parent, "button", { textContent: `Save as ${kind}` });
    button.onclick = async () => {
      button.disabled = true;
      const file = await make((text) => (button.textContent = text)).catch(console.error);
      Object.assign(button, { disabled: false, textContent: file ? `Save as ${kind}` : `This ${kind} cannot be made` });
      if (file) Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: `forecastlab.${kind.toLowerCase()}` }).click();
    };
    return button;
  }).at(-1);
}
