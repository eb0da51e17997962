// A GIF's frames are asked for on its button's click, and come with the next call.
export default function ({ data, parentElement: parent, setTriggerValue }) {
  parent.scene = JSON.parse(data);
  const withFrames = () => new Promise((done) => ((parent.waiting = done), setTriggerValue("film", true)));
  parent.film ??= pictureButtons(parent, () => parent.scene, withFrames);
  parent.film.hidden = !parent.scene.handles.length;
  if (parent.scene.handles.some((handle) => "frames" in handle)) parent.waiting?.(parent.scene);
}
