// Plotly selects whatever it last hovered over, which on a touch screen is the point before. So find the nearest.
const REACH_PIXELS = 40;

export default function ({ data, parentElement, setTriggerValue }) {
  const holder = parentElement.closest(".st-key-picked");
  // Plotly swallows a mouse's release, and a finger that comes down may only be starting to scroll.
  holder.onpointerdown = holder.onpointerup = (event) => {
    const chooses = (event.pointerType === "mouse") === (event.type === "pointerdown");
    if (!chooses || !event.target.closest(".js-plotly-plot")) return;
    const distances = data.points.map(([x, y]) => {
      const [across, down] = window.forecastlab.locate(holder, x, y);
      return Math.hypot(across - event.clientX, down - event.clientY);
    });
    const nearest = Math.min(...distances);
    if (nearest <= REACH_PIXELS) setTriggerValue("point", distances.indexOf(nearest));
  };
}
