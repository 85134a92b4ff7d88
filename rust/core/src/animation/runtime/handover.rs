//! Blends between the animator's pose and one that something else writes to the same joints, as in a cutscene.

use super::inertializer::mix;
use super::set::AnimSet;
use crate::animation::math::{move_toward, smoothstep};
use crate::animation::rig::Trs;

#[derive(Debug, Clone, Default)]
pub struct Handover {
    is_handed_over: bool,
    seconds: f32,
    weight: f32,
    /// What the other writer last gave each joint that it has posed.
    theirs: Vec<Option<Trs>>,
    /// What the joints showed after the last blend.
    shown: Vec<Trs>,
}

impl Handover {
    pub fn head_for(&mut self, is_handed_over: bool, seconds: f32) {
        (self.is_handed_over, self.seconds) = (is_handed_over, seconds);
    }

    pub fn forget_model(&mut self) {
        *self = Self { is_handed_over: self.is_handed_over, seconds: self.seconds, ..Self::default() };
    }

    pub fn is_handed_over(&self) -> bool {
        self.is_handed_over
    }

    /// False once the animator has the joints back. The blend waits for the other writer's first pose.
    pub fn advance(&mut self, dt: f32) -> bool {
        let is_theirs = self.is_handed_over && self.theirs.iter().any(Option::is_some);
        let step = if self.seconds > 0.0 { dt / self.seconds } else { 1.0 };
        self.weight = move_toward(self.weight, is_theirs.into(), step);
        self.is_handed_over || self.weight > 0.0
    }

    /// Notes the joints as they are before the animator writes. Any change since `remember` is the other writer's.
    pub fn observe(&mut self, joints: &[Trs]) {
        self.theirs.resize(joints.len(), None);
        if self.is_handed_over && self.shown.len() == joints.len() {
            let changed = self
                .theirs
                .iter_mut()
                .zip(joints)
                .zip(&self.shown)
                .filter(|((_, now), before)| now != before);
            changed.for_each(|((theirs, &now), _)| *theirs = Some(now));
        }
    }

    pub fn remember(&mut self, joints: &[Trs]) {
        joints.clone_into(&mut self.shown);
    }

    /// Joints that the other writer leaves alone stay the animator's. But an imported clip has no track for a joint
    /// at rest, so one that moves a leg has the whole body.
    pub fn blend(&self, set: &AnimSet, locals: &mut [Trs]) {
        let has_body = set.rig.legs.iter().any(|leg| self.theirs.get(leg.thigh).is_some_and(Option::is_some));
        let share = smoothstep(self.weight, 0.0, 1.0);
        for ((local, theirs), joint) in locals.iter_mut().zip(&self.theirs).zip(&set.skeleton.joints) {
            if let Some(theirs) = theirs.or((has_body && joint.is_body).then_some(joint.rest)) {
                *local = mix(theirs, *local, 1.0 - share);
            }
        }
    }
}
