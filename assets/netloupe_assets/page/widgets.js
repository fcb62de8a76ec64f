// What panel-material-ui's widgets need from the page.
const holdsModels = (value) => [value].flat().some((each) => typeof each?.ref === "function")

// A React widget starts to follow its model only after it is first drawn, and writes back what it drew a moment
// later. A busy browser can take in a change from the server between the two, which is then missed or undone.
// So the server's changes are held until the browser is idle, or the user acts, and are then announced again.
function holdServerChanges(doc) {
  const held = new Map()
  const whenIdle = window.requestIdleCallback ?? setTimeout

  function release() {
    const properties = [...held.keys()]
    held.clear()
    for (const property of properties) property.change.emit()
  }

  doc.on_change(({model, attr, value, sync}) => {
    if (!attr || !("theme_config" in model.properties) || holdsModels(value)) return
    const property = model.properties[attr]
    if (!sync) {
      if (!held.size) whenIdle(release)
      held.set(property, value)
    } else if (held.has(property)) {
      // Not at once: the server must hear of the two changes in this order.
      queueMicrotask(() => held.has(property) && model.setv({[attr]: held.get(property)}))
    }
  })
  for (const action of ["pointerdown", "click", "keydown", "input"]) addEventListener(action, release, true)
}

// The Select opens only on a click.
function openListByKey(event) {
  const target = event.composedPath()[0]
  if (target.matches("div[role=combobox]") && ["Enter", " ", "ArrowDown", "ArrowUp"].includes(event.key)) target.click()
}
