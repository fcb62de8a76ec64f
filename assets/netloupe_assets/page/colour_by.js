// The Colour by list. Its choices change with the network, so only a visitor's own pick is sent back.
export function render({model}) {
  const list = element("select", {onchange: () => model.send_msg({key: list.value})})
  follow(model, ["choices", "chosen"], () => {
    list.replaceChildren(...model.choices.map(([text, value]) => element("option", {value}, text)))
    list.value = model.chosen
  })
  return element("div", {className: "loader"}, field("Colour by", list))
}
