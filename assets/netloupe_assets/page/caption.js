// A card's title, sentence, legend, guide, downloads and progress.
parts.Caption = function ({model, el}) {
  const send = (action, more) => model.send_msg({action, ...more})
  const title = element("h3")
  const guide = element("p", {className: "popup"})
  const files = element("div", {className: "popup files"})
  const menu = (sign, label, body) =>
    element("details", {onmouseleave: (event) => (event.target.open = false)},
      element("summary", {title: label, ariaLabel: label}, sign), body)
  const downloads = menu("⤓", "Download", files)
  const sentence = element("p", {className: "sentence"})
  const legend = element("div", {className: "legend"})
  const rows = element("div", {className: "rows"})
  const note = element("p", {className: "note", role: "status"})
  const retry = element("button", {onclick: () => send("resume")}, "Resume")
  const bar = element("progress", {max: 1})
  const message = element("span")
  const cancel = element("button", {onclick: () => send("cancel")}, "Cancel")
  const waiting = element("div", {className: "waiting"}, message, bar, cancel)
  const head = element("div", {className: "head"}, title, menu("?", "How to read this", guide), downloads)

  rows.onclick = (event) => {
    const row = event.target.closest("tr[data-row]")
    if (row) send("pick", {row: Number(row.dataset.row)})
  }
  follow(model, ["title", "sentence", "guide", "note"], () => {
    for (const [name, node] of Object.entries({title, sentence, guide, note})) node.textContent = model[name]
    el.getRootNode().host.dataset.card = title.title = model.title
  })
  // Python escapes the text in these two.
  follow(model, ["legend"], () => (legend.innerHTML = model.legend))
  follow(model, ["rows"], () => (rows.innerHTML = model.rows))
  follow(model, ["formats"], () => {
    downloads.classList.toggle("none", !model.formats.length)
    files.replaceChildren(...model.formats.map((format) => {
      const onclick = () => {
        downloads.open = false
        send("download", {format})
      }
      return element("button", {onclick}, format.toUpperCase())
    }))
  })
  follow(model, ["status", "message", "fraction"], () => {
    el.getRootNode().host.dataset.status = model.status
    waiting.hidden = model.status !== "waiting"
    retry.hidden = model.status !== "cancelled"
    message.textContent = model.message
    // Never indeterminate: that animation would keep the browser painting.
    bar.value = model.fraction
  })
  rows.classList.toggle("pickable", model.pickable)

  follow(model, ["plotted"], () => (el.getRootNode().host.dataset.plotted = model.plotted))
  follow(model, ["seen"], () => (el.getRootNode().host.dataset.seen = model.seen))
  if (!model.seen) {
    const watcher = new IntersectionObserver((entries) => {
      if (entries.some((entry) => entry.isIntersecting)) {
        watcher.disconnect()
        model.seen = true
      }
    })
    watcher.observe(head)
  }
  return element("div", {className: `caption ${model.variant}`}, head, sentence, legend, element("div", {}, waiting), rows, note, retry)
}
