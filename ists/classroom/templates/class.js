// The gradebook sorts by any column.
(() => {
  const isNumber = (text) => text !== "" && !isNaN(text);
  const collator = new Intl.Collator("en", { numeric: true });
  const order = (a, b) => (isNumber(a) && isNumber(b) ? a - b : collator.compare(a, b));
  document.querySelector(".gradebook thead")?.addEventListener("click", (event) => {
    const header = event.target.closest("th");
    if (!header) return;
    const sign = header.ariaSort === "ascending" ? -1 : 1;
    for (const other of header.parentNode.cells) other.ariaSort = null;
    header.ariaSort = sign > 0 ? "ascending" : "descending";
    const body = header.closest("table").tBodies[0];
    const text = (row) => row.cells[header.cellIndex].textContent;
    body.append(...[...body.rows].sort((a, b) => sign * order(text(a), text(b))));
  });
})();

// Feedback sheets, for one student or all.
(() => {
  const byId = (id) => document.getElementById(id);
  const choice = byId("sheet-for");
  function choose() {
    for (const sheet of document.querySelectorAll(".sheet")) {
      sheet.hidden = choice.value !== "" && sheet.dataset.student !== choice.value;
    }
  }
  // The sheets have an address of their own, so that the browser's Back returns to the class.
  const wanted = () => location.hash === "#feedback";
  const handOut = () => document.body.classList.toggle("handing-out", wanted());
  addEventListener("popstate", () => {
    handOut();
    (wanted() ? choice : byId("open-sheets")).focus();
  });
  addEventListener("pageshow", choose); // The browser may have restored the choice.
  handOut();
  choice.addEventListener("input", choose);
  byId("open-sheets").addEventListener("click", () => {
    choice.value = byId("student").value;
    choose();
    history.pushState("from the class", "", "#feedback");
    handOut();
    choice.focus();
  });
  byId("close-sheets").addEventListener("click", () => {
    if (history.state) history.back();
    else location.hash = "";
  });
  byId("print-sheets").addEventListener("click", () => print());
})();
