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

// A control under its label.
function field(label, control) {
  control.ariaLabel = label
  return element("label", {className: "field"}, element("span", {}, label), control)
}

