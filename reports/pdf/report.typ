// The look of the PDF. All that it says arrives as JSON from Python, so a user's words are never markup.

#let data = json(bytes(sys.inputs.data))

#let ink = rgb("#1f2933")
#let muted = rgb("#5b6670")
#let line-grey = rgb("#aab2ba")
#let faint = rgb("#f1f4f6")
#let blue = rgb("#005a8e")
#let amber = rgb("#8a5200")
#let sans = "DejaVu Sans"
#let mono = "DejaVu Sans Mono"
#let margin = (x: 21mm, top: 20mm, bottom: 22mm)

#set document(title: data.title, keywords: data.made, date: none)
#set text(font: "Libertinus Serif", size: 10.5pt, fill: ink, lang: "en", hyphenate: false, ligatures: false)
#set par(leading: 0.6em, spacing: 0.85em)
#set list(indent: 0pt, body-indent: 0.6em, spacing: 0.7em, marker: text(fill: blue, sym.bullet))
#set page(
  paper: data.paper,
  margin: margin,
  footer: context {
    set text(size: 8.5pt, fill: muted)
    let begun = query(<question>).filter(one => one.location().page() <= here().page())
    grid(
      columns: (1fr, auto),
      column-gutter: 2em,
      if begun == () { data.title } else { begun.last().value },
      [#data.made #h(1em) #counter(page).display("1 / 1", both: true)],
    )
  },
)

#show heading.where(level: 1): it => block(below: 0.75em, par(leading: 0.42em, text(1.5em, weight: "bold", it.body)))
#show heading.where(level: 2): it => block(above: 1.9em, below: 0.9em, width: 100%, sticky: true, {
  block(width: 100%, stroke: (bottom: 0.6pt + blue), inset: (bottom: 5pt), text(14pt, fill: blue, it.body))
})
#show heading.where(level: 3): it => block(above: 1.4em, below: 0.7em, sticky: true, text(11.5pt, it.body))

// A word too long for its column may break anywhere.
#show regex("\\S{45,}"): it => it.text.clusters().chunks(6).map(part => box(part.join())).join()

#let type-width() = page.width - 2 * margin.x
#let type-height() = page.height - margin.top - margin.bottom

#let kicker(words) = text(font: sans, size: 7.5pt, fill: blue, words)
#let small(words) = text(size: 9pt, fill: muted, words)
#let badge(words) = box(
  fill: rgb("#fdeccb"),
  radius: 2pt,
  inset: (x: 3pt),
  outset: (y: 2.2pt),
  text(font: sans, size: 6.5pt, fill: amber, words),
)

// A cell is text, or a figure with its margin, or an origin that is marked.
#let cell(it) = if type(it) == str { it } else if "badge" in it { badge(it.badge) } else if "name" in it {
  text(font: mono, size: 0.8em, it.name)
} else [#it.figure#text(size: 0.85em, fill: muted, it.margin)]

#let listing(it) = {
  let body = {
    set text(size: (key: 0.95em, play: 11pt, plain: 9.5pt, dense: 9pt).at(it.look) * it.scale, number-width: "tabular")
    set par(leading: 0.45em)
    table(
      columns: it.widths.map(width => if width == none { auto } else { width * 1fr }),
      align: (x, y) => (if it.right.at(x) { right } else { left }) + (if y == 0 { bottom } else { top }),
      inset: (x, y) => (
        left: it.scale * if x > 0 and it.right.at(x - 1) and not it.right.at(x) { 16pt } else { 5pt },
        right: it.scale * 5pt,
        y: (key: 0.42em, play: 5.2pt, plain: 3.8pt, dense: 3.1pt).at(it.look),
      ),
      stroke: (x, y) => if y == 0 { (top: 0.9pt + ink, bottom: 0.5pt + ink) },
      fill: (x, y) => if calc.even(y) and y > 0 { faint },
      table.header(..it.header.map(name => text(weight: "bold", name))),
      ..it.rows.flatten().map(cell),
      table.hline(stroke: 0.9pt + ink),
    )
  }
  block(above: 1.3em, below: 1.3em, width: 100%, breakable: it.rows.len() > 14 or it.long, {
    if it.title != "" { block(below: 0.6em, sticky: true, text(weight: "bold", it.title)) }
    block(above: 0pt, below: 0.6em, body)
    if it.note != "" { block(above: 0.6em, small(it.note)) }
  })
}

#let said(it) = if it.lead == "" { it.text } else [#text(weight: "bold", it.lead) #it.text]

#let show-block(it) = {
  if it.kind == "section" {
    heading(level: 2, it.text)
  } else if it.kind == "heading" {
    heading(level: 3, it.text)
  } else if it.kind == "lead" {
    block(sticky: true, par(it.text))
  } else if it.kind == "paragraph" {
    par(it.text)
  } else if it.kind == "small" {
    par(leading: 0.5em, small(it.text))
  } else if it.kind == "house rule" {
    block(above: 0.9em, below: 0.9em, grid(
      columns: (18mm, 1fr),
      box(inset: (top: 0.4pt), badge(it.kind)),
      par(leading: 0.5em, text(size: 9.5pt, it.text)),
    ))
  } else if it.kind == "headline" {
    block(width: 100%, above: 1em, below: 1em, fill: rgb("#eef5fa"), stroke: (left: 2.5pt + blue), inset: 0.95em, {
      par(leading: 0.5em, text(size: 1.25em, weight: "bold", it.text))
    })
  } else if it.kind == "finding" {
    par(leading: 0.55em, said(it))
  } else if it.kind == "advice" {
    block(width: 100%, above: 1em, below: 1em, fill: rgb("#fdf6e7"), stroke: (left: 2.5pt + amber), inset: 0.8em, {
      par(leading: 0.55em, said(it))
    })
  } else if it.kind == "ground" {
    block(above: 0.7em, below: 0.7em, par(leading: 0.5em, text(size: 0.88em, said(it))))
  } else if it.kind == "list" {
    list(..it.lines)
  } else if it.kind == "code" {
    block(width: 100%, fill: faint, inset: 8pt, breakable: it.lines.len() > 12, {
      set text(font: mono, size: 7.3pt)
      set par(leading: 0.5em, spacing: 0.5em, hanging-indent: 2em)
      let set-out(lines) = for one in lines { if one == "" { v(0.6em) } else { par(one) } }
      if it.second == () { set-out(it.lines) } else {
        grid(columns: (1fr, 1fr), column-gutter: 14pt, set-out(it.lines), set-out(it.second))
      }
    })
  } else if it.kind == "together" {
    let body = for one in it.blocks { show-block(one) }
    context {
      let fits = measure(block(width: type-width(), body)).height < type-height()
      block(above: 2.2em, width: 100%, breakable: not fits, body)
    }
  } else if it.kind == "table" {
    listing(it)
  } else if it.kind == "chart" {
    let drawn = image(bytes(it.svg), format: "svg", alt: it.alt, width: 100%)
    block(above: 1.3em, below: 1.3em, width: 100%, breakable: false, align(center, drawn))
  }
}

#let page-of(place) = link(place, str(counter(page).at(place).first()))

#let contents(number) = context {
  let starts = query(<question>).map(one => one.location())
  let found = heading.where(level: 2).after(starts.at(number))
  let sections = query(if number + 1 < starts.len() { found.before(starts.at(number + 1)) } else { found })
  set text(size: 8.5pt, fill: muted)
  block(width: 100%, stroke: (top: 0.5pt + line-grey), inset: (top: 7pt), {
    if sections != () { sections.map(one => box(link(one.location(), [#one.body #text(fill: blue, page-of(one.location()))]))).join(h(1.05em, weak: true)) }
  })
}

#for (number, name) in data.attachments.enumerate() {
  let file = read("attachment-" + str(number), encoding: none)
  pdf.attach(name, file, relationship: "source", description: "An input of this report")
}

// Several studies open with all their answers, and their charts side by side if the page has room.
#if data.chapters.len() > 1 {
  let answers = {
    kicker(data.made)
    heading(level: 1, outlined: false, bookmarked: false, data.title)
    for (number, chapter) in data.chapters.enumerate() {
      block(above: 1.7em, breakable: false, {
        block(below: 0.7em, grid(
          columns: (1fr, 14mm),
          align: (left + bottom, right + bottom),
          text(14pt, fill: blue, weight: "bold", chapter.title),
          small(context [page #page-of(query(<question>).at(number).location())]),
        ))
        for it in chapter.summary { show-block(it) }
      })
    }
  }
  let charts = grid(columns: (1fr, 1fr), ..data.chapters.map(chapter => chapter.thumbnail).flatten().map(show-block))
  answers
  context {
    let (used, natural) = (answers, charts).map(part => measure(block(width: type-width(), part)).height)
    let share = calc.min(1, (type-height() - used - 6mm) / calc.max(natural, 1pt))
    if share > 0.65 { align(center, block(above: 1.2em, width: share * 100%, charts)) }
  }
}

// A chapter's first page stands by itself. To let it, the chart shrinks, then the type, and last the table moves to
// the next page. Where the page is half empty or still too long, the next section follows on.
#let first-page(number, chapter) = context {
  let (width, height) = (type-width(), type-height())
  let set-out(blocks) = for it in blocks { show-block(it) }
  let page-with(size, chart, has-table) = {
    set text(size: size)
    if chapter.kicker != "" { block(below: 0.9em, kicker(chapter.kicker)) }
    heading(level: 1, chapter.title)
    set-out(chapter.answer)
    chart
    if has-table { set-out(chapter.table) }
    set-out(chapter.grounds)
  }
  let natural = measure(block(width: width, set-out(chapter.chart))).height
  let room((size, has-table)) = height - measure(block(width: width, page-with(size, none, has-table))).height - 22mm
  let layouts = ((10.5pt, true), (10pt, true), (9.5pt, true), (10.5pt, false), (10pt, false), (9.5pt, false))
  let fitting = layouts.find(layout => room(layout) > 0.8 * natural)
  let (size, has-table) = if fitting == none { layouts.first() } else { fitting }
  let share = if fitting == none or natural == 0pt { 1 } else { calc.min(1, room(fitting) / natural) }
  [#metadata(chapter.footer) <question>]
  page-with(size, align(center, block(width: share * 100%, above: 1.1em, below: 1.1em, set-out(chapter.chart))), has-table)
  let alone = fitting != none and room(fitting) - natural < 0.45 * height
  if chapter.body != () {
    if alone { v(1fr) }
    block(above: 1em, contents(number))
  }
  if alone or not has-table { pagebreak(weak: true) }
  if not has-table { set-out(chapter.table) }
}

#for (number, chapter) in data.chapters.enumerate() {
  pagebreak(weak: true)
  first-page(number, chapter)
  for it in chapter.body { show-block(it) }
}
