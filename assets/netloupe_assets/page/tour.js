// The strip that walks through the tour.
parts.Tour = function ({model}) {
  const heading = element("strong")
  const text = element("span")
  const back = element("button", {onclick: () => (model.step -= 1)}, "Back")
  const next = element("button", {className: "play", onclick: () => (model.step += 1)}, "Next")
  const end = element("button", {onclick: () => (model.step = -1)}, "End tour")
  const strip = element("aside", {className: "tour", ariaLabel: "Tour"}, element("p", {}, heading, text), back, next, end)
  follow(model, ["step"], () => {
    const step = model.steps[model.step]
    strip.hidden = !step
    document.dispatchEvent(new Event("tour-moved"))
    if (!step) return
    heading.textContent = `${model.step + 1}/${model.steps.length} ${step[0]}. `
    text.textContent = step[1]
    back.disabled = model.step === 0
    next.disabled = model.step === model.steps.length - 1
  })
  return strip
}
