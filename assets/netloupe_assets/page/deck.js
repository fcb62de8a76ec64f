// The tab bar and the Layer slider, with the page's keys and errands.
const PLAY_MS = 1100
const SYNC_MS = 180

function tabBar(model) {
  const tabs = model.tabs.map((name) => element("button", {role: "tab", onclick: () => (model.tab = name)}, name))
  follow(model, ["tab"], () => {
    tabs.forEach((tab) => (tab.ariaSelected = tab.textContent === model.tab))
    document.body.dataset.page = model.tabs.indexOf(model.tab)
  })
  return element("nav", {role: "tablist"}, ...tabs)
}

function layerControl(model, doc) {
  const slider = element("input", {type: "range", min: 0, step: 1, id: "layer"})
  const readout = element("output")
  const play = element("button", {className: "play"}, "Play")
  let playing = null
  let syncing = null

  const show = () => {
    const sizes = model.sizes[slider.valueAsNumber]
    readout.textContent = sizes ? `${slider.value} · ${sizes[0].toLocaleString("en")} nodes` : "–"
    readout.title = sizes ? `${sizes[1].toLocaleString("en")} links` : ""
    netloupe.showLayer(doc, slider.valueAsNumber)
  }
  const moved = () => {
    show()
    clearTimeout(syncing)
    syncing = setTimeout(() => {
      syncing = null
      model.layer = slider.valueAsNumber
    }, SYNC_MS)
  }
  const step = (by) => {
    slider.value = slider.valueAsNumber + by
    moved()
  }
  const toggle = () => {
    const advance = () => step(slider.value === slider.max ? -slider.max : 1)
    clearInterval(playing)
    playing = playing || slider.disabled ? null : setInterval(advance, PLAY_MS)
    play.textContent = playing ? "Pause" : "Play"
    if (playing) advance()
  }
  slider.oninput = moved
  play.onclick = toggle
  document.addEventListener("tour-moved", () => playing && toggle())
  follow(model, ["sizes", "layer"], () => {
    slider.max = model.sizes.length ? model.sizes.length - 1 : model.layer
    slider.disabled = play.disabled = model.sizes.length < 2
    if (playing && slider.disabled) toggle()
    if (syncing === null) slider.value = model.layer
    show()
  })

  // Plots arrive from the server at any time, drawn for the layer that it last heard of.
  let due = false
  doc.on_change((event) => {
    if (due || !["children", "elements", "renderers"].includes(event.attr)) return
    due = true
    requestAnimationFrame(() => {
      due = false
      show()
    })
  })

  document.addEventListener("keydown", (event) => {
    const target = event.composedPath()[0]
    const typing = target !== slider && target.matches("input, textarea, select, [role=combobox], [role=option]")
    if (typing || event.ctrlKey || event.metaKey || event.altKey) return
    const by = {ArrowLeft: -1, ArrowRight: 1}[event.key]
    // Space still presses a button that was reached by keyboard.
    const pressing = target.matches("button, summary, [role=menuitem]") && tabbed
    if (by && !slider.disabled) step(by)
    else if (event.key === " " && !pressing) toggle()
    else return void (tabbed ||= event.key === "Tab")
    event.preventDefault()
    if (!tabbed && target !== slider) target.blur()
  })
  let tabbed = false
  document.addEventListener("pointerdown", () => (tabbed = false))
  return element("div", {className: "layer"}, play, element("label", {htmlFor: "layer"}, "Layer"),
    element("span", {className: "track"}, slider), element("span", {className: "readout"}, readout))
}

function errands(model, doc) {
  const toast = element("div", {className: "toast", role: "alert", hidden: true, onclick: () => (toast.hidden = true)})
  let hiding = null
  const say = (text) => {
    Object.assign(toast, {textContent: text, hidden: !text})
    clearTimeout(hiding)
    hiding = setTimeout(() => (toast.hidden = true), 3000 + 60 * text.length)
  }
  model.on("msg:custom", (message) => {
    if (message.file) {
      const href = URL.createObjectURL(new Blob([message.content]))
      element("a", {href, download: message.file}).click()
      setTimeout(() => URL.revokeObjectURL(href), 60_000)
    }
    if (message.copy) navigator.clipboard?.writeText(message.copy).then(() => say("Copied."), () => {})
    if ("say" in message) say(message.say)
  })
  doc.on_event("connection_lost", () => say("The server is gone. The slider still works; reload once it is back."))
  follow(model, ["query"], () => {
    if (model.query) history.replaceState(null, "", `?${model.query}`)
  })
  follow(model, ["scale"], () => document.documentElement.style.setProperty("--scale", model.scale))
  // The token lets this browser tab, and nobody who is sent its address, reopen an upload after a reload.
  sessionStorage.netloupe ??= [...crypto.getRandomValues(new Uint32Array(6))].join("-")
  model.send_msg({token: sessionStorage.netloupe})
  return toast
}

parts.Deck = function ({model, view}) {
  const bar = element("div", {className: "top"}, tabBar(model), layerControl(model, view.model.document))
  const opening = element("p", {className: "opening"}, "Opening…")
  follow(model, ["tab", "built"], () => (opening.hidden = model.built.includes(model.tab)))
  return element("div", {className: "deck"}, bar, opening, errands(model, view.model.document))
}
