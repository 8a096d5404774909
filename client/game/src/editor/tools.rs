//! The [`Toolbox`] turns presses and drags on the grid into edits.

use cubrace_core::cub::{MapDocument, TileSpec};
use cubrace_core::geometry::Cell;

use super::brush::{Brush, BrushKind};
use super::edited_map::EditedMap;
use super::shapes::{self, CellBlock, CellRect};
use super::wiring;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum EditorTool {
    #[default]
    Pencil,
    Line,
    Rectangle,
    Fill,
    Picker,
    Select,
    Wire,
    Camera,
}

impl EditorTool {
    /// Each tool with its name and what it does, in the order of their keys from 1.
    pub const ALL: [(Self, &str, &str); 8] = [
        (Self::Pencil, "Pencil", "Click or drag to paint"),
        (Self::Line, "Line", "Drag from end to end"),
        (
            Self::Rectangle,
            "Rectangle",
            "Drag from corner to corner. Walls are drawn as an outline",
        ),
        (Self::Fill, "Fill", "Click to paint a whole area"),
        (
            Self::Picker,
            "Picker",
            "Click a cell, to paint more like it",
        ),
        (
            Self::Select,
            "Select",
            "Drag to select, and drag the selection to move it. Ctrl+C, Ctrl+X, Ctrl+V, Delete",
        ),
        (
            Self::Wire,
            "Wire",
            "Click a lever and then a portal, or a portal and then where it leads",
        ),
        (
            Self::Camera,
            "Camera",
            "Click to stand there, and drag to aim. W, A, S and D move it",
        ),
    ];

    pub fn paints(self) -> bool {
        matches!(
            self,
            Self::Pencil | Self::Line | Self::Rectangle | Self::Fill
        )
    }
}

/// What the pointer is doing while its button is down.
enum ToolGesture {
    Stroke {
        symbol: char,
        last: Cell,
    },
    Shape {
        symbol: char,
        from: Cell,
        under: MapDocument,
    },
    Marquee {
        from: Cell,
    },
    /// `grip` is the cell that is held, counted from the selection's corner.
    Move {
        grip: Cell,
    },
}

/// A block that has been pasted or moved. It can move on, and uncovers what it lay over.
struct FloatingBlock {
    block: CellBlock,
    under: MapDocument,
}

/// The chosen tool and brush, the selection, the clipboard and any drag under way.
#[derive(Default)]
pub struct Toolbox {
    tool: EditorTool,
    pub brush: Brush,
    gesture: Option<ToolGesture>,
    pub selection: Option<CellRect>,
    floating: Option<FloatingBlock>,
    /// The block that was copied, with the document as it was then.
    clipboard: Option<(CellBlock, MapDocument)>,
    /// The portal or lever whose wire follows the pointer.
    pub loose_wire: Option<Cell>,
    /// What the last click did, for the status line.
    pub report: Option<&'static str>,
}

impl Toolbox {
    pub fn tool(&self) -> EditorTool {
        self.tool
    }

    pub fn choose_tool(&mut self, tool: EditorTool) {
        self.tool = tool;
        self.cancel();
    }

    pub fn choose_brush(&mut self, kind: BrushKind) {
        self.brush.kind = kind;
        self.brush.picked = None;
        if !self.tool.paints() {
            self.tool = EditorTool::Pencil;
        }
        self.cancel();
    }

    /// Drops the selection and any loose wire. Returns whether there was either.
    pub fn cancel(&mut self) -> bool {
        self.gesture = None;
        self.floating = None;
        self.report = None;
        let had_selection = self.selection.take().is_some();
        let had_wire = self.loose_wire.take().is_some();
        had_selection || had_wire
    }

    pub fn press(&mut self, map: &mut EditedMap, cell: Cell) {
        self.report = None;
        if !map.document().contains(cell) {
            self.cancel();
            self.report = Some("That is beyond the grid. Size makes it larger");
            return;
        }
        if let Some(from) = self.loose_wire.take() {
            self.end_wire(map, from, cell);
            return;
        }
        match self.tool {
            EditorTool::Picker => {
                self.brush.picked = Some(map.document().get(cell));
                self.tool = EditorTool::Pencil;
            }
            EditorTool::Select => self.press_selection(cell),
            EditorTool::Wire => self.loose_wire = wiring::is_source(map, cell).then_some(cell),
            EditorTool::Camera => {}
            _ if self.brush.is_single() => self.place_single(map, cell),
            EditorTool::Fill => {
                let symbol = self.brush.find_or_declare_symbol(map);
                map.put(
                    shapes::region(map.document(), cell)
                        .into_iter()
                        .map(|cell| (cell, symbol)),
                );
            }
            EditorTool::Pencil => {
                self.gesture = Some(ToolGesture::Stroke {
                    symbol: self.brush.find_or_declare_symbol(map),
                    last: cell,
                })
            }
            EditorTool::Line | EditorTool::Rectangle => {
                let symbol = self.brush.find_or_declare_symbol(map);
                self.gesture = Some(ToolGesture::Shape {
                    symbol,
                    from: cell,
                    under: map.document().clone(),
                });
            }
        }
        self.drag(map, cell);
    }

    /// A new portal or lever comes with its wire loose, so that the next click connects it.
    fn place_single(&mut self, map: &mut EditedMap, cell: Cell) {
        let symbol = self.brush.find_or_declare_symbol(map);
        map.put([(cell, symbol)]);
        self.loose_wire = wiring::is_source(map, cell).then_some(cell);
        self.report = match self.brush.kind {
            BrushKind::Portal => Some("Now click where its other end goes"),
            BrushKind::Lever => Some("Now click the portal that it opens"),
            _ => None,
        };
    }

    fn end_wire(&mut self, map: &mut EditedMap, from: Cell, to: Cell) {
        if self.tool.paints() && self.brush.kind == BrushKind::Portal && !wiring::is_source(map, to)
        {
            let symbol = self.brush.find_or_declare_symbol(map);
            map.put([(to, symbol)]);
        }
        self.report = Some(wiring::connect(map, from, to));
    }

    fn press_selection(&mut self, cell: Cell) {
        self.gesture = Some(match self.selection {
            Some(area) if area.contains(cell) => ToolGesture::Move {
                grip: cell.offset(-area.first.x, -area.first.y),
            },
            _ => {
                self.floating = None;
                ToolGesture::Marquee { from: cell }
            }
        });
    }

    pub fn drag(&mut self, map: &mut EditedMap, to: Cell) {
        let document = map.document();
        let to = Cell::new(
            to.x.min(document.width() - 1).max(0),
            to.y.min(document.height() - 1).max(0),
        );
        match &mut self.gesture {
            None => {}
            Some(ToolGesture::Stroke { symbol, last }) => {
                map.put(shapes::line(std::mem::replace(last, to), to).map(|cell| (cell, *symbol)));
            }
            Some(ToolGesture::Shape {
                symbol,
                from,
                under,
            }) => {
                map.restore_grid(under);
                let area = CellRect::between(*from, to);
                let paint = |cell| (cell, *symbol);
                if self.tool == EditorTool::Line {
                    map.put(shapes::line(*from, to).map(paint));
                } else if matches!(map.symbols().spec(*symbol), Some(TileSpec::Wall(_))) {
                    map.put(area.outline().map(paint));
                } else {
                    map.put(area.cells().map(paint));
                }
            }
            Some(ToolGesture::Marquee { from }) => {
                self.selection = Some(CellRect::between(*from, to))
            }
            Some(ToolGesture::Move { grip }) => {
                let first = to.offset(-grip.x, -grip.y);
                self.move_selection(map, first);
            }
        }
    }

    pub fn release(&mut self, map: &mut EditedMap) {
        self.gesture = None;
        map.commit();
    }

    fn move_selection(&mut self, map: &mut EditedMap, first: Cell) {
        let Some(area) = self.selection.filter(|area| area.first != first) else {
            return;
        };
        let FloatingBlock { block, under } = self.floating.get_or_insert_with(|| {
            let block = CellBlock::copy(map.document(), area);
            clear(map, area);
            FloatingBlock {
                block,
                under: map.document().clone(),
            }
        });
        map.change(|document| *document = under.clone());
        map.put(block.placed_at(first));
        self.selection = Some(area.moved_to(first));
    }

    pub fn select_all(&mut self, map: &EditedMap) {
        self.choose_tool(EditorTool::Select);
        let last = Cell::new(map.document().width() - 1, map.document().height() - 1);
        self.selection = map
            .document()
            .contains(last)
            .then(|| CellRect::between(Cell::new(0, 0), last));
    }

    pub fn copy(&mut self, map: &EditedMap) {
        if let Some(area) = self.selection {
            self.clipboard = Some((
                CellBlock::copy(map.document(), area),
                map.document().clone(),
            ));
        }
    }

    pub fn delete(&mut self, map: &mut EditedMap) {
        if let Some(area) = self.selection {
            self.floating = None;
            clear(map, area);
            map.commit();
        }
    }

    /// Pastes with its corner at `first`, or else where it was copied from, and selects it.
    pub fn paste(&mut self, map: &mut EditedMap, first: Option<Cell>) {
        let Some((block, source)) = self.clipboard.clone() else {
            return;
        };
        let first = first.unwrap_or(block.area.first);
        self.choose_tool(EditorTool::Select);
        // A cut may have removed the `TILE` lines that only its characters needed.
        map.change(|document| document.copy_missing_declarations(&source));
        let under = map.document().clone();
        map.put(block.placed_at(first));
        map.commit();
        self.selection = Some(block.area.moved_to(first));
        self.floating = Some(FloatingBlock { block, under });
    }
}

/// Turns an area into floor, but for what is outside the map.
fn clear(map: &mut EditedMap, area: CellRect) {
    let floor = map.find_or_declare("floor", "");
    let inside: Vec<_> = area
        .cells()
        .filter(|&cell| map.document().get(cell) != ' ')
        .collect();
    map.put(inside.into_iter().map(|cell| (cell, floor)));
}
