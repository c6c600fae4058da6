// A block of cells pasted from a spreadsheet fills the grid, from the cell that has the focus.

document.addEventListener("paste", (event) => {
  const text = event.clipboardData.getData("text").replace(/\r?\n$/, "");
  if (event.target.name !== "cell" || !/[\t\n]/.test(text)) return;
  event.preventDefault();
  const grid = [...event.target.closest("tbody").rows].map((row) => [...row.querySelectorAll("input")]);
  const top = grid.findIndex((row) => row.includes(event.target));
  const left = grid[top].indexOf(event.target);
  const block = text.split(/\r?\n/).map((line) => line.split("\t"));
  if (block.some((line, i) => !grid[top + i]?.[left + line.length - 1])) {
    alert("That block does not fit the grid from this cell. Copy the numbers only, without headings or totals.");
  } else {
    block.forEach((line, i) => line.forEach((value, j) => (grid[top + i][left + j].value = value)));
  }
});
