// Timers that run inside the page, the same for netloupe and for the baseline.
const frame = () => new Promise(requestAnimationFrame)
const drawImage = CanvasRenderingContext2D.prototype.drawImage
let lastPicture = null
let onPicture = () => {}

// Both pages draw their links as an image, so a new image on one of Bokeh's canvases is a new layer.
CanvasRenderingContext2D.prototype.drawImage = function (picture, ...rest) {
  drawImage.call(this, picture, ...rest)
  if (this.canvas.classList?.contains("bk-layer") && picture !== lastPicture) {
    lastPicture = picture
    globalThis.firstPictureAt ??= Date.now()
    onPicture()
  }
}

// Bokeh puts new pixels into the same picture when its size hasn't changed.
const putImageData = CanvasRenderingContext2D.prototype.putImageData
CanvasRenderingContext2D.prototype.putImageData = function (...pixels) {
  if (this.canvas === lastPicture) lastPicture = null
  putImageData.apply(this, pixels)
}

// The time runs until the frame after the change, so that it includes putting the pixels on screen.
async function timeUntil(act, happened) {
  await frame()
  await new Promise((resolve) => setTimeout(resolve, 16 * Math.random()))
  const began = performance.now()
  act()
  await Promise.race([happened, new Promise((_, fail) => setTimeout(fail, 30_000, "nothing happened"))])
  await frame()
  return performance.now() - began
}

globalThis.timeScrub = (act) => timeUntil(act, new Promise((resolve) => (onPicture = resolve)))

globalThis.timeChange = (element) => timeUntil(() => element.click(), new Promise((resolve) => {
  const watched = {subtree: true, childList: true, characterData: true, attributeFilter: ["aria-selected"]}
  const state = () => `${element.textContent} ${element.ariaSelected}`
  const before = state()
  new MutationObserver(() => state() !== before && resolve()).observe(element, watched)
}))
