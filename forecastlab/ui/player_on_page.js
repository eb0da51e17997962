// Joins the player to Streamlit.
export default function ({ data, parentElement, setTriggerValue }) {
  const scene = parentElement.closest(".st-key-scene");
  const whenConnected = window.forecastlab?.whenConnected ?? ((say) => say());
  parentElement.player ??= new Player(scene, parentElement);
  parentElement.player.receive(JSON.parse(data), {
    want: (reel) => setTriggerValue("wanted", reel),
    act: (act) => whenConnected(() => setTriggerValue("act", act)),
    address: (query) => window.forecastlab?.showAddress(location.pathname + (query && `?${query}`)),
  });
}
