// Draws what component.py sends, and reports the pointer in the coordinates of the data.

const LARGEST = 560 // The side of a square plane, in pixels.
const SLIP = 6 // A press that moves less than this is a tap.
const PAUSE = 350 // Milliseconds between reports from a moving probe: browsers limit how often a link may change.

const spokes = (count, radii, turn = 0) =>
  Array.from({ length: count }, (_, i) => {
    const angle = (2 * Math.PI * i) / count + turn, radius = radii[i % radii.length]
    return [radius * Math.sin(angle), -radius * Math.cos(angle)]
  })
const ARM = [[0.4, 1.2], [0.4, 0.4], [1.2, 0.4], [1.2, -0.4], [0.4, -0.4], [0.4, -1.2]]
const PLUS = [...ARM, ...ARM.map(([x, y]) => [-x, -y])]
const SHAPES = {
  "triangle-up": spokes(3, [1.4]),
  "triangle-down": spokes(3, [1.4], Math.PI),
  square: spokes(4, [1.3], Math.PI / 4),
  diamond: spokes(4, [1.35]),
  cross: PLUS,
  x: PLUS.map(([x, y]) => [(x - y) * Math.SQRT1_2, (x + y) * Math.SQRT1_2]),
  star: spokes(10, [1, 0.45]),
}

const escape = (text) => text.replace(/[&<>"]/g, (letter) => `&#${letter.charCodeAt(0)};`)
const path = (pixels) => "M" + pixels.map(([x, y]) => `${x.toFixed(1)} ${y.toFixed(1)}`).join("L")
const gap = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1])
const same = (a, b) => a[0] === b[0] && a[1] === b[1]

function marker(symbol, [x, y], size, attributes) {
  if (symbol === "circle") return `<circle cx="${x.toFixed(1)}" cy="${y.toFixed(1)}" r="${size}" ${attributes}/>`
  return `<path d="${path(SHAPES[symbol].map(([a, b]) => [x + a * size, y + b * size]))}Z" ${attributes}/>`
}

const stroke = (line, pixels) =>
  `<path class="line" d="${path(pixels)}" stroke="${line.colour}" stroke-dasharray="${line.dashed ? "7 5" : "none"}"/>`

function legend({ points, behind, lines, probe }) {
  const dot = (symbol, attributes, size = 7) => marker(symbol, [11, 11], size, attributes)
  const entries = (points?.classes ?? []).map((kind) => [dot(kind.symbol, `fill="${kind.colour}"`), kind.name])
  if (behind) entries.push([dot("circle", 'class="hollow" stroke="currentColor"', 6), behind.hollow])
  for (const line of lines) if (line.name) entries.push([stroke(line, [[1, 11], [21, 11]]), line.name])
  if (probe) entries.push([dot("star", 'class="star"', 10), probe.name])
  const entry = ([key, name]) => `<span><svg width="22" height="22" aria-hidden="true">${key}</svg>${escape(name)}</span>`
  return entries.map(entry).join("")
}

// Where the plotting area lies, and the way between data and pixels.
function layout({ x, y, height }, room) {
  const left = 32 + 8.5 * Math.max(...y.ticks.map(([, label]) => label.length)), top = 8
  const wide = Math.max(40, Math.min(room - left - 14, height ? Infinity : LARGEST)), tall = height ?? wide
  const along = ({ low, high, log }, at) => (log ? Math.log(at / low) / Math.log(high / low) : (at - low) / (high - low))
  const value = ({ low, high }, share) => low + Math.min(1, Math.max(0, share)) * (high - low)
  return {
    left, top, wide, tall,
    pixel: ([a, b]) => [left + wide * along(x, a), top + tall * (1 - along(y, b))],
    place: ([a, b]) => [value(x, (a - left) / wide), value(y, 1 - (b - top) / tall)],
    holds: ([a, b]) => Math.max(left - a, a - left - wide, top - b, b - top - tall) < SLIP,
  }
}

function axes({ x, y }, { left, top, wide, tall, pixel }) {
  const across = x.ticks.map(([at, label]) => {
    const a = pixel([at, y.low])[0]
    return `<path class="grid" d="M${a} ${top}v${tall}"/>
      <text x="${a}" y="${top + tall + 20}" text-anchor="middle">${escape(label)}</text>`
  })
  const up = y.ticks.map(([at, label]) => {
    const b = pixel([x.low, at])[1]
    return `<path class="grid" d="M${left} ${b}h${wide}"/>
      <text x="${left - 7}" y="${b + 5}" text-anchor="end">${escape(label)}</text>`
  })
  const title = (text, at) => `<text class="title" text-anchor="middle" transform="${at}">${escape(text)}</text>`
  const area = `x="${left}" y="${top}" width="${wide}" height="${tall}"`
  return `${across.join("")}${up.join("")}<rect class="area" ${area}/><clipPath id="area"><rect ${area}/></clipPath>
    ${title(x.title, `translate(${left + wide / 2} ${top + tall + 42})`)}
    ${title(y.title, `translate(14 ${top + tall / 2}) rotate(-90)`)}`
}

const listed = (points) =>
  (points?.places ?? []).map((place, i) => ({ place, name: points.names[i], kind: points.classes[points.codes[i]] }))

// The points and the star as they will be once Python has heard of these gestures.
function foresee(data, gestures) {
  let points = listed(data.points), star = data.probe?.place
  for (const { tool, place, touched } of gestures) {
    const hit = (point) => touched.some((other) => same(other, point.place))
    if (tool === "probe") star = place
    if (tool === "add") points.push({ place, kind: data.points.classes.find(({ name }) => name === data.pointer.adding) })
    if (tool === "erase") points = points.filter((point) => !hit(point))
    if (tool === "drag") Object.assign(points.findLast(hit) ?? {}, { place })
  }
  return { points: points.filter((point) => point.kind), star }
}

function marks(data, { points, star }, { pixel, wide }) {
  const size = Math.min(8, Math.max(3, wide / (24 + 4 * Math.sqrt(points.length))))
  const { voters = [], outline = [] } = data.probe ?? {}, voting = new Set(voters.map(String))
  const rays = voters.map((voter) => path([pixel(star), pixel(voter)])).join("")
  const bold = Math.min(1, 4 / Math.sqrt(voters.length))
  const point = (style, scale) => ({ place, kind }) =>
    marker(kind.symbol, pixel(place), size * scale, `class="${style}" fill="${kind.colour}"`)
  return [
    '<g clip-path="url(#area)">',
    ...outline.map((places) => `<path class="outline" d="${path(places.map(pixel))}"/>`),
    ...listed(data.behind).map(({ place, kind }) =>
      marker(kind.symbol, pixel(place), size * 0.8, `class="hollow" stroke="${kind.colour}"`)),
    `<path class="rays" d="${rays}" stroke-width="${2 * bold}" opacity="${0.8 * bold}"/></g>`,
    ...points.filter(({ place }) => !voting.has(String(place))).map(point("point", 1)),
    ...points.filter(({ place }) => voting.has(String(place))).map(point("point voter", 1 + 0.2 * bold)),
    ...data.lines.map((line) => stroke(line, line.places.map(pixel))),
    ...data.lines.map(({ dot, colour }) => (dot ? marker("circle", pixel(dot), 7, `class="point" fill="${colour}"`) : "")),
    star ? marker("star", pixel(star), Math.min(15, 8 + wide / 70), 'class="star"') : "",
  ].join("")
}

class Plane {
  unheard = [] // Gestures that Python has not yet handled.
  press = null // The gesture under way.
  lastId = 0

  constructor(root) {
    ;[this.legend, this.frame, this.picture, this.svg] = [".legend", ".frame", "img", "svg"].map((q) => root.querySelector(q))
    this.resizing = new ResizeObserver(() => this.room !== this.frame.clientWidth && this.draw())
    this.svg.onpointerdown = (event) => this.start(event)
    this.svg.onpointermove = (event) => this.move(event)
    this.svg.onpointerup = (event) => this.end(event, true)
    this.svg.onpointercancel = (event) => this.end(event, false)
    // A finger scrolls the page, unless it has taken hold of something.
    this.svg.addEventListener("touchstart", (event) => this.press?.holding && event.preventDefault(), { passive: false })
  }

  update(data, send) {
    Object.assign(this, { data, send, unheard: this.unheard.filter(({ id }) => id > data.handled) })
    this.legend.innerHTML = legend(data)
    this.frame.dataset.plane = data.key
    this.svg.ariaLabel = data.alt
    this.svg.style.cursor = { probe: "crosshair", add: "copy", drag: "grab", erase: "pointer" }[data.pointer?.tool] ?? ""
    this.picture.hidden = !data.regions
    if (data.regions && this.picture.src !== data.regions) this.picture.src = data.regions
    this.resizing.observe(this.frame)
    this.draw()
  }

  draw() {
    const { data, press } = this, { left, top, wide, tall } = (this.view = layout(data, (this.room = this.frame.clientWidth)))
    this.shown = foresee(data, press?.moved ? [...this.unheard, press.gesture] : this.unheard)
    this.picture.style.cssText = `left:${left}px;top:${top}px;width:${wide}px;height:${tall}px`
    this.svg.style.height = `${top + tall + 50}px`
    this.svg.innerHTML = axes(data, this.view) + marks(data, this.shown, this.view)
  }

  locate(event) {
    const box = this.svg.getBoundingClientRect(), at = [event.clientX - box.left, event.clientY - box.top]
    const reach = event.pointerType === "touch" ? 22 : 12, far = (point) => gap(at, this.view.pixel(point.place))
    const [point] = this.shown.points.filter((point) => far(point) <= reach).sort((a, b) => far(a) - far(b))
    const place = this.view.place(at).map((value) => Number(value.toFixed(this.data.pointer?.decimals)))
    return { at, point, place, onStar: this.shown.star && far({ place: this.shown.star }) <= 1.5 * reach }
  }

  start(event) {
    const { at, point, place, onStar } = this.locate(event), tool = this.data.pointer?.tool
    if (!tool || event.button || !event.isPrimary || !this.view.holds(at)) return
    const gesture = { tool, place, touched: point && tool !== "probe" ? [point.place] : [] }
    const holding = event.pointerType !== "touch" || (tool === "probe" ? onStar : point)
    this.press = { from: at, gesture, holding, moved: false }
    this.svg.setPointerCapture(event.pointerId)
  }

  move(event) {
    const { at, point, place } = this.locate(event), press = this.press
    if (!press) return void (this.frame.title = point?.name ?? "")
    if (!event.isPrimary || !press.holding || !(press.moved ||= gap(at, press.from) > SLIP)) return
    const gesture = Object.assign(press.gesture, { place })
    if (gesture.tool === "add" && gesture.touched.length) gesture.tool = "drag"
    if (gesture.tool === "erase" && point) gesture.touched.push(point.place)
    if (gesture.tool === "probe" && !this.unheard.length && Date.now() - this.lastId > PAUSE) this.report(gesture)
    this.draw()
  }

  end(event, finished) {
    if (!this.press || !event.isPrimary) return
    const { gesture, moved } = this.press, { tool, touched } = gesture
    const idle = (tool === "drag" && !moved) || ((tool === "drag" || tool === "erase") && !touched.length)
    this.press = null
    if (finished && !idle) this.report(gesture)
    this.draw()
  }

  report(gesture) {
    this.lastId = Math.max(Date.now(), this.lastId + 1, this.data.handled + 1)
    this.unheard.push({ ...gesture, id: this.lastId })
    this.send("gestures", [...this.unheard])
  }
}

export default function ({ data, parentElement, setTriggerValue }) {
  const plane = (parentElement.querySelector(".frame").plane ??= new Plane(parentElement))
  plane.update(data, setTriggerValue)
  return () => plane.resizing.disconnect()
}
