// A scene as a picture with its finding, settings and credit, made in the browser. It needs player.js.
const SLIDE = { width: 864, height: 486, margin: 22 }; // small, so that its type is large once it fills a screen
const TYPEFACE = "Arial, Helvetica, sans-serif"; // which every slide program has
const MOST_HANDLES = 3; // more are the chart's own marks, and need no dot or words of their own

function templateIn(color) {
  const [axis, clear] = [{ gridcolor: "#868e9c33" }, "#0000"];
  return { layout: { font: { color, family: TYPEFACE }, paper_bgcolor: clear, plot_bgcolor: clear, xaxis: axis, yaxis: axis } };
}

// Adds wrapped text under some SVG that ends at `bottom`.
function withParagraph({ markup, bottom }, text, size, mostLines, weight = 400) {
  const ruler = Object.assign(new OffscreenCanvas(1, 1).getContext("2d"), { font: `${weight} ${size}px ${TYPEFACE}` });
  const lines = [];
  for (const word of text.replace(/\s/g, " ").match(/[^ \p{Cc}]{1,30} ?/gu) ?? []) {
    const fits = lines.length && ruler.measureText(lines.at(-1) + word).width < SLIDE.width - 2 * SLIDE.margin;
    lines.push(fits ? lines.pop() + word : word);
  }
  if (lines.length > mostLines) lines.splice(mostLines - 1, Infinity, lines[mostLines - 1].replace(/.?\S* ?$/u, "…"));
  for (const line of lines) {
    const look = `font-size="${size}" font-weight="${weight}"`;
    markup += `<text x="${SLIDE.margin}" y="${bottom + size}" ${look}>${new Option(line).innerHTML}</text>`;
    bottom += 1.25 * size;
  }
  return { markup, bottom: bottom + size / 5 };
}

function heading({ words }) {
  const [headline, explanation] = new DOMParser().parseFromString(words, "text/html").querySelectorAll(".finding p");
  const first = withParagraph({ markup: "", bottom: 14 }, headline.textContent, 24, 4, 700);
  return withParagraph(first, explanation?.textContent ?? "", 14, 5);
}

// As SVG. The chart starts at `top`.
async function slide(scene, top = heading(scene).bottom) {
  const [{ data, layout }, { width, margin }] = [structuredClone(scene.figure), SLIDE];
  const handles = scene.handles.length > MOST_HANDLES ? [] : scene.handles;
  const said = [...handles.map(({ label, words, now }) => `${label}: ${words[now]}`), ...scene.settings].join(" · ");
  const footer = withParagraph(withParagraph({ markup: "", bottom: 2 }, said, 11.5, 3), scene.credit, 11.5, 3);
  const size = { width: width - 2 * margin, height: Math.max(SLIDE.height - top - footer.bottom - 8, 0.7 * layout.height) };
  const knobs = handles.flatMap(({ colour, path }, index) => {
    const [x, y] = scene.places[index] ?? [];
    return path ? [{ x, y, text: "●", showarrow: false, font: { color: colour, size: 22 } }] : [];
  });
  Object.assign(layout, { template: templateIn("#1a2230"), annotations: [...knobs, ...(layout.annotations ?? [])] });
  const chart = await Plotly.toImage({ data, layout }, { format: "svg", imageDataOnly: true, ...size });
  const height = top + size.height + footer.bottom + 8;
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" width="${width}" height="${height}"
    font-family="${TYPEFACE}" fill="#1a2230"><rect width="100%" height="100%" fill="#fff"/>${heading(scene).markup}
    <g transform="translate(${margin} ${top})">${chart}</g>
    <g transform="translate(0 ${top + size.height})" fill="#535c6b">${footer.markup}</g></svg>`;
}

async function painted(svg, width, height) {
  const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  await image.decode();
  height ??= Math.round((width * image.height) / image.width);
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  canvas.getContext("2d").drawImage(image, 0, 0, width, height);
  return canvas;
}

// `make` gives the file's address, and can report its progress.
function saveButton(parent, kind, make) {
  const button = add(parent, "button", { textContent: `Save as ${kind}` });
  button.onclick = async () => {
    button.disabled = true;
    const href = await make((text) => (button.textContent = text)).catch(console.error);
    Object.assign(button, { disabled: false, textContent: href ? `Save as ${kind}` : `This ${kind} cannot be made` });
    if (href) Object.assign(document.createElement("a"), { href, download: `forecastlab.${kind.toLowerCase()}` }).click();
  };
  return button;
}

// `scene()` gives what is on screen.
function pictureButtons(parent, scene) {
  saveButton(parent, "PNG", async () => (await painted(await slide(scene()), 1920)).toDataURL());
  saveButton(parent, "SVG", async () => URL.createObjectURL(new Blob([await slide(scene())])));
}
