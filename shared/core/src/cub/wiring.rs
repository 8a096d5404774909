//! Connects levers to the portals that they open, and portals to the cells that they lead to.

use std::collections::HashMap;

use super::grid::{Symbol, SymbolGrid};
use super::tile_table::{TileSpec, TileTable};
use super::{MapLimit, ParseIssueKind, ParseIssues};
use crate::geometry::Cell;
use crate::map::{Circuit, CircuitSet, TileKind, limits};

/// The levers and portals of a grid, by the id of their symbol.
#[derive(Default)]
pub struct PortalWiring {
    levers: HashMap<usize, Circuit>,
    portals: HashMap<usize, Portal>,
}

struct Portal {
    /// The first cell of the character that it leads to.
    exit: Cell,
    /// For a character that leads to itself, where the portal in `exit` leads: to its second cell.
    second_exit: Option<Cell>,
    opened_by: CircuitSet,
}

impl PortalWiring {
    /// Wires up a grid, and warns of levers and portals that do nothing. `specs` says what each of
    /// the grid's symbols stands for.
    pub fn new(
        grid: &SymbolGrid,
        specs: &[TileSpec],
        table: &TileTable,
        issues: &mut ParseIssues,
    ) -> Result<Self, MapLimit> {
        let mut wiring = Self::default();
        let opened_by = wiring.add_levers(grid, specs, table, issues)?;
        for (id, spec) in specs.iter().enumerate() {
            let &TileSpec::Portal(target) = spec else {
                continue;
            };
            let symbol = &grid.symbols[id];
            if let Some(exit) = find_exit(symbol, target, grid, specs) {
                let opened_by = opened_by
                    .get(&symbol.character)
                    .copied()
                    .unwrap_or_default();
                let portal = Portal {
                    exit,
                    second_exit: None,
                    opened_by,
                };
                wiring.portals.insert(id, portal);
            } else if !table.invalid.contains_key(&target) {
                let kind = ParseIssueKind::PortalToNowhere(target.into());
                issues.add(grid.locations.get(symbol.first), kind);
            }
        }
        wiring.find_second_exits(grid, specs);
        Ok(wiring)
    }

    /// Gives each lever symbol a circuit. Returns the circuits that open each portal character.
    fn add_levers(
        &mut self,
        grid: &SymbolGrid,
        specs: &[TileSpec],
        table: &TileTable,
        issues: &mut ParseIssues,
    ) -> Result<HashMap<char, CircuitSet>, MapLimit> {
        let mut opened_by: HashMap<char, CircuitSet> = HashMap::new();
        for (id, spec) in specs.iter().enumerate() {
            let TileSpec::Lever(portals) = spec else {
                continue;
            };
            let circuit = Circuit(self.levers.len() as u8);
            if circuit.0 >= limits::MAX_CIRCUITS {
                return Err(MapLimit::Levers);
            }
            self.levers.insert(id, circuit);
            for &portal in portals {
                let circuits = opened_by.entry(portal).or_default();
                *circuits = circuits.with(circuit);
            }

            let names_invalid_tile = portals
                .iter()
                .any(|portal| table.invalid.contains_key(portal));
            let opens_a_portal = grid.symbols.iter().zip(specs).any(|(symbol, spec)| {
                matches!(spec, TileSpec::Portal(_)) && portals.contains(&symbol.character)
            });
            if !names_invalid_tile && !opens_a_portal {
                let location = grid.locations.get(grid.symbols[id].first);
                issues.add(location, ParseIssueKind::IdleLever);
            }
        }
        Ok(opened_by)
    }

    fn find_second_exits(&mut self, grid: &SymbolGrid, specs: &[TileSpec]) {
        if self.portals.is_empty() {
            return;
        }
        for (cell, id) in grid.iter() {
            // Checking the spec first saves hashing each cell.
            if matches!(specs[id], TileSpec::Portal(_))
                && let Some(portal) = self.portals.get_mut(&id)
                && portal.exit != cell
            {
                portal.second_exit.get_or_insert(cell);
            }
        }
    }

    /// The kind of the lever or portal in `cell`, whose symbol is `id`. A portal that leads nowhere
    /// is floor.
    pub fn kind(&self, id: usize, cell: Cell) -> TileKind {
        if let Some(portal) = self.portals.get(&id) {
            let exit = if portal.exit == cell {
                portal.second_exit
            } else {
                Some(portal.exit)
            };
            if let Some(to) = exit {
                return TileKind::Portal {
                    to,
                    opened_by: portal.opened_by,
                };
            }
        }
        match self.levers.get(&id) {
            Some(&circuit) => TileKind::Lever(circuit),
            None => TileKind::Floor,
        }
    }
}

/// The first cell of the character `target`, if `portal` can lead there.
fn find_exit(portal: &Symbol, target: char, grid: &SymbolGrid, specs: &[TileSpec]) -> Option<Cell> {
    if target == portal.character && portal.count <= 1 {
        return None;
    }
    let mut symbols = grid.symbols.iter().zip(specs);
    let (exit, _) =
        symbols.find(|(symbol, spec)| symbol.character == target && spec.can_be_exit())?;
    Some(exit.first)
}
