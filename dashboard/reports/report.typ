#let data = json("report.json")
#let words = data.words
#let (ink, muted, rule, accent) = (rgb("#16202a"), rgb("#526170"), rgb("#d3dbe3"), rgb("#096e64"))

#set document(title: words.report + " · " + data.title)
#set text(font: ("Open Sans", "Droid Sans Fallback"), size: 9pt, fill: ink, lang: data.language)
#set page(paper: "a4", margin: (x: 15mm, top: 16mm, bottom: 20mm), footer: context {
  set text(size: 7.5pt, fill: muted)
  grid(
    columns: (1fr, auto),
    gutter: 1em,
    [SiteSafety · #data.title · #data.days],
    counter(page).display("1 / 1", both: true),
  )
})
#show heading: set text(size: 11.5pt, weight: 600)
#show heading: set block(above: 1.6em, below: 0.8em)

#let note(body) = block(above: 0.7em, text(size: 7.5pt, fill: muted, body))
// A long name with no spaces would run into the next column.
#let breakable(name) = name.replace(regex("\S{18}"), found => found.text + "\u{200b}")

#let listing(table-data) = {
  let (title, headings, rows, names) = table-data
  heading(title)
  set text(size: 7.3pt)
  let narrow = headings.len() > 6
  if rows.len() > 0 {
    table(
      columns: range(headings.len()).map(x => if not narrow { 1fr } else if x < names { 2.6fr } else if data.language == "zh" { 1fr } else { auto }),
      align: (x, y) => (if x < names { left } else { right }) + (if y == 0 { bottom } else { horizon }),
      inset: (x: 3.5pt, y: 4pt),
      stroke: (x, y) => (bottom: if y == 0 { 0.7pt + muted } else { 0.4pt + rule }),
      table.header(..headings.map(name => {
        let label = text(size: 6.6pt, fill: muted, name)
        let is-long = name.clusters().len() > 13
        if narrow and is-long and data.language != "zh" { box(width: 43pt, label) } else { label }
      })),
      ..rows.map(row => row.enumerate().map(((x, cell)) => if x < names { breakable(cell) } else { cell })).flatten(),
    )
  }
}

#text(size: 9pt, fill: accent, weight: 600, words.report)
#h(1fr) #text(size: 7.5pt, fill: muted, data.made)
#block(above: 0.9em, text(size: 21pt, weight: 600, breakable(data.title)))
#block(above: 1.1em, text(size: 11pt, fill: muted, data.days))
#v(0.6em)
#grid(
  columns: (1fr,) * data.headline.len(),
  column-gutter: 6pt,
  inset: 9pt,
  fill: rgb("#f1f4f7"),
  ..data.headline.map(card => stack(
    spacing: 8pt,
    text(size: 7.5pt, fill: muted, card.heading),
    text(size: if card.figure.len() > 9 { 12pt } else { 17pt }, weight: 600, card.figure)
      + h(4pt) + text(size: 12pt, fill: muted, card.arrow),
    text(size: 7pt, fill: muted, card.before),
  )),
)

#heading(words.trend)
#image("trend.svg", width: 100%, alt: words.trend)
#listing(data.overall)
#listing(data.kind)
#listing(data.falls)
#if data.more_falls != "" { note(data.more_falls) }
#block(breakable: false, above: 2em, listing(data.answers))

#let hatching = tiling(size: (4pt, 4pt), line(start: (0%, 100%), end: (100%, 0%), stroke: 0.4pt + rule.darken(15%)))
#let shades = ("#f1f4f7", "#fdf0d3", "#fbdfa4", "#f9cb70", "#f7b538", "#ee9a2a").map(rgb)
#block(breakable: false, above: 2em, {
  heading(words.heat)
  set text(size: 6pt)
  grid(
    columns: (22pt,) + (1fr,) * 24,
    rows: (10pt, 18pt),
    gutter: 1pt,
    align: center + horizon,
    [],
    ..range(24).map(hour => text(fill: muted, str(hour))),
    ..data.heat.map(day => (
      align(left, text(size: 7pt, fill: muted, day.name)),
      ..day.cells.map(cell => grid.cell(
        fill: if cell.level == "blind" { hatching } else { shades.at(int(cell.level)) },
        stack(spacing: 2.5pt, cell.confirmed, ..if cell.unreviewed != "" { (text(size: 5pt, cell.unreviewed),) }),
      )),
    )).flatten(),
  )
  note(words.heat_key)
})

#if data.hotspots.len() > 0 {
  block(breakable: false, above: 2em, {
    heading(words.hotspots)
    grid(
      columns: (1fr,) * if data.hotspots.len() > 2 { 3 } else { 2 },
      gutter: 8pt,
      ..data.hotspots.enumerate().map(((number, name)) => stack(
        spacing: 5pt,
        image(str(number) + ".jpg", width: 100%, height: if data.hotspots.len() > 2 { 33mm } else { 50mm }, fit: "contain", alt: name),
        text(size: 7.5pt, breakable(name)),
      )),
    )
    note(words.hotspots_key)
  })
}

#for name in ("shift", "camera", "zone", "day") { listing(data.at(name)) }
#block(breakable: false, above: 2em, {
  heading(words.notes)
  for line in data.notes { note(line) }
})
