// Joins the player to Streamlit.
export default function ({ data, parentElement, setTriggerValue }) {
  const scene = parentElement.closest(".st-key-scene");
  const whenConnected = window.forecastlab?.whenConnected ?? ((say) => say());
  parentElement.player ??= new Player(scene, parentElement);
  const host = {
    want: (reel) => setTriggerValue("wanted", reel),
    act: (act) => whenConnected(() => setTriggerValue("act", act)),
    address: (query) => window.forecastlab?.showAddress(location.pathname + (query && `?${query}`)),
  };
  // A short message can be unpacked before a long one that came first.
  const inTurn = Promise.all([unpack(data), parentElement.received]);
  parentElement.received = inTurn.then(([drawn]) => parentElement.player.receive(drawn, host)).catch(console.error);
}
