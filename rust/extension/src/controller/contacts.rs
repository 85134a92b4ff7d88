//! What `move_and_slide` has no interface for: setting its contacts, and moving while the engine's time stands.

use glam::Vec3;
use rust_character_core::body::{Body, Slide};
use rust_character_core::movement::Motion;

use super::body::EngineBody;
use crate::convert::ToEngine;

/// Far enough to leave a floor and to meet a wall that is being leant on, in metres.
const NUDGE: f32 = 0.004;

impl EngineBody<'_> {
    /// Makes `is_on_floor` and the like true to a loaded `motion`. The next move depends on them.
    pub fn find_contacts(&mut self, motion: &Motion, heading: Vec3) {
        let dt = self.engine_dt();
        if dt > 0.0 {
            self.slide((motion.up + heading) * NUDGE / dt, dt);
        } else {
            self.forget_floor();
        }
        self.place(motion.position);
        if motion.ground.is_some() {
            self.mark_on_floor();
        }
        self.node.set_velocity(motion.velocity.to_engine());
    }

    /// Stands in for `move_and_slide` at a time scale of 0 and before the first frame, where that goes nowhere.
    pub fn slide_by_sweeps(&mut self, velocity: Vec3, dt: f32) -> Slide {
        let (physics, mut position, mut remaining) = (self.physics, self.position(), velocity * dt);
        let mut slide = Slide { velocity, ..Slide::default() };
        for _ in 0..self.node.get_max_slides() {
            let sweep = self.sweep(position, remaining, None);
            position += sweep.travel;
            remaining -= sweep.travel;
            let Some(&contact) = sweep.contacts.iter().find(|contact| contact.normal.dot(remaining) < 0.0)
            else {
                break;
            };
            if physics.is_walkable(contact.normal) && !physics.floating {
                slide.floor_normal = Some(contact.normal);
                remaining = physics.flat(remaining).reject_from_normalized(contact.normal);
            } else {
                // Walking into a steep slope does not climb it.
                let climbs = physics.height(contact.normal) > 0.0 && physics.height(velocity) >= 0.0;
                let wall =
                    if climbs { physics.flat(contact.normal).normalize_or_zero() } else { contact.normal };
                remaining = remaining.reject_from_normalized(wall);
                slide.velocity -= wall * slide.velocity.dot(wall).min(0.0);
                slide.walls.try_push(contact).ok();
            }
        }
        self.place(position);
        self.forget_floor();
        if slide.floor_normal.is_some() {
            self.mark_on_floor();
        }
        slide
    }

    /// A move that takes no time still clears the contacts, and one upward does not snap back.
    fn forget_floor(&mut self) {
        if self.node.is_on_floor() {
            self.node.set_velocity(self.physics.up.to_engine());
            self.node.move_and_slide();
            self.place(self.position());
        }
    }
}
