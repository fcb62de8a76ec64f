// Each component's render function, by the name of its class in Python.
const parts = {}

// Builds an element. Children that are strings become text, never markup.
function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties)
  node.append(...children)
  return node
}

// Runs `update` now, and again whenever one of the model's named parameters changes.
function follow(model, names, update) {
  names.forEach((name) => model.on(name, update))
  update()
}

// A listener, since an `onkeydown` that returns false swallows the key.
function onEnter(input, act) {
  input.addEventListener("keydown", (event) => event.key === "Enter" && act())
}

// A control under its label.
function field(label, control) {
  control.ariaLabel = label
  return element("label", {className: "field"}, element("span", {}, label), control)
}

// A modal box that closes on Escape or a click outside.
function dialog(title, ...children) {
  const close = element("button", {ariaLabel: "Close", onclick: () => box.close()}, "✕")
  const box = element("dialog", {ariaLabel: title}, element("header", {}, element("h2", {}, title), close), ...children)
  box.onclick = (event) => {
    const {left, right, top, bottom} = box.getBoundingClientRect()
    const outside = event.clientX < left || event.clientX > right || event.clientY < top || event.clientY > bottom
    if (event.target === box && outside) box.close()
  }
  // The page's arrow keys and space bar belong to the dialog while it is open.
  box.onkeydown = (event) => event.stopPropagation()
  return box
}

// Makes a button open a menu, which the browser closes on Escape or a click elsewhere.
function withMenu(button, items, pick) {
  const menu = element("div", {popover: "auto", role: "menu"}, ...items.map((item) =>
    element("button", {role: "menuitem", popoverTargetAction: "hide", onclick: () => pick(item)}, item)))
  for (const each of [button, ...menu.children]) each.popoverTargetElement = menu
  button.ariaHasPopup = "menu"
  button.onclick = () => {
    const {right, bottom} = button.getBoundingClientRect()
    menu.style.inset = `${bottom + 2}px ${Math.min(innerWidth - right, innerWidth - 220)}px auto auto`
  }
  const whole = element("span", {}, button, menu)
  whole.addEventListener("keydown", (event) => {
    const by = {ArrowDown: 1, ArrowUp: -1}[event.key]
    if (!by) return
    const entries = [...menu.children]
    entries.at((entries.indexOf(event.target) + by) % entries.length).focus()
    event.preventDefault()
  })
  return whole
}
