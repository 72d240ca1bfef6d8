// A chart of bars or of lines. Heights arrive as shares of the plot's height.
#let data = json(bytes(sys.inputs.data))
#set document(date: none)
#set page(width: 22cm, height: auto, margin: 9mm, fill: white)
#set text(font: "Libertinus Serif", size: 11pt, number-type: "lining", fill: luma(25))

// The Okabe-Ito colours stay apart for colour-blind readers. More series than those run in order.
#let count = data.series.len()
#let colours = if count <= 8 {
  ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#000000", "#8C8C8C").map(rgb)
} else {
  range(count).map(index => gradient.linear(..color.map.viridis).sample(90% * index / (count - 1)))
}
#let (left-edge, width, height) = (12mm, 19cm, 9cm)
#let slot = width / data.labels.len()
#let bar = slot * 0.8 / count
#let soft = text.with(fill: luma(90))

// Shapes tell the lines apart in grey too.
#let marker(index, x, y) = place(dx: x - 4pt, dy: y - 4pt, box(width: 8pt, height: 8pt, {
  let corners = (24, 4, 3, 5).at(calc.rem(index, 4))
  let size = if corners in (3, 4) { 8pt } else { 6.5pt }
  place(center + horizon, polygon.regular(vertices: corners, size: size, fill: colours.at(index)))
}))
#let sample(index) = if data.is_lines {
  box(width: 20pt, height: 7pt, {
    place(dy: 3.5pt, line(length: 20pt, stroke: 1.6pt + colours.at(index)))
    marker(index, 10pt, 3.5pt)
  })
} else {
  box(square(size: 8pt, fill: colours.at(index)))
}

#if data.title != "" { block(below: 14pt, text(size: 17pt, weight: "bold", data.title)) }
#if count > 1 or data.key != "" or (data.series.first().name not in (data.title, "")) {
  block(below: 16pt, text(size: 12pt, {
    if data.key != "" { soft(emph(data.key)) + h(12pt) }
    for (index, series) in data.series.enumerate() {
      box(sample(index) + h(5pt) + series.name) + h(15pt, weak: true) + " "
    }
  }))
}
#block(below: 14pt, soft(emph(data.figure)))
#block(width: 100%, height: height + 11mm, context {
  for (index, label) in data.gridlines.enumerate() {
    let y = height * (1 - index / (data.gridlines.len() - 1))
    let shade = if label in ("0", "0%") { 60 } else { 222 }
    place(dx: left-edge, dy: y, line(length: width, stroke: 0.6pt + luma(shade)))
    place(dx: -1cm, dy: y - 4pt, box(width: left-edge + 8mm, align(right, soft(label))))
  }
  for (index, series) in data.series.enumerate() {
    let points = series.heights.enumerate().map(((at, share)) => (left-edge + slot * (at + 0.5), height * (1 - share)))
    if data.is_lines {
      let stroke = (paint: colours.at(index), thickness: 1.6pt, join: "round", cap: "round")
      place(curve(stroke: stroke, curve.move(points.first()), ..points.map(curve.line)))
    }
    for (x, y) in points {
      if not data.is_lines {
        place(dx: x - slot * 0.4 + bar * index, dy: y, rect(width: bar, height: height - y, fill: colours.at(index)))
      } else if points.len() <= 40 {
        marker(index, x, y)
      }
    }
  }
  let widest = calc.max(..data.labels.map(label => measure(label).width)) + 8pt
  let every = calc.ceil(widest / slot)
  for (at, label) in data.labels.enumerate().filter(pair => calc.rem(pair.first(), every) == 0) {
    let x = left-edge + slot * (at + 0.5)
    place(dx: x, dy: height, line(length: 3pt, angle: 90deg, stroke: 0.6pt + luma(60)))
    place(dx: x - widest / 2, dy: height + 7pt, box(width: widest, align(center, label)))
  }
  place(dx: left-edge, dy: height + 9mm, box(width: width, align(center, soft(emph(data.axis)))))
})
