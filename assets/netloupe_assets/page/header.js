// The header: the sidebar's and the theme's switches, the tour, presenting, and exports.
parts.Actions = function ({model}) {
  const page = document.documentElement
  const send = (action, more) => model.send_msg({action, ...more})
  const title = element("span", {className: "title"})
  const side = element("button", {className: "sign", ariaLabel: "Sidebar", title: "Show or hide the sidebar"}, "☰")
  const showSide = (open) => (page.dataset.sidebar = side.ariaExpanded = open)
  const theme = element("button", {className: "sign", ariaLabel: "Dark theme", title: "Light or dark theme"}, "◐")
  const present = element("button", {onclick: () => (model.presenting = !model.presenting)})
  const code = element("pre")
  const python = dialog("Python for this view", code)

  side.onclick = () => showSide(side.ariaExpanded !== "true")
  theme.onclick = () => (model.dark = !model.dark)
  follow(model, ["title"], () => (title.textContent = title.title = model.title))
  follow(model, ["dark"], () => (page.dataset.dark = theme.ariaPressed = model.dark))
  follow(model, ["presenting"], () => {
    present.textContent = model.presenting ? "Stop presenting" : "Present"
    showSide(!model.presenting && innerWidth > 1080)
  })
  model.on("msg:custom", (message) => {
    code.textContent = message.code
    python.showModal()
  })
  const bar = element("header", {className: "banner"}, side, element("h1", {}, "netloupe"), title,
    element("button", {onclick: () => send("tour")}, "Tour"), present,
    withMenu(element("button", {}, "Export"), model.exports, (item) => send("export", {item})), theme)
  return element("div", {className: "control"}, bar, python)
}
