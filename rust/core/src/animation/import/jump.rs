//! Finds the flight in a jump clip, and cuts the clips of the jump, fall and land states.

use super::clip::Clip;
use super::profile::{JumpTimes, Positive};
use super::segment::{Segment, flatten, loop_in_place, stay_in_place};
use crate::animation::math::lowest_by;
use crate::animation::rig::{Pose, Rig};
use crate::animation::runtime::Looping;

/// Shares of a leg: feet that get above the first are in flight, which lasts while they are above the second.
const FLIGHT_HEIGHT: f32 = 0.08;
const CLEAR_OF_GROUND: f32 = 0.02;
/// Hips that move by less than this share of a leg neither rise nor crouch.
const HIP_MOVEMENT: f32 = 0.04;
/// The jump state starts this many seconds before the feet leave the ground, at the push-off.
const PUSH_OFF: f32 = 0.05;
const LONGEST_RISE: f32 = 0.5;
const LONGEST_LANDING: f32 = 0.8;
/// A fall that is cut from a whole jump sways over this share of the way down.
const FALL_SHARE: f32 = 0.4;

/// When the feet are off the ground, in seconds. A clip may begin or end in the air.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Flight {
    pub takeoff: Option<f32>,
    pub top: f32,
    pub landing: Option<f32>,
}

impl Flight {
    pub fn is_whole(&self) -> bool {
        self.takeoff.is_some() && self.landing.is_some()
    }

    pub fn times(&self) -> JumpTimes {
        let time = |seconds: Option<f32>| Positive::try_from(seconds?).ok();
        JumpTimes { takeoff: time(self.takeoff), top: time(Some(self.top)), landing: time(self.landing) }
    }
}

pub struct JumpAnalyser<'a> {
    pub standing: &'a Pose<'a>,
    pub rig: &'a Rig,
}

impl JumpAnalyser<'_> {
    /// How far the hips are above their standing height on each frame, in legs.
    pub fn hip_rise(&self, clip: &Clip) -> Vec<f32> {
        let Some(hips) = self.rig.hips else { return vec![0.0; clip.intervals + 1] };
        let standing = self.standing.position(hips).y;
        clip.path(self.standing.skeleton, hips)
            .iter()
            .map(|at| (at.y - standing) / self.rig.leg_length)
            .collect()
    }

    /// How far the lowest part of either foot is above the ground on each frame, in legs.
    fn clearance(&self, clip: &Clip) -> Vec<f32> {
        if self.rig.legs.is_empty() {
            return self.hip_rise(clip);
        }
        let planted: Vec<_> =
            self.rig.legs.iter().map(|leg| leg.contacts(|joint| self.standing.place(joint))).collect();
        let lowest = |frame: usize| {
            let lifts = self.rig.legs.iter().zip(&planted).flat_map(|(leg, planted)| {
                let now = leg.contacts(|joint| clip.place(self.standing.skeleton, joint, frame));
                [now[0].y - planted[0].y, now[1].y - planted[1].y]
            });
            lifts.fold(f32::MAX, f32::min) / self.rig.leg_length
        };
        clip.frames().map(lowest).collect()
    }

    /// `None` if the feet never leave the ground.
    pub fn flight(&self, clip: &Clip) -> Option<Flight> {
        let (clearance, rise) = (self.clearance(clip), self.hip_rise(clip));
        let highest = lowest_by(clip.frames(), |&frame| -clearance[frame])
            .filter(|&frame| clearance[frame] > FLIGHT_HEIGHT)?;
        // The clip's own ground may be a little above the idle's.
        let ground = clearance.iter().copied().fold(f32::MAX, f32::min).clamp(0.0, FLIGHT_HEIGHT / 2.0);
        let is_down = |frame: &usize| clearance[*frame] < ground + CLEAR_OF_GROUND;
        let (takeoff, landing) = ((0..highest).rfind(is_down), (highest..=clip.intervals).find(is_down));
        let in_air = takeoff.unwrap_or(0)..=landing.unwrap_or(clip.intervals);
        let apex = lowest_by(in_air.clone(), |&frame| -rise[frame]).unwrap_or(highest);
        let rises = rise[apex] > rise[*in_air.start()].max(rise[*in_air.end()]) + HIP_MOVEMENT;
        let time = |frame| clip.time_of(frame);
        Some(Flight {
            takeoff: takeoff.map(time),
            top: time(if rises { apex } else { highest }),
            landing: landing.map(time),
        })
    }

    /// The flight of a jump that never leaves the ground: the stretch between its two crouches.
    fn mimed_flight(&self, clip: &Clip) -> Option<Flight> {
        let rise = self.hip_rise(clip);
        let deepest = |frames: std::ops::Range<usize>| lowest_by(frames, |&frame| rise[frame]);
        let (wind_up, impact) = (deepest(0..rise.len() / 2)?, deepest(rise.len() / 2..rise.len())?);
        let top = lowest_by(wind_up..=impact, |&frame| -rise[frame])?;
        let is_stretched = |frame: &usize| rise[*frame] > rise[top] - HIP_MOVEMENT;
        let (takeoff, landing) = ((wind_up..=top).find(is_stretched)?, (top..=impact).rfind(is_stretched)?);
        (takeoff > wind_up && landing < impact).then(|| Flight {
            takeoff: Some(clip.time_of(takeoff)),
            top: clip.time_of((takeoff + landing) / 2),
            landing: Some(clip.time_of(landing)),
        })
    }

    /// The flight of the jump role's clip, with the user's times in place of the measured ones.
    pub fn jump_flight(&self, clip: &Clip, named: JumpTimes) -> Result<Flight, Flight> {
        let measured = self.flight(clip).or_else(|| self.mimed_flight(clip)).unwrap_or_else(|| {
            // It only winds up, so it leaves the ground after its deepest crouch.
            let rise = self.hip_rise(clip);
            let deepest =
                lowest_by(clip.frames(), |&frame| rise[frame]).filter(|&frame| rise[frame] < -HIP_MOVEMENT);
            Flight { takeoff: deepest.map(|frame| clip.time_of(frame)), top: clip.length, landing: None }
        });
        let takeoff = named.takeoff.map(f32::from).or(measured.takeoff);
        let landing = named.landing.map(f32::from).or(measured.landing);
        let (first, last) = (takeoff.unwrap_or(0.0), landing.unwrap_or(clip.length));
        let fitted_top =
            if (first..=last).contains(&measured.top) { measured.top } else { first.midpoint(last) };
        let top = named.top.map_or(fitted_top, f32::from);
        if [first, top, last, clip.length].is_sorted() {
            Ok(Flight { takeoff, top, landing })
        } else {
            Err(measured)
        }
    }

    fn grounded(&self, mut clip: Clip, looping: Looping) -> Clip {
        let skeleton = self.standing.skeleton;
        if looping == Looping::Repeat {
            loop_in_place(skeleton, self.rig, &mut clip);
        } else {
            stay_in_place(skeleton, self.rig, &mut clip);
        }
        let ceiling = self.rig.hips.map_or(0.0, |hips| self.standing.position(hips).y);
        flatten(skeleton, self.rig, &mut clip, ceiling);
        clip
    }

    /// The clips of the jump and fall states, and of the land state if the clip has a landing.
    pub fn slice_jump(
        &self,
        source: usize,
        clip: Clip,
        flight: Flight,
    ) -> (Segment, Segment, Option<Segment>) {
        let clip = self.grounded(clip, Looping::Once);
        let start = flight.takeoff.map_or(0.0, |takeoff| (takeoff - PUSH_OFF).max(0.0));
        let (top, fall) = match flight.landing {
            Some(landing) => {
                let end = flight.top + FALL_SHARE * (landing - flight.top);
                (flight.top, Segment::slice(source, &clip, flight.top, end, Looping::PingPong))
            }
            None => (
                (start + LONGEST_RISE).min(clip.length),
                Segment::slice(source, &clip, start + LONGEST_RISE, clip.length, Looping::Once),
            ),
        };
        let land = flight
            .landing
            .map(|landing| Segment::slice(source, &clip, landing, landing + LONGEST_LANDING, Looping::Once));
        let fall =
            Segment { first_key_time: clip.time_of(clip.frame_at(top)) + clip.time_of(1) / 2.0, ..fall };
        (Segment::slice(source, &clip, start, top, Looping::Once), fall, land)
    }

    pub fn slice_fall(&self, source: usize, clip: Clip) -> Segment {
        let last = clip.intervals;
        let is_loop = clip.turn_between(0, last)
            <= clip.turn_between(0, last / 2).max(clip.turn_between(0, last / 4)) / 2.0;
        let looping = if is_loop { Looping::Repeat } else { Looping::Once };
        Segment::whole(source, self.grounded(clip, looping), looping)
    }

    pub fn slice_land(&self, source: usize, clip: Clip) -> Segment {
        let touchdown =
            self.flight(&clip).and_then(|flight| flight.landing).filter(|&time| time < clip.length / 2.0);
        Segment::slice(
            source,
            &self.grounded(clip, Looping::Once),
            touchdown.unwrap_or(0.0),
            f32::MAX,
            Looping::Once,
        )
    }
}
