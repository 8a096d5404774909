//! Wires a portal to its exit, and a lever to its portals, by rewriting their `TILE` lines.

use cubrace_core::cub::TileSpec;
use cubrace_core::geometry::Cell;

use super::edited_map::EditedMap;

/// Whether a wire can begin in this cell.
pub fn is_source(map: &EditedMap, cell: Cell) -> bool {
    matches!(
        map.spec_at(cell),
        Some(TileSpec::Portal(_) | TileSpec::Lever(_))
    )
}

/// Wires the portal or lever at `from` to `to`. Returns a line that says what was done, or why nothing was.
pub fn connect(map: &mut EditedMap, from: Cell, to: Cell) -> &'static str {
    if from == to {
        return "Nothing was wired";
    }
    let source = map.document().get(from);
    let target = map.document().get(to);
    match (map.spec_at(from), map.spec_at(to)) {
        (Some(TileSpec::Lever(portals)), Some(TileSpec::Portal(_))) => {
            toggle_lever(map, source, portals, target)
        }
        (Some(TileSpec::Lever(_)), _) => "A lever can be wired only to a portal",
        (Some(TileSpec::Portal(_)), Some(TileSpec::Portal(exit))) => {
            join_portals(map, source, target, exit)
        }
        (Some(TileSpec::Portal(_)), Some(spec)) if spec.can_be_exit() => {
            lead_one_way(map, source, to, &spec)
        }
        _ => "A portal can lead only to a portal, floor, a light, a sprite or the start",
    }
}

/// Adds `target` to the `portals` that `lever` opens, or removes it if it is among them.
fn toggle_lever(
    map: &mut EditedMap,
    lever: char,
    mut portals: Vec<char>,
    target: char,
) -> &'static str {
    let was_wired = portals.contains(&target);
    portals.retain(|&portal| {
        portal != target && matches!(map.symbols().spec(portal), Some(TileSpec::Portal(_)))
    });
    if !was_wired {
        portals.push(target);
    }
    if portals.is_empty() {
        // A lever must name something, so an idle one names a wall.
        portals.push('1');
    }
    let names: Vec<String> = portals.into_iter().map(String::from).collect();
    map.change(|document| document.declare(lever, &format!("lever {}", names.join(" "))));
    if was_wired {
        "The lever no longer opens that portal"
    } else {
        "The lever opens that portal"
    }
}

/// Leads `source` to the portal `target`, which leads back unless `target_exit` is somewhere else.
fn join_portals(
    map: &mut EditedMap,
    source: char,
    target: char,
    target_exit: char,
) -> &'static str {
    let leads_back = target_exit == source
        || target_exit == target
        || !map.symbols().used().contains(&target_exit);
    map.change(|document| {
        document.declare(source, &format!("portal {target}"));
        if leads_back {
            document.declare(target, &format!("portal {source}"));
        }
    });
    if leads_back {
        "The two portals lead to each other"
    } else {
        "The portal leads to that one"
    }
}

/// Leads `portal` to the cell `to`, whose tile is `spec`.
fn lead_one_way(map: &mut EditedMap, portal: char, to: Cell, spec: &TileSpec) -> &'static str {
    let mut exit = map.document().get(to);
    // A portal leads to a character, so its exit needs one to itself, with the same meaning.
    if map.document().cells_with(&[exit]).len() > 1 {
        let declaration = match map.document().declaration(exit) {
            Some(declaration) => declaration,
            None if matches!(spec, TileSpec::Floor { .. }) => "floor".into(),
            None => return "That cell needs a character of its own. Paint floor there first",
        };
        exit = map.new_symbol("xyz", |_| declaration);
        map.put([(to, exit)]);
    }
    map.change(|document| document.declare(portal, &format!("portal {exit}")));
    "The portal leads there, one way"
}
