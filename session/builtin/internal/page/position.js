// Runs among the page's own scripts. An extension cannot grant a site the permission that real emulation needs.

/** @param {{latitude: number, longitude: number} | null} place Or null, to undo it. */
function emulatePosition(place) {
  const { geolocation } = navigator;
  const coords = { ...place, accuracy: 10, altitude: null, altitudeAccuracy: null, heading: null, speed: null };
  const report = (/** @type {(position: object) => void} */ success) => setTimeout(success, 0, { coords, timestamp: Date.now() });
  for (const name of ["getCurrentPosition", "watchPosition"]) {
    if (place) Reflect.set(geolocation, name, report);
    else Reflect.deleteProperty(geolocation, name);
  }
}
