// One control of a tab. `model.shown` is its value; for a choice, that is the option's text.
function typed(model, properties, read) {
  const input = element("input", properties)
  // A value from the server doesn't replace what is being typed.
  let typing = false
  const show = () => typing || (input.value = model.shown ?? "")
  input.oninput = () => (typing = true)
  input.onchange = () => {
    typing = false
    if (input.reportValidity()) model.shown = read(input)
  }
  input.onblur = () => {
    typing = false
    show()
  }
  follow(model, ["shown"], show)
  return field(model.label, input)
}

function buttons(model, isPressed, press) {
  const group = element("div", {className: "segments", role: "group", ariaLabel: model.label})
  follow(model, ["texts"], () =>
    group.replaceChildren(...model.texts.map((text) => element("button", {onclick: () => press(text)}, text))))
  follow(model, ["texts", "shown"], () => {
    for (const button of group.children) button.ariaPressed = isPressed(button.textContent)
  })
  return group
}

const KINDS = {
  select(model) {
    const list = element("select", {onchange: () => (model.shown = list.value)})
    follow(model, ["texts"], () => list.replaceChildren(...model.texts.map((value) => element("option", {value}, value))))
    follow(model, ["texts", "shown"], () => (list.value = model.shown))
    return field(model.label, list)
  },
  segments: (model) => buttons(model, (text) => text === model.shown, (text) => (model.shown = text)),
  toggles(model) {
    const isOn = (text) => model.shown.includes(text)
    const toggle = (pressed) => (model.shown = model.texts.filter((text) => isOn(text) !== (text === pressed)))
    return element("div", {className: "inline"}, model.label, buttons(model, isOn, toggle))
  },
  slider(model) {
    const slider = element("input", {type: "range", min: 0, ariaLabel: model.label})
    const readout = element("b")
    slider.oninput = () => (model.shown = model.texts[slider.value])
    follow(model, ["texts", "shown"], () => {
      Object.assign(slider, {max: model.texts.length - 1, value: model.texts.indexOf(model.shown)})
      readout.textContent = slider.ariaValueText = model.shown
    })
    return element("div", {className: "inline"}, model.label, slider, readout)
  },
  switch(model) {
    const box = element("input", {type: "checkbox", onchange: () => (model.shown = box.checked)})
    follow(model, ["shown"], () => (box.checked = model.shown))
    return element("label", {className: "inline"}, box, model.label)
  },
  text: (model) => typed(model, {type: "text", placeholder: model.placeholder}, (input) => input.value),
  integer(model) {
    const [min, max] = model.limits.map((limit) => limit ?? "")
    return typed(model, {type: "number", step: 1, required: true, min, max}, (input) => input.valueAsNumber)
  },
}

parts.Control = function ({model}) {
  const frame = element("fieldset", {className: "control"}, KINDS[model.kind](model))
  follow(model, ["disabled"], () => (frame.disabled = model.disabled))
  return frame
}
