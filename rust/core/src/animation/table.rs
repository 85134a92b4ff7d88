//! A prepared clip in the form that is quickest to blend: only what leaves the rest pose, as offsets from it.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Quat, Vec3, Vec3A, Vec4};

use super::clip::Track;
use super::cuts::{Cut, Looping};
use super::skeleton::{Skeleton, Trs};

/// The engine leaves out a clip with less weight than this.
pub const LEAST_WEIGHT: f32 = 1e-5;

/// A weight for the joints below the upper body, and one for those in it.
pub type Weights = [f32; 2];

#[derive(Debug, Clone, Copy)]
struct Channel {
    joint: u32,
    is_upper_body: bool,
}

/// The positions, the rotations or the scales of a clip.
#[derive(Debug, Clone, Default)]
struct Channels {
    held: Vec<(Channel, Vec3A)>,
    moving: Vec<Channel>,
    /// For each frame, a value for each of `moving`.
    rows: Vec<Vec3A>,
}

impl Channels {
    /// `offsets` gives a joint's single value, one for each frame, or none if it stays at rest.
    fn new(upper_body: &[bool], frames: usize, offsets: impl Fn(usize) -> Vec<Vec3>) -> Self {
        let (mut channels, mut columns) = (Self::default(), Vec::new());
        for (joint, &is_upper_body) in upper_body.iter().enumerate() {
            let (channel, values) = (Channel { joint: joint as u32, is_upper_body }, offsets(joint));
            match values[..] {
                [] => {}
                [only] => channels.held.push((channel, only.into())),
                _ => {
                    channels.moving.push(channel);
                    columns.push(values);
                }
            }
        }
        let row = |frame: usize| columns.iter().map(move |values| Vec3A::from(values[frame]));
        channels.rows = (0..frames).flat_map(row).collect();
        channels
    }

    fn joints(&self) -> impl Iterator<Item = usize> {
        self.held.iter().map(|(channel, _)| channel).chain(&self.moving).map(|channel| channel.joint as usize)
    }

    /// Calls `add` with each joint that has any weight, and its weighted offset.
    fn sample(
        &self,
        frame: usize,
        weights: Weights,
        between: impl Fn(Vec3A, Vec3A) -> Vec3A,
        mut add: impl FnMut(usize, Vec3A),
    ) {
        let mut weigh = |channel: &Channel, offset: Vec3A| {
            let weight = weights[usize::from(channel.is_upper_body)];
            if weight >= LEAST_WEIGHT {
                add(channel.joint as usize, offset * weight);
            }
        };
        self.held.iter().for_each(|(channel, offset)| weigh(channel, *offset));
        let (before, after) = self.rows[frame * self.moving.len()..].split_at(self.moving.len());
        for ((channel, &before), &after) in self.moving.iter().zip(before).zip(after) {
            weigh(channel, between(before, after));
        }
    }
}

#[derive(Debug, Clone)]
pub struct Table {
    length: f64,
    intervals: usize,
    looping: Looping,
    positions: Channels,
    /// Each is the axis of the turn from rest, with half of its angle as the length, so that a weight scales it.
    rotations: Channels,
    scales: Channels,
}

impl Table {
    /// `upper_body` says of each joint whether it is in the upper body.
    pub fn new(skeleton: &Skeleton, upper_body: &[bool], cut: &Cut) -> Self {
        let mut tracks = cut.clip.tracks.clone();
        tracks.iter_mut().for_each(Track::trim);
        let channels = |offsets: fn(&Track, Trs) -> Vec<Vec3>, kind: usize| {
            Channels::new(upper_body, cut.clip.intervals + 1, |joint| {
                let (track, rest) = (&tracks[joint], skeleton.joints[joint].rest);
                if track.leaves(rest)[kind] { offsets(track, rest) } else { Vec::new() }
            })
        };
        Self {
            length: cut.clip.length.into(),
            intervals: cut.clip.intervals,
            looping: cut.looping,
            positions: channels(
                |track, rest| track.positions.iter().map(|&at| at - rest.position).collect(),
                0,
            ),
            rotations: channels(
                |track, rest| {
                    track.rotations.iter().map(|&turn| log(rest.rotation.inverse() * turn)).collect()
                },
                1,
            ),
            scales: channels(|track, rest| track.scales.iter().map(|&scale| scale - rest.scale).collect(), 2),
        }
    }

    /// The joints whose position, rotation and scale it changes.
    pub fn joints(&self) -> [impl Iterator<Item = usize>; 3] {
        [&self.positions, &self.rotations, &self.scales].map(Channels::joints)
    }

    /// Blends the clip into a pose that began at rest, as the engine does.
    pub fn add_to(&self, locals: &mut [Trs], time: f64, weights: Weights) {
        let loops = time / self.length;
        let share = match self.looping {
            Looping::Once => loops.min(1.0),
            Looping::Repeat => loops - (loops as u64) as f64,
            Looping::PingPong => 1.0 - (loops % 2.0 - 1.0).abs(),
        };
        let at = share as f32 * self.intervals as f32;
        let frame = (at as usize).min(self.intervals - 1);
        let lerp = |before: Vec3A, after: Vec3A| before + (after - before) * (at - frame as f32);
        self.positions
            .sample(frame, weights, lerp, |joint, offset| locals[joint].position += Vec3::from(offset));
        self.scales.sample(frame, weights, lerp, |joint, offset| locals[joint].scale += Vec3::from(offset));
        let turn = |before: Vec3A, after: Vec3A| {
            // A joint that passes half a turn from rest comes back with the opposite axis.
            if before.distance_squared(after) > FRAC_PI_2 * FRAC_PI_2 {
                shorter_way(lerp(before, after - after.normalize_or_zero() * PI))
            } else {
                lerp(before, after)
            }
        };
        self.rotations.sample(frame, weights, turn, |joint, offset| locals[joint].rotation *= exp(offset));
    }
}

fn shorter_way(turn: Vec3A) -> Vec3A {
    if turn.length() > FRAC_PI_2 { turn - turn.normalize() * PI } else { turn }
}

fn log(turn: Quat) -> Vec3 {
    let turn = if turn.w < 0.0 { -turn } else { turn };
    turn.xyz().normalize_or_zero() * turn.xyz().length().atan2(turn.w)
}

/// By the series of sin(x) / x and cos(x), which is good to six digits up to half a turn.
fn exp(turn: Vec3A) -> Quat {
    const fn term(sine: f32, cosine: f32) -> Vec4 {
        Vec4::new(1.0 / sine, 1.0 / sine, 1.0 / sine, 1.0 / cosine)
    }
    const SERIES: [Vec4; 5] =
        [term(362_880.0, 40_320.0), term(-5040.0, -720.0), term(120.0, 24.0), term(-6.0, -2.0), Vec4::ONE];
    const HIGHEST: Vec4 = term(-39_916_800.0, -3_628_800.0);
    let square = turn.length_squared();
    Quat::from_vec4(turn.extend(1.0) * SERIES.iter().fold(HIGHEST, |sum, &term| sum * square + term))
}

#[cfg(test)]
mod tests {
    use super::super::{Clip, Joint};
    use super::*;

    #[test]
    fn a_joint_that_spins_right_round_is_followed_between_frames() {
        let rest = Trs { rotation: Quat::from_rotation_z(0.7), ..Trs::IDENTITY };
        let skeleton =
            Skeleton { joints: vec![Joint { name: "wheel".into(), parent: None, rest, is_body: true }] };
        let turned = |time: f32| rest.rotation * Quat::from_rotation_x(0.05 + 2.0 * PI * time);
        let mut clip = Clip::holding(&skeleton.rest_pose(), 1.0);
        clip.tracks[0].rotations = clip.frames().map(|frame| turned(clip.time_of(frame))).collect();
        let table = Table::new(&skeleton, &[false], &Cut::whole(0, clip, Looping::Repeat));
        for time in (0..2000).map(|step| step as f32 / 997.0) {
            let mut locals = [rest];
            table.add_to(&mut locals, time.into(), [1.0; 2]);
            let (got, wanted) = (locals[0].rotation, turned(time));
            assert!(got.abs_diff_eq(wanted, 1e-5) || got.abs_diff_eq(-wanted, 1e-5), "{got} at {time}");
        }
    }
}
