//! Shows a traversal: one layer with its clip, pinned to the ledge, the ladder or the water, and the limbs' holds.

use glam::{Quat, Vec3};

use super::blend::Slot;
use super::clip::ClipId;
use super::layer::{Ending, Layers, Playback};
use super::layer_effects::{Anchor, Pin, pose_of};
use super::set::AnimSet;
use crate::animation::math::{ramp, smoothstep};
use crate::animation::post::Surface;
use crate::animation::rig::{Pose, Trs};
use crate::turn::angle_about;

/// Lengths are shares of a leg. A mantle's clip ends this far past the edge.
const PAST_EDGE: f32 = 0.39;
/// A clip that rises by less than this is played on the spot.
const LEAST_RISE: f32 = 0.3;
/// Onto a low shelf it plays only this share of the clip, and ends crouched.
const LOW_END: f32 = 0.8;
/// The hips pass this far above a wall in a vault, and are this far from a ladder and above the sole on it.
const VAULT_HIPS: f32 = 0.3;
const LADDER_HIPS: (f32, f32) = (0.38, 0.98);
/// A clip is searched at this many moments.
const SEARCH_STEPS: usize = 24;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum TraversalMove {
    Mantle,
    Vault,
    Hang,
    Climb,
    Swim,
    TreadWater,
    Slide,
    GetUp,
}

impl TraversalMove {
    /// The role of its clip. Getting up from the front has another.
    pub fn role(self) -> &'static str {
        ["mantle", "vault", "hang", "climb", "swim", "swim_idle", "slide", "get_up_back"][self as usize]
    }

    fn playback(self) -> Playback {
        let (fade_in, fade_out) = match self {
            Self::Vault => (0.1, 0.2),
            Self::Swim | Self::TreadWater => (0.4, 0.3),
            Self::GetUp => (0.0, 0.3),
            _ => (0.15, 0.2),
        };
        let is_timed = matches!(self, Self::Mantle | Self::Vault | Self::Slide | Self::GetUp);
        let ending = if is_timed { Ending::Hold(f32::INFINITY) } else { Ending::Repeat };
        Playback {
            ending,
            keeps_travel: matches!(self, Self::Mantle | Self::GetUp),
            ..Playback::once(fade_in, fade_out)
        }
    }
}

/// What the simulation says of a traversal in one tick.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct TraversalView {
    pub kind: TraversalMove,
    /// The edge, the ladder's foot, the swimmer's head, or else the sole.
    pub point: Vec3,
    /// Where a mantle ends, or the ladder's top.
    pub goal: Vec3,
    /// A length: a mantle's rise, the way that a hang has gone to the left, or the spacing of rungs.
    pub size: f32,
    /// From 0 to 1, or a slide's seconds.
    pub progress: f32,
    /// Forward, in radians.
    pub pitch: f32,
    pub ends_low: bool,
}

impl TraversalView {
    pub fn at(kind: TraversalMove, point: Vec3) -> Self {
        Self { kind, point, goal: point, size: 0.0, progress: 0.0, pitch: 0.0, ends_low: false }
    }

    /// `share` of the way to a later one of the same kind. It may be above 1.
    pub fn lerp(self, later: Self, share: f32) -> Self {
        let mix = |from: f32, to: f32| from + (to - from) * share;
        Self {
            point: self.point.lerp(later.point, share),
            goal: self.goal.lerp(later.goal, share),
            size: mix(self.size, later.size),
            progress: mix(self.progress, later.progress).max(0.0),
            pitch: mix(self.pitch, later.pitch),
            ..later
        }
    }
}

#[derive(Debug, Clone)]
pub(super) struct TraversalPlayer {
    kind: TraversalMove,
    /// Where in its clip it began, in seconds.
    start: f32,
    /// How far its clip takes the body.
    travel: Vec3,
    /// From where the clip lies to where the ragdoll lay: an offset and a turn to the left.
    lying: (Vec3, f32),
}

impl TraversalPlayer {
    /// `view` is in model space. `fallen` is the pose that a ragdoll was left in.
    pub fn start(
        set: &AnimSet,
        layers: &mut Layers,
        view: TraversalView,
        clip: ClipId,
        fallen: Option<&[Trs]>,
    ) -> Self {
        let (baked, rig) = (set.clip(clip), &set.rig);
        let hips_of = |pose: &Pose| rig.hips.map_or(Vec3::ZERO, |hips| pose.position(hips));
        let hips_at = |time: f32| {
            hips_of(&pose_of(set, clip, time.into())) + rig.facing_to_model() * baked.travel_at(time.into())
        };
        let standing = hips_of(&set.standing_pose());
        let travel = hips_at(baked.length) - standing;
        // It begins where the clip has the hips as high as they are.
        let time_at_height = |height: f32| {
            let mut times = (0..SEARCH_STEPS).map(|step| baked.length * step as f32 / SEARCH_STEPS as f32);
            times.find(|&time| hips_at(time).y >= height).unwrap_or(baked.length * LOW_END)
        };
        let mut this = Self { kind: view.kind, start: 0.0, travel, lying: (Vec3::ZERO, 0.0) };
        if view.kind == TraversalMove::Mantle && travel.y > LEAST_RISE * rig.leg_length {
            this.start =
                time_at_height(standing.y + travel.y - view.size).min(baked.length * LOW_END * LOW_END);
        }
        if let Some(locals) = fallen.filter(|_| view.kind == TraversalMove::GetUp) {
            let fallen = Pose { skeleton: &set.skeleton, locals: locals.to_vec() };
            let trunk = |pose: &Pose| {
                (rig.head.map_or(Vec3::ZERO, |head| pose.position(head)) - hips_of(pose)).with_y(0.0)
            };
            this.start =
                time_at_height(hips_of(&fallen).y - LEAST_RISE * rig.leg_length).min(baked.length / 2.0);
            let turn = angle_about(Vec3::Y, trunk(&pose_of(set, clip, 0.0)), trunk(&fallen));
            this.lying = ((hips_of(&fallen) - hips_at(this.start) + travel).with_y(0.0), turn);
        }
        layers.play(set, Slot::Traversal, clip, &set.masks.whole_body, view.kind.playback());
        this
    }

    pub fn kind(&self) -> TraversalMove {
        self.kind
    }

    /// Puts its layer where the view says. Gives what the limbs hold.
    pub fn follow(&self, set: &AnimSet, layers: &mut Layers, view: TraversalView) -> Option<Surface> {
        let (rig, layer) = (&set.rig, layers.playing(Slot::Traversal)?);
        let (leg, length, ahead) = (rig.leg_length, set.clip(layer.clip).length, rig.forward());
        let end = if view.ends_low { LOW_END * length } else { length };
        let (progress, pitch) = (view.progress.min(1.0), Quat::from_axis_angle(rig.left(), view.pitch));
        let (mut time, mut surface) = (Some(self.start + (end - self.start) * progress), None);
        let pin = |anchor, point| Some(Pin { anchor, point, turn: pitch });
        layer.pin = match view.kind {
            TraversalMove::Mantle => {
                surface = Some(Surface::Edge { point: view.point, hands: [true; 2] });
                let landing =
                    (view.point + ahead * PAST_EDGE * leg).lerp(view.goal, smoothstep(progress, 0.5, 1.0));
                pin(Anchor::Origin, landing - self.travel).filter(|_| self.travel.y > LEAST_RISE * leg)
            }
            TraversalMove::Vault => {
                surface = Some(Surface::Edge { point: view.point, hands: [true, false] });
                let height = (view.point.y + VAULT_HIPS * leg).min(rig.floor + leg);
                pin(Anchor::Hips, rig.centre.with_y(height))
            }
            TraversalMove::Hang => {
                (time, surface) = (None, Some(Surface::Ledge { point: view.point, travelled: view.size }));
                pin(Anchor::Hands, view.point)
            }
            TraversalMove::Climb => {
                let (hips, span) = (rig.floor + LADDER_HIPS.1 * leg, view.goal - view.point);
                let climbed = (hips - view.point.y) / span.y.max(f32::EPSILON);
                let laps = climbed * span.length() / (2.0 * view.size).max(f32::EPSILON);
                time = Some(laps.rem_euclid(1.0) * length);
                surface = Some(Surface::Ladder { foot: view.point, top: view.goal, spacing: view.size });
                pin(Anchor::Hips, view.point + span * climbed - ahead * LADDER_HIPS.0 * leg)
            }
            TraversalMove::Swim | TraversalMove::TreadWater => {
                time = None;
                pin(Anchor::Head, view.point)
            }
            TraversalMove::Slide => {
                // A model's own clip may get up again in its second half.
                time = Some(view.progress.min(length / 2.0));
                pin(Anchor::Origin, Vec3::ZERO)
            }
            TraversalMove::GetUp => {
                let lying = 1.0 - ramp(progress, 0.3, 0.9);
                let point = self.lying.0 * lying - self.travel.with_y(0.0);
                Some(Pin { anchor: Anchor::Origin, point, turn: Quat::from_rotation_y(self.lying.1 * lying) })
            }
        };
        time.into_iter().for_each(|time| layer.drive_to(time));
        surface
    }
}
