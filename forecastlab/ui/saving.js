// Joins the pictures to Streamlit. For a GIF the server sends a handle's frames, and packs what is drawn of them.
async function film(ask, scene, tell) {
  const { index, reel, most } = await ask("reel", true);
  const frames = await unpack(reel);
  const count = Math.min(frames.length, most);
  const stops = Array.from({ length: count }, (_, step) => Math.round((step * (frames.length - 1)) / (count - 1 || 1)));
  const [top, canvases] = [Math.max(...stops.map((stop) => heading(frames[stop]).bottom)), []];
  for (const now of stops) {
    tell(`Frame ${canvases.length + 1} of ${count}`);
    const handles = scene.handles.with(index, { ...scene.handles[index], now });
    canvases.push(await painted(await slide({ ...scene, ...frames[now], handles }, top), SLIDE.width, canvases[0]?.height));
  }
  const file = await ask("drawn", canvases.map((canvas) => canvas.toDataURL().split(",")[1]));
  return file && URL.createObjectURL(new Blob([Uint8Array.from(atob(file), (letter) => letter.charCodeAt(0))]));
}

export default function ({ data, parentElement: parent, setTriggerValue }) {
  const ask = (name, value) => new Promise((done) => ((parent.answered = done), setTriggerValue(name, value)));
  parent.scene = JSON.parse(data);
  if (!parent.film) pictureButtons(parent, () => parent.scene);
  parent.film ??= saveButton(parent, "GIF", (tell) => film(ask, parent.scene, tell));
  parent.film.hidden = !parent.scene.handles.length;
  if ("answer" in parent.scene) parent.answered?.(parent.scene.answer);
}
