const rows = JSON.parse(document.getElementById("rows").textContent);
const form = document.querySelector("#transcripts form");
const selects = [...form.querySelectorAll("select")];
const more = document.getElementById("more");
const PAGE = 20;
let limit = PAGE;

const element = (tag, textContent) => Object.assign(document.createElement(tag), { textContent });

function draw() {
  const text = form.elements.text.value.toLowerCase();
  const found = rows.filter(
    (row) =>
      selects.every((select, column) => !select.value || row[column] === select.value) &&
      (!text || row.join(" ").toLowerCase().includes(text)),
  );
  const shown = found.slice(0, limit).flatMap((row) => {
    const [model, , condition, outcome, item, answer, evidence, transcript] = row;
    return [
      element("p", `${outcome.toUpperCase()} · ${model} · ${condition} · ${item}`),
      element("pre", `${transcript}\n\ntrue answer: ${answer}\ndecided by: ${evidence}`),
    ];
  });
  document.getElementById("list").replaceChildren(...shown);
  document.getElementById("count").textContent = `${found.length} transcripts match`;
  more.hidden = found.length <= limit;
}

selects.forEach((select, column) => {
  for (const value of new Set(rows.map((row) => row[column]))) select.add(new Option(value, value));
});
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("input", () => {
  limit = PAGE;
  draw();
});
more.addEventListener("click", () => {
  limit += 5 * PAGE;
  draw();
});
draw();
