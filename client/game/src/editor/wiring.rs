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

/// Wires the portal or lever at `from` to `to`. Returns what was done, or why nothing was.
pub fn connect(map: &mut EditedMap, from: Cell, to: Cell) -> Result<&'static str, &'static str> {
    let source = map.document().get(from);
    let target = map.document().get(to);
    match (map.spec_at(from), map.spec_at(to)) {
        _ if from == to => Err("Nothing was wired"),
        (Some(TileSpec::Lever(mut portals)), Some(TileSpec::Portal(_))) => {
            let was_wired = portals.contains(&target);
            portals.retain(|&portal| {
                portal != target && matches!(map.symbols().spec(portal), Some(TileSpec::Portal(_)))
            });
            portals.extend((!was_wired).then_some(target));
            let names: Vec<String> = portals.into_iter().map(String::from).collect();
            let names = if names.is_empty() {
                "1".into()
            } else {
                names.join(" ")
            };
            map.change(|document| document.declare(source, &format!("lever {names}")));
            Ok(if was_wired {
                "The lever no longer opens that portal"
            } else {
                "The lever opens that portal"
            })
        }
        (Some(TileSpec::Lever(_)), _) => Err("A lever can be wired only to a portal"),
        (Some(TileSpec::Portal(_)), Some(TileSpec::Portal(exit))) => {
            let leads_back =
                exit == source || exit == target || !map.symbols().used().contains(&exit);
            map.change(|document| {
                document.declare(source, &format!("portal {target}"));
                if leads_back {
                    document.declare(target, &format!("portal {source}"));
                }
            });
            Ok(if leads_back {
                "The two portals lead to each other"
            } else {
                "The portal leads to that one"
            })
        }
        (Some(TileSpec::Portal(_)), Some(TileSpec::Floor { .. })) => {
            // A portal leads to a character, so its exit needs one to itself.
            let is_alone = map.document().cells_with(&[target]).len() == 1;
            let exit = if is_alone {
                target
            } else {
                map.new_symbol("xyz", |_| "floor".into())
            };
            map.put([(to, exit)]);
            map.change(|document| document.declare(source, &format!("portal {exit}")));
            Ok("The portal leads there, one way")
        }
        _ => Err("A portal can lead only to a portal or to floor"),
    }
}
