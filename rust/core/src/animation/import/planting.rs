//! Pins the feet of a loosely animated gait to the ground, where retiming alone leaves them sliding.

use glam::{Vec2, Vec3};

use super::clip::Clip;
use super::stride::FootPaths;
use crate::animation::math::median;
use crate::animation::post::LegIk;
use crate::animation::rig::{Pose, Rig, Skeleton};

/// Feet that slip by less than this share of the ground's speed are left as they are.
const SLIGHT_SLIP: f32 = 0.07;
/// A foot is moved by at most this share of a leg.
const MOST_SHIFT: f32 = 0.2;

/// `travel` is the body's in one loop, on the ground of model space.
pub fn plant_feet(skeleton: &Skeleton, rig: &Rig, clip: &mut Clip, travel: Vec2) -> Option<()> {
    let slips = FootPaths::of_clip(skeleton, rig, clip)?.slips(travel);
    let usual_slip =
        median(slips.iter().flatten().filter(|(_, contact)| *contact > 0.5).map(|(slip, _)| slip.length()));
    (usual_slip * clip.intervals as f32 > SLIGHT_SLIP * travel.length()).then_some(())?;
    let shifts = slips.map(|slips| shifts_against(&slips));
    let pose_at = |frame: usize| {
        let mut pose = clip.pose(skeleton, frame);
        for (leg, shifts) in rig.legs.iter().zip(&shifts) {
            let shift = shifts[frame % shifts.len()].clamp_length_max(MOST_SHIFT * rig.leg_length);
            let goal = leg.contacts(|joint| pose.place(joint))[0] + Vec3::new(shift.x, 0.0, shift.y);
            LegIk::new(*leg, &pose, goal, pose.place(leg.foot).rotation)?.solve(rig, &mut pose);
        }
        Some(pose)
    };
    let poses: Vec<Pose> = clip.frames().map(pose_at).collect::<Option<_>>()?;
    *clip = Clip::of_poses(&poses, clip.length);
    Some(())
}

/// For each frame, the shift that undoes the slips so far. The swing gives it back, and mid-stance has none.
fn shifts_against(slips: &[(Vec2, f32)]) -> Vec<Vec2> {
    let total: Vec2 = slips.iter().map(|(slip, contact)| slip * contact).sum();
    let down: f32 = slips.iter().map(|(_, contact)| contact).sum();
    let up = (slips.len() as f32 - down).max(1.0);
    let step = |shift: &mut Vec2, (slip, contact): &(Vec2, f32)| {
        Some(std::mem::replace(shift, *shift - slip * contact + total * (1.0 - contact) / up))
    };
    let shifts: Vec<Vec2> = slips.iter().scan(Vec2::ZERO, step).collect();
    let middle =
        shifts.iter().zip(slips).map(|(shift, (_, contact))| shift * contact).sum::<Vec2>() / down.max(1.0);
    shifts.into_iter().map(|shift| shift - middle).collect()
}
