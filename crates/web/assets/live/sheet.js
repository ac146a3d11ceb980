// A scoresheet beside the board: its two columns, the doubtful cells, and the question about one.

/** @import { Action, Panel, SheetCell } from "./types.js" */
import { button, byId, element, fill, typed } from "../common/dom.js";
import { capitalized } from "../common/words.js";
import { display } from "./controls.js";

/**
 * @param {(action: Action) => Promise<unknown>} act
 * @returns {Panel}
 */
export function sheetPanel(act) {
  const field = typed("sheet-answer", HTMLInputElement);
  let wasAsking = false;
  let revision = -1;
  /** @param {Action} action An answer is about the move on show, so a second one must wait for the next. */
  const answer = async (action) => {
    if (field.readOnly) return;
    field.readOnly = true;
    await act(action).finally(() => (field.readOnly = false));
    field.select();
  };

  field.addEventListener("keydown", (event) => {
    const text = field.value.trim();
    // A lone 0 may be the start of castling, so it waits for Enter.
    if (event.key === "Enter") answer(text === "0" ? { "sheet-choice": 0 } : text ? { "sheet-answer": text } : { "sheet-choice": 1 });
    else if (event.key === "Escape") field.blur();
    else if (text) return;
    else if (/^[1-9]$/.test(event.key)) answer({ "sheet-choice": Number(event.key) });
    else if (event.key === "ArrowDown") act("next-doubt");
    else if (event.key === "ArrowLeft") byId("back").click();
    else if (event.key === "ArrowRight") byId("forward").click();
    else return;
    event.preventDefault();
  });
  byId("no-move").addEventListener("click", () => answer({ "sheet-choice": 0 }));

  /** @type {(cell: SheetCell, ply: number, cursor: number) => HTMLElement} */
  const box = (cell, ply, cursor) => {
    const marks = [cell.doubtful && "doubtful", cell.answered && "settled", ply === cursor && "asked"].filter(Boolean);
    const made = button(marks.join(" "), () => act({ go: ply }).then(() => field.focus()), cell.san, cell.written && element("small", "", cell.written));
    made.tabIndex = -1;
    made.ariaLabel = [cell.san, cell.written && `written ${cell.written}`, cell.doubtful && "doubtful"].filter(Boolean).join(", ");
    return element("td", "", made);
  };

  return (state) => {
    const { sheet, cursor } = state;
    const asked = sheet?.cells[cursor];
    document.body.classList.toggle("transcribing", Boolean(sheet));
    // With no move left to ask about, the keyboard goes to Save.
    const hadFocus = document.activeElement === field;
    display({ sheet, "sheet-question": asked, "next-doubt": sheet?.cells.some((cell) => cell.doubtful) });
    if (state.revision !== revision) field.value = "";
    if (asked && !wasAsking) field.focus();
    if (!asked && hadFocus) byId("sheet-save").focus();
    [wasAsking, revision] = [Boolean(asked), state.revision];
    if (!sheet) return;

    const [first, blackStarts] = sheet.start;
    const offset = Number(blackStarts);
    const boxes = [...(blackStarts ? [element("td", "")] : []), ...sheet.cells.map((cell, ply) => box(cell, ply, cursor))];
    const rows = Array.from({ length: Math.ceil(boxes.length / 2) }, (_, row) =>
      element("tr", "", element("th", "", `${first + row}`), boxes.slice(2 * row, 2 * row + 2)));
    fill(byId("sheet-rows"), rows);
    fill(byId("sheet-summary"), [sheet.summary, ...sheet.notes].map((text) => element("p", "", capitalized(text))));
    const label = `${first + ((cursor + offset) >> 1)}${(cursor + offset) % 2 ? "..." : "."}`;
    const passed = sheet.dropped.length > 0 && `, after ${sheet.dropped.join(" and ")} ${sheet.dropped.length > 1 ? "were" : "was"} passed over`;
    fill(byId("sheet-asked"), asked && [`Move ${label} is written: `, element("b", "", asked.written ?? asked.san), passed]);
    fill(byId("sheet-choices"), sheet.choices.map(({ san, percent }, index) =>
      button("plain", () => answer({ "sheet-choice": index + 1 }), element("kbd", "", `${index + 1}`), san, element("small", "", `${percent}%`))));
    const [pane, row] = [byId("sheet-pane"), rows[Math.min(rows.length - 1, (cursor + offset) >> 1)]];
    pane.scrollTop = row.offsetTop - (pane.clientHeight - row.offsetHeight) / 2;
  };
}
