// Colour by, r and the seed. Only a visitor's own picks are sent back, so a late value from the server
// can't be mistaken for one.
export function render({model}) {
  const send = (name, value) => model.send_msg({name, value})
  const list = element("select", {onchange: () => send("colour_by", list.value)})
  const number = (name, label, min) => {
    const input = element("input", {type: "number", min, step: 1, required: true})
    input.onchange = () => input.reportValidity() && send(name, input.valueAsNumber)
    input.onkeydown = (event) => event.key === "Enter" && input.onchange()
    input.onblur = () => (input.value = model[name])
    follow(model, [name], () => input.matches(":focus") || (input.value = model[name]))
    return field(label, input)
  }
  follow(model, ["colourings", "colour_by"], () => {
    list.replaceChildren(...model.colourings.map(([text, value]) => element("option", {value}, text)))
    list.value = model.colour_by
  })
  const numbers = element("div", {style: "display: grid; grid-template-columns: 1fr 1fr; gap: 10px"},
    number("r", "Block size r", 2), number("seed", "Seed", 0))
  return element("div", {className: "loader"}, field("Colour by", list), numbers)
}
