//! The height and the tilt of the ground for one foot. A swinging foot heads for the height of where it will land.

use glam::{Affine3A, Quat, Vec3};

use super::ground::{GroundHit, LEAST_LEVEL, REACH};
use crate::animation::math::{ease, move_toward, ramp};
use crate::animation::rig::Rig;

/// Ground within this share of a leg of the floor, as under a body that keeps its safe margin, is the floor.
const LEVEL: f32 = 0.003;
/// Legs a second by which a foot changes level, on top of twice the body's speed.
const STEP_RATE: f32 = 2.0;
const TILT_SHARPNESS: f32 = 16.0;
/// It looks at most this many legs ahead of the foot.
const LOOK_AHEAD: f32 = 0.9;
/// A foot is slowing down from these many seconds before it lands, for sure and at the earliest.
const SLOWING: [f32; 2] = [0.1, 0.2];
/// A foot's tip is this many times as far from its ankle as its toe joint.
const TIP: f32 = 1.5;
/// Its heel is this share of the way to its tip behind the ankle.
const HEEL: f32 = 0.2;
/// To clear the nose of a step it arcs by this share of the rise ahead, which counts up to this share of a leg.
const ARC: (f32, f32) = (0.7, 0.2);
/// This share of the lift that the foot has anyway counts toward that.
const LIFT_SHARE: f32 = 0.7;
/// A foot over higher ground keeps this share of a leg of its lift.
const CLEARANCE: f32 = 0.15;
const ARC_SHARPNESS: f32 = 25.0;
/// A climbing foot looks for a riser this many seconds ahead, plus this share of a leg.
const RISER_WARNING: (f32, f32) = (0.05, 0.05);

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Foothold {
    /// Above the model's own floor.
    pub height: f32,
    /// The level part of the ground's normal.
    pub tilt: Vec3,
    /// How much higher than that a swinging foot is carried.
    pub arc: f32,
    /// Where it wants to know the ground.
    pub probes: [Vec3; 2],
    /// Where the ankle last was.
    ankle: Vec3,
    /// From the ankle to the end of the foot that was probed for. None unless it is swinging.
    to_end: Option<Vec3>,
    /// It is swinging toward lower ground.
    is_descending: bool,
}

/// A foot in this frame, in model space.
pub struct Footfall {
    pub ankle: Vec3,
    pub toe: Vec3,
    pub lift: f32,
    /// Where the ankle will come down and in how many seconds, if it is in the air.
    pub landing: Option<(Vec3, f32)>,
}

impl Foothold {
    pub fn is_level(&self) -> bool {
        self.height == 0.0 && self.arc == 0.0 && self.tilt == Vec3::ZERO
    }

    pub fn carry(&mut self, rig: &Rig, moved: &Affine3A) {
        self.ankle = moved.transform_point3(self.ankle.with_y(rig.floor + self.height));
        self.probes = self.probes.map(|probe| moved.transform_point3(probe));
        self.height = self.ankle.y - rig.floor;
    }

    /// What is left of a foot's `lift` over ground above `level`. A high kick on top of that would reach the hip.
    pub fn eased_lift(&self, rig: &Rig, lift: f32, level: f32) -> f32 {
        lift - (self.height - level).min(lift - CLEARANCE * rig.leg_length).max(0.0)
    }

    /// How far to raise an ankle, and how to tilt its foot.
    pub fn fit(&self, rig: &Rig, ankle: Vec3) -> (f32, Quat) {
        if self.tilt == Vec3::ZERO {
            return (self.height + self.arc, Quat::IDENTITY);
        }
        let normal = self.tilt.with_y((1.0 - self.tilt.length_squared()).sqrt().max(LEAST_LEVEL)).normalize();
        // The ankle keeps its distance from the ground, which on a slope is more when measured upright.
        let sole = (ankle.y - rig.floor).min(rig.ankle_height) * (normal.y.recip() - 1.0);
        (self.height + self.arc + sole, Quat::from_rotation_arc(Vec3::Y, normal))
    }

    /// `slope` is the rise that the body's own path has for each unit along each axis.
    pub fn update(
        &mut self,
        rig: &Rig,
        foot: &Footfall,
        hits: [Option<GroundHit>; 2],
        slope: Vec3,
        velocity: Vec3,
        dt: f32,
    ) {
        let (leg, hits) = (rig.leg_length, hits.map(|hit| hit.filter(|hit| hit.normal.y > LEAST_LEVEL)));
        let height_at = |hit: Option<GroundHit>, point: Vec3| {
            let height = hit.map_or(slope.dot(point), |hit| hit.height_at(point) - rig.floor);
            if height.abs() < LEVEL * leg { 0.0 } else { height }
        };
        // A foot that spans two steps rests on the higher.
        let highest = hits
            .into_iter()
            .flatten()
            .max_by(|a, b| a.height_at(foot.ankle).total_cmp(&b.height_at(foot.ankle)));
        let (mut wanted, mut arc, mut lowest) = (height_at(highest, foot.ankle), 0.0, f32::NEG_INFINITY);
        if let Some(to_end) = self.to_end.filter(|_| foot.landing.is_some()) {
            let (aim, stride) = (self.probes[1] - to_end, (foot.ankle - self.ankle).with_y(0.0).length());
            let way = (aim - self.ankle).with_y(0.0).length();
            let (rise, under) = (height_at(hits[1], aim) - self.height, height_at(hits[0], foot.ankle));
            let share = if rise.abs() < LEVEL * leg { 1.0 } else { stride / way.max(f32::EPSILON) };
            wanted = self.height + rise * share.min(1.0);
            let is_stepped = hits[1]
                .is_some_and(|hit| (hit.height_at(foot.ankle) - rig.floor - wanted).abs() > LEVEL * leg);
            arc = (f32::from(is_stepped) * ARC.0 * rise.abs().min(ARC.1 * leg)).max(under - wanted);
            arc = (arc - foot.lift * LIFT_SHARE).max(0.0);
            if self.is_descending {
                lowest = under - foot.lift;
            }
            self.is_descending |= rise < 0.0 && is_stepped && height_at(hits[1], aim) < 0.0;
        }
        let (expected, reach, speed) = (slope.dot(foot.ankle), REACH * leg, velocity.length());
        let most = (STEP_RATE * leg + 2.0 * speed) * dt;
        self.height = move_toward(self.height, wanted.clamp(expected - reach, expected + reach), most);
        let sharpness = ARC_SHARPNESS * (1.0 + f32::from(arc > self.arc) * speed / leg / 4.0);
        self.arc = ease(self.arc, arc, sharpness, dt).max(lowest - self.height);
        let normal = highest.map_or(Vec3::ZERO, |hit| hit.normal.with_y(0.0));
        self.tilt =
            Vec3::from_array([0, 1, 2].map(|axis| ease(self.tilt[axis], normal[axis], TILT_SHARPNESS, dt)));
        let probes = self.place_probes(foot, velocity.normalize_or_zero(), leg, dt);
        (self.probes, self.ankle) =
            (probes.map(|probe| probe.with_y(rig.floor + slope.dot(probe))), foot.ankle);
    }

    /// A planted foot looks under both its ends. A swinging one looks under its uphill end, now and where it lands.
    fn place_probes(&mut self, foot: &Footfall, along: Vec3, leg: f32, dt: f32) -> [Vec3; 2] {
        let to_tip = ((foot.toe - foot.ankle) * TIP).with_y(0.0);
        let Some((landing, seconds)) = foot.landing else {
            (self.to_end, self.is_descending) = (None, false);
            return [foot.ankle, foot.ankle + to_tip];
        };
        let is_tip_uphill = (to_tip.dot(along) >= 0.0) != self.is_descending;
        let end = foot.ankle + *self.to_end.insert(if is_tip_uphill { to_tip } else { -HEEL * to_tip });
        let speed = (foot.ankle - self.ankle).dot(along).max(0.0) / dt.max(f32::EPSILON);
        // A foot slows down as it lands, so by then its own speed bounds how far it gets.
        let range = (speed * seconds + ramp(seconds, SLOWING[0], SLOWING[1]) * leg).min(LOOK_AHEAD * leg);
        let ahead = (landing - foot.ankle).dot(along).min(range).max(0.0);
        let warning = f32::from(!self.is_descending) * (speed * RISER_WARNING.0 + RISER_WARNING.1 * leg);
        [warning.min(ahead), ahead].map(|distance| end + along * distance)
    }
}
