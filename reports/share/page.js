// Looks up the chosen setting in a grid that Python worked out. No figure is calculated or formatted here, and all
// words reach the page as text nodes.
//
// A choice is a list of places: first the variant's, and then one among each control's values.

const byId = (id) => document.getElementById(id);

const packed = Uint8Array.from(atob(byId("data").textContent), (letter) => letter.charCodeAt(0));
const data = await new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"))).json();

const variants = { name: "the-variant", label: "Variant", note: "", values: data.variants, ids: data.variants };
const axes = [variants, ...data.controls];
const movable = [...axes.keys()].filter((axis) => axes[axis].values.length > 1);
const state = { choice: startOf(0), pinned: null, measure: 0, along: movable[0] };

// The grid

function startOf(variant) {
  return [variant, ...data.controls.map((control) => control.starts[variant] ?? 0)];
}

function placeOf(choice) {
  return choice.reduce((place, chosen, axis) => place * axes[axis].values.length + chosen, 0);
}

function settingOf(choice) {
  return data.settings[placeOf(choice)];
}

// Another variant keeps what the reader has changed, unless that is a number in which the two variants differ.
function moved(choice, axis, place) {
  if (axis > 0) {
    return choice.map((chosen, other) => (other === axis ? place : chosen));
  }
  const before = startOf(choice[0]);
  return startOf(place).map((start, other) => (start === before[other] ? choice[other] : start));
}

// The address

function writeAddress() {
  const address = new URLSearchParams();
  for (const [prefix, choice] of [
    ["", state.choice],
    ["pin.", state.pinned],
  ]) {
    for (const axis of choice ? movable : []) {
      address.set(prefix + axes[axis].name, axes[axis].ids[choice[axis]]);
    }
  }
  if (state.measure > 0) {
    address.set("the-measure", data.measures[state.measure].name);
  }
  if (state.along !== movable[0]) {
    address.set("the-axis", axes[state.along].name);
  }
  history.replaceState(null, "", `#${address}`);
}

function readAddress() {
  const address = new URLSearchParams(location.hash.slice(1));
  const unused = new Map([...address].filter(([, value]) => value !== ""));
  const find = (key, ids, otherwise) => {
    const place = ids.indexOf(address.get(key));
    if (place < 0) {
      return otherwise;
    }
    unused.delete(key);
    return place;
  };
  const choiceOf = (prefix) =>
    startOf(find(prefix + variants.name, variants.ids, 0)).map((start, axis) =>
      find(prefix + axes[axis].name, axes[axis].ids, start),
    );
  state.choice = choiceOf("");
  state.pinned = [...address.keys()].some((key) => key.startsWith("pin.")) ? choiceOf("pin.") : null;
  state.measure = find(
    "the-measure",
    data.measures.map((measure) => measure.name),
    0,
  );
  const offered = movable.map((axis) => axes[axis].name);
  state.along = movable[find("the-axis", offered, 0)];
  const lacking = [...unused].map(([key, value]) => `${key} = ${value}`).join(", ");
  byId("notice").textContent = `The link asks for ${lacking}, which this page does not have. The rest is as it asks.`;
  byId("notice").hidden = !lacking;
}

// Drawing

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function shape(tag, attributes, ...children) {
  const element = document.createElementNS(byId("board").querySelector("svg").namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) {
    element.setAttribute(name, value);
  }
  element.append(...children);
  return element;
}

function offer(select, names) {
  select.append(...names.map((name) => make("option", {}, name)));
  return select;
}

function figureOf(setting, measure = state.measure) {
  return setting.figures?.[measure] ?? { text: "not allowed", short: "not allowed", value: null, bars: [] };
}

function drawControls(setting) {
  for (const axis of movable) {
    const { slider, values, starts } = axes[axis];
    const input = byId(`control-${axis}`);
    const place = state.choice[axis];
    const isLacking = starts?.[state.choice[0]] === null;
    input.disabled = isLacking || setting.idle.includes(axis - 1);
    if (slider) {
      input.value = place;
      input.ariaValueText = values[place];
    } else {
      input.selectedIndex = place;
    }
    const resolved = setting.resolved?.[axis - 1];
    const readout = [slider && values[place], input.disabled ? "no effect here" : resolved].filter(Boolean).join(": ");
    byId(`value-${axis}`).textContent = isLacking ? "not used" : readout;
  }
  byId("measure").selectedIndex = state.measure;
  byId("along").selectedIndex = movable.indexOf(state.along);
  byId("pin").textContent = state.pinned ? "Pin this instead" : "Pin to compare";
  byId("unpin").hidden = !state.pinned;
}

function drawFigures(setting, pinned) {
  const shown = pinned ? [setting, pinned] : [setting];
  const headings = ["Average or chance", "This setting", "Pinned"].slice(0, shown.length + 1);
  const rows = data.measures.map(({ name }, measure) =>
    make(
      "tr",
      {},
      make("th", { scope: "row" }, name),
      ...shown.map((one) => make("td", {}, figureOf(one, measure).text)),
    ),
  );
  byId("figures").replaceChildren(
    make("thead", {}, make("tr", {}, ...headings.map((heading) => make("th", { scope: "col" }, heading)))),
    make("tbody", {}, ...rows),
  );
  byId("now-measure").textContent = setting.refusal ? "Not allowed" : data.measures[state.measure].name;
  byId("now-figure").textContent = setting.refusal ? "" : figureOf(setting).short;
  byId("now-pinned").textContent = setting.refusal ?? (pinned ? `Pinned: ${figureOf(pinned).short}` : "");
  byId("setting").textContent = setting.name;
  byId("verdict").textContent = setting.refusal ? `The rule does not allow this. ${setting.refusal}` : setting.verdict;
  byId("verdict").className = setting.refusal ? "marked" : "";
  const other = pinned && `Pinned: ${pinned.name}. ${pinned.method === setting.method ? "" : (pinned.method ?? "")}`;
  byId("method").textContent = [setting.method, other].filter(Boolean).join(" ");
}

// Each row is { label, text, value, look }. The scale runs from `low`, which is 0 or less, to `high`.
function drawBars(figure, rows, low, high) {
  const share = (value) => `${(100 * value) / (high - low || 1)}%`;
  const lines = rows.map(({ label, text, value, look }) => {
    const bar = make("div", { className: "bar" });
    bar.style.marginLeft = share(Math.min(value ?? 0, 0) - low);
    bar.style.width = share(Math.abs(value ?? 0));
    const name = make("th", { scope: "row" }, make("span", {}, label));
    return make("tr", { className: look }, name, make("td", {}, bar), make("td", {}, text));
  });
  figure.querySelector("table").replaceChildren(...lines);
}

// The scale is the same for every setting, so that a bar grows when its figure does.
function drawTrend() {
  byId("trend").hidden = state.along === undefined;
  if (state.along === undefined) {
    return;
  }
  const rows = axes[state.along].values.map((label, place) => {
    const { short, value } = figureOf(settingOf(moved(state.choice, state.along, place)));
    return { label, text: short, value, look: place === state.choice[state.along] ? "chosen" : "other" };
  });
  const values = data.settings.map((setting) => figureOf(setting).value ?? 0);
  byId("trend-title").textContent = `${data.measures[state.measure].name}, by`;
  drawBars(byId("trend"), rows, Math.min(0, ...values), Math.max(0, ...values));
}

function drawSpread(setting, pinned) {
  const { name, results } = data.measures[state.measure];
  const other = pinned?.figures ? pinned : null;
  byId("spread").hidden = Boolean(setting.refusal) || results.length === 0;
  if (byId("spread").hidden) {
    return;
  }
  const shown = other ? [setting, other] : [setting];
  const seen = results.map((_, result) => shown.some((one) => figureOf(one).bars[result][1] !== null));
  const rows = results.flatMap((label, result) =>
    (result < seen.indexOf(true) || result > seen.lastIndexOf(true) ? [] : shown).map((one, second) => {
      const [text, value] = figureOf(one).bars[result];
      return { label: second ? "" : label, text, value, look: second ? "pinned" : "" };
    }),
  );
  const key = other ? " (striped: pinned)" : "";
  byId("spread").querySelector("figcaption").textContent = `${name}: the chance of each result${key}`;
  drawBars(byId("spread"), rows, 0, Math.max(0, ...rows.map((row) => row.value ?? 0)));
}

function drawBoard(scene) {
  byId("board").hidden = !scene;
  if (!scene) {
    return;
  }
  const placed = ([tag, attributes, text]) => shape(tag, attributes, text);
  const svg = byId("board").querySelector("svg");
  svg.setAttribute("viewBox", scene.box.join(" "));
  svg.replaceChildren(...scene.elements.map((place) => placed(data.elements[place])));
  const entries = scene.key.map(([swatch, words]) =>
    make("li", {}, shape("svg", { viewBox: "-100 -70 200 140", "aria-hidden": "true" }, placed(swatch)), words),
  );
  byId("board").querySelector("figcaption").textContent = scene.title;
  byId("board-key").replaceChildren(...entries);
  byId("board-note").textContent = scene.note;
}

// The answer at the top is the author's. It is set back while the reader has other numbers.
function drawHeadline() {
  const start = startOf(state.choice[0]);
  const isMoved = state.choice.some((place, axis) => place !== start[axis]);
  document.querySelector("header").classList.toggle("not-yours", isMoved);
  byId("whose").textContent = isMoved ? "With the starting numbers, not yours:" : "With the starting numbers:";
  byId("whose").hidden = !movable.some((axis) => axis > 0);
}

function draw() {
  const setting = settingOf(state.choice);
  const pinned = state.pinned && settingOf(state.pinned);
  drawHeadline();
  drawControls(setting);
  drawFigures(setting, pinned);
  drawTrend();
  drawSpread(setting, pinned);
  drawBoard(setting.scene);
  byId("post").value = data.formats[byId("format").selectedIndex].posts[placeOf(state.choice)];
  byId("copy-post").disabled = Boolean(setting.refusal);
  byId("copied").textContent = "";
}

// What the reader does

function change(changes) {
  Object.assign(state, changes);
  byId("notice").hidden = true;
  draw();
  writeAddress();
}

function controlFor(axis) {
  const { label, note, slider, values } = axes[axis];
  const id = `control-${axis}`;
  const input = slider
    ? make("input", { id, type: "range", min: 0, max: values.length - 1 })
    : offer(make("select", { id }), values);
  input.setAttribute("aria-describedby", `note-${axis}`);
  input.addEventListener("input", () => {
    change({ choice: moved(state.choice, axis, slider ? input.valueAsNumber : input.selectedIndex), along: axis });
  });
  return make(
    "div",
    { className: "control" },
    make("label", { htmlFor: id }, label),
    make("output", { id: `value-${axis}`, ariaHidden: "true" }),
    input,
    make("span", { id: `note-${axis}`, className: "small" }, note),
  );
}

async function copy(text, instead) {
  try {
    await navigator.clipboard.writeText(text);
    byId("copied").textContent = "Copied.";
  } catch {
    byId("copied").textContent = `The browser would not copy it. ${instead}`;
  }
}

function on(id, event, action) {
  byId(id).addEventListener(event, action);
}

const named = (things) => things.map((thing) => thing.name);
byId("controls").append(...movable.map(controlFor));
offer(byId("measure"), named(data.measures));
offer(byId("format"), named(data.formats));
offer(
  byId("along"),
  movable.map((axis) => axes[axis].label),
);
on("measure", "input", ({ target }) => change({ measure: target.selectedIndex }));
on("along", "input", ({ target }) => change({ along: movable[target.selectedIndex] }));
on("format", "input", draw);
on("pin", "click", () => change({ pinned: state.choice }));
on("unpin", "click", () => {
  change({ pinned: null });
  byId("pin").focus();
});
on("reset", "click", () => change({ choice: startOf(0) }));
on("copy-link", "click", () => copy(location.href, "Copy the page's address yourself."));
on("copy-post", "click", () => {
  byId("post").select();
  copy(byId("post").value, "It is selected, for you to copy.");
});
on("to-assumptions", "click", (event) => {
  event.preventDefault(); // the address holds the settings
  byId("assumptions").scrollIntoView();
  byId("assumptions").focus();
});
addEventListener("hashchange", () => {
  readAddress();
  draw();
});

if (movable.length === 0) {
  byId("play-heading").textContent = "In detail";
  byId("panel").hidden = true;
  byId("panel").parentElement.className = "";
}
byId("measure-choice").hidden = data.measures.length === 1;
readAddress();
draw();
byId("no-script").hidden = true;
byId("play").hidden = false;
if (location.hash.includes("=")) {
  byId("play").scrollIntoView();
}
