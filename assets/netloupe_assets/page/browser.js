// What Python asks of the browser: downloads, the clipboard, and coming back after a lost connection.
const RETRY_MS = 2000
const SETTLE_MS = 200

function save(name, content) {
  const href = URL.createObjectURL(new Blob([content]))
  Object.assign(document.createElement("a"), {href, download: name}).click()
  setTimeout(() => URL.revokeObjectURL(href), 60_000)
}

// The address holds the view, so a reload restores it.
async function reloadOnceBack() {
  const answer = await fetch("static/js/bokeh.min.js", {method: "HEAD", cache: "no-store"}).catch(() => null)
  if (answer?.ok) location.reload()
  else setTimeout(reloadOnceBack, RETRY_MS)
}

export function render({model, view, el}) {
  model.on("errand", () => {
    const {id, file, content, copy} = model.errand
    if (file) save(file, content)
    if (copy) navigator.clipboard?.writeText(copy).catch(() => {})
    if (id) setTimeout(() => model.errand.id === id && (model.errand = {}))
  })
  view.root.el.addEventListener("keydown", openListByKey)
  holdServerChanges(view.model.document)

  const banner = Object.assign(document.createElement("p"), {className: "lost", role: "alert", hidden: true})
  banner.textContent = "The connection to netloupe is lost, so only the Layer slider works. "
    + "This view comes back by itself as soon as the server answers."
  // The header shows the name, but not as a heading, which screen readers look for.
  el.append(Object.assign(document.createElement("h1"), {textContent: "netloupe"}), banner)
  view.model.document.on_event("connection_lost", () => {
    banner.hidden = false
    setTimeout(reloadOnceBack, RETRY_MS)
  })

  const measure = () => model.window_width = view.root.el.clientWidth
  let settling
  addEventListener("resize", () => {
    clearTimeout(settling)
    settling = setTimeout(measure, SETTLE_MS)
  })
  measure()
}
