// The sidebar's settings. Only a visitor's own picks are sent back, so a late value from the server
// can't be mistaken for one.
const ANGLE_RULES = [["mean", "Weighted mean"], ["power", "Power mean (paper)"]]

parts.Choices = function ({model}) {
  const send = (name, value) => model.send_msg({name, value})
  const choice = (name, label, offered) => {
    const list = element("select", {onchange: () => send(name, list.value)})
    follow(model, ["colourings", name], () => {
      list.replaceChildren(...offered().map(([value, text]) => element("option", {value}, text)))
      list.value = model[name]
    })
    return field(label, list)
  }
  const number = (name, label, min) => {
    const input = element("input", {type: "number", min, step: 1, required: true})
    input.onchange = () => input.reportValidity() && send(name, input.valueAsNumber)
    onEnter(input, input.onchange)
    input.onblur = () => (input.value = model[name])
    follow(model, [name], () => input.matches(":focus") || (input.value = model[name]))
    return field(label, input)
  }
  const pin = element("button", {className: "outlined", onclick: () => send("pinned", !model.pinned)})
  follow(model, ["pinned"], () => (pin.textContent = model.pinned ? "Unpin" : "Pin to compare"))
  return element("div", {className: "loader"},
    choice("colour_by", "Colour by", () => model.colourings),
    element("div", {className: "pair"}, number("r", "Block size r", 2), number("seed", "Seed", 0)),
    element("details", {}, element("summary", {}, "Advanced"), choice("angle_rule", "A supernode's angle", () => ANGLE_RULES)),
    pin)
}
