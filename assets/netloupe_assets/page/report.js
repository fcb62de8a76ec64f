// Gives the handout the dashboard's Layer slider, with a plain object in place of the server's model.
const mount = document.querySelector("[data-sizes]")
const whenDrawn = setInterval(() => {
  const doc = Bokeh.documents[0]
  if (!doc?.is_idle) return
  clearInterval(whenDrawn)
  mount.append(layerControl({sizes: JSON.parse(mount.dataset.sizes), layer: 0, on() {}}, doc))
}, 20)
