// Searching, sorting and paging for the exported page. Without it the tables are still whole.
"use strict";

function element(name, properties) {
  return Object.assign(document.createElement(name), properties);
}

function numberIn(text) {
  return Number(text.replace(/[,%]/g, "").replace("∞", "Infinity"));
}

function compare(a, b, direction) {
  const blanks = Number.isNaN(a) - Number.isNaN(b);
  return blanks || direction * ((a > b) - (a < b));
}

function enliven(sheet) {
  const pageSize = 25;
  const table = sheet.querySelector("table");
  const body = table.tBodies[0];
  const nText = table.classList.contains("am-two") ? 2 : 1;
  const search = element("input", { type: "search", placeholder: "Search the items" });
  const status = element("span", { className: "am-muted", role: "status" });
  const more = element("button", { textContent: "Show more" });
  const rows = Array.from(body.rows, (row) => ({ row }));
  let limit = pageSize;

  function names(each) {
    each.names ??= Array.from({ length: nText }, (_, k) => each.row.cells[k].textContent)
      .join(" ")
      .toLowerCase();
    return each.names;
  }

  function show() {
    const words = search.value.toLowerCase().split(/[\s,]+/).filter(Boolean);
    const found = rows.filter((each) => words.every((word) => names(each).includes(word)));
    const shown = document.createDocumentFragment();
    body.replaceChildren();
    found.slice(0, limit).forEach((each) => shown.append(each.row));
    body.append(shown);
    status.textContent = `${body.rows.length.toLocaleString("en")} of ${found.length.toLocaleString("en")}`;
    more.hidden = found.length <= limit;
  }

  function sortBy(heading) {
    const k = heading.cellIndex;
    const rising = heading.ariaSort ? heading.ariaSort === "descending" : k < nText;
    for (const other of table.tHead.rows[0].cells) other.ariaSort = null;
    heading.ariaSort = rising ? "ascending" : "descending";
    for (const each of rows) {
      const text = each.row.cells[k].textContent;
      each.key = k < nText ? text.toLowerCase() : numberIn(text);
    }
    rows.sort((a, b) => compare(a.key, b.key, rising ? 1 : -1));
    show();
  }

  for (const heading of table.tHead.rows[0].cells) {
    const onclick = () => sortBy(heading);
    heading.replaceChildren(element("button", { textContent: heading.textContent, onclick }));
  }
  search.ariaLabel = `Search the ${sheet.dataset.rows}`;
  search.oninput = () => {
    limit = pageSize;
    show();
  };
  more.onclick = () => {
    limit *= 4;
    show();
  };
  table.parentElement.before(search, status);
  sheet.append(more);
  show();
  sheet.open = true;
}

document.querySelectorAll(".am-sheet").forEach(enliven);
