use super::*;
use crate::map::Kind;

#[test]
fn a_sketch_needs_no_header_and_keeps_its_shape() {
    let map = sketch(
        "TILE x goal
          111
         1Ex01
          111",
    );
    assert_eq!((map.width(), map.height(), map.start().cell), (5, 3, Cell::new(1, 1)));
    assert_eq!(map.kind(Cell::new(2, 1)), Kind::Goal);
}
