// A tab's button, which may open a menu.
parts.Button = function ({model}) {
  const button = element("button", {className: model.outlined ? "outlined" : "", onclick: () => model.send_msg({})})
  follow(model, ["label", "disabled"], () => Object.assign(button, {textContent: model.label, disabled: model.disabled}))
  const whole = model.items.length ? withMenu(button, model.items, (item) => model.send_msg({item})) : button
  return element("div", {className: "control"}, whole)
}
