//! Baking a level's light apart from the level, so that it can be done on another thread.

use std::sync::Arc;

use cubrace_core::geometry::Cell;
use cubrace_core::map::{Level, Rgb};

use super::{RenderLevel, portal_colour};
use crate::light::{self, Lightmap, TileSurfaces};

/// All that is needed to bake one level's light.
pub struct LightJob {
    level: Arc<Level>,
    surfaces: Vec<TileSurfaces>,
    portals: Vec<Cell>,
}

/// The result of a [`LightJob`].
pub struct BakedLight {
    level: Arc<Level>,
    lightmap: Lightmap,
}

impl LightJob {
    pub fn run(self) -> BakedLight {
        let colour = |from, to| portal_colour(&self.portals, from, to);
        BakedLight {
            lightmap: light::bake(&self.level, &self.surfaces, &colour),
            level: self.level,
        }
    }
}

impl RenderLevel {
    /// Bakes the light, if the map asks for it.
    pub fn bake_light(&mut self) {
        if let Some(job) = self.light_job() {
            self.set_light(job.run());
        }
    }

    /// Whether it is drawn with a light: its own, or for now that of an earlier level.
    pub fn has_light(&self) -> bool {
        self.lightmap.is_some()
    }

    /// The job that bakes its light. None if that is done, or the map is not lit.
    pub fn light_job(&self) -> Option<LightJob> {
        let surfaces = self.materials.iter().map(|material| {
            let [floor, ceiling] = material.flats.map(|flat| flat.rows);
            let [_, mean @ ..] = self.atlas.mean(floor).to_be_bytes();
            TileSurfaces {
                is_roofed: ceiling.opaque,
                floor: Rgb(mean),
            }
        });
        self.needs_baking.then(|| LightJob {
            level: self.level.clone(),
            surfaces: surfaces.collect(),
            portals: self.portals.clone(),
        })
    }

    /// Takes a light, unless it has its own already. One that was baked for another level serves
    /// only until then.
    pub fn set_light(&mut self, baked: BakedLight) {
        if self.needs_baking {
            self.needs_baking = !Arc::ptr_eq(&baked.level, &self.level);
            self.lightmap = Some(baked.lightmap);
        }
    }
}
