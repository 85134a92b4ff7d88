//! Gives each role a clip: by the user's word, by its name, and by its motion where the name leaves doubt.

use std::collections::BTreeMap;

use glam::Vec3Swizzles;

use super::clip_cache::{ClipCache, DOUBT, best};
use super::clip_names::{Word, Word::*};
use super::gait::MeasuredGait;
use super::jump::JumpAnalyser;
use super::roles::{CROUCHED, DODGE_ROLES, Heading, Pace, STANDING, gait_role, stance_role};
use super::stride::FootPaths;

/// A body whose hips or head have sunk by this share of their height is lying down.
const LYING: f32 = 0.55;
/// In an idle, the hips stay within this share of a leg of one height.
const IDLE_BOB: f32 = 0.08;

/// The misfit of each second by which an action is longer than this many.
const LONGEST_ACTION: f32 = 1.7;
const OVERLONG: f32 = 1.5;
/// Feet that part sideways by this share of a leg in a jump are doing an exercise.
const STRADDLE: f32 = 0.45;

const DIRECTIONS: &[Word] = &[Back, Left, Right];
const GAIT_WORDS: &[Word] = &[Walk, Run, Jog, Sprint, Move, Sneak];
const ATTACK_EXTRAS: &[Word] = &[Attack, Combo, Weapon, Hit, Left, Right, Up, Down];

/// For each role that names alone decide: the words that it wants, best first, and those that it allows.
const NAMED_ROLES: &[(&str, &[Word], &[Word])] = &[
    ("slash", &[Slash, Weapon], ATTACK_EXTRAS),
    ("punch", &[Punch], ATTACK_EXTRAS),
    ("kick", &[Kick], ATTACK_EXTRAS),
    ("dodge", &[Roll, Dodge], &[Back, Left, Right, Run, Sprint, Weapon]),
    ("hit", &[Hit, React], &[Back, Left, Right, Idle, Weapon, Knock]),
    ("land", &[Land], &[Jump, Air, Fall, Idle, End, Down, Walk, Run]),
];

pub struct RoleAssigner<'a> {
    pub clips: &'a ClipCache<'a>,
    pub body: &'a JumpAnalyser<'a>,
    /// The user's choices to begin with, where `None` leaves a role empty on purpose.
    pub roles: BTreeMap<String, Option<usize>>,
}

impl RoleAssigner<'_> {
    pub fn assign(mut self) -> BTreeMap<String, Option<usize>> {
        let clips = self.clips;
        self.offer("idle", |_| clips.idle());
        self.offer(&stance_role(CROUCHED, "idle"), |assigner| assigner.crouch_idle());
        self.assign_gaits();
        self.trust_plain_gaits();
        for &(role, wanted, allowed) in NAMED_ROLES {
            // A bare weapon's name is a stance or a prop, and a weapon's hit is an attack.
            let is_meant = |&(index, _): &(usize, f32)| {
                let name = &clips.names[index];
                match role {
                    "slash" => name.has_any(&[Slash, Attack, Hit]),
                    "hit" => name.has(React) || !name.has(Weapon),
                    _ => true,
                }
            };
            self.offer(role, |assigner| {
                assigner.best_action(clips.fitting(wanted, allowed).into_iter().filter(is_meant))
            });
        }
        for (role, &side) in DODGE_ROLES.into_iter().zip(DIRECTIONS) {
            let fitting = clips.fitting(&[Dodge, Roll], &[side, Weapon]);
            self.offer(role, |assigner| {
                assigner.best_action(fitting.into_iter().filter(|fit| clips.names[fit.0].has(side)))
            });
        }
        // A punch or a kick is the general attack only if there is no other.
        self.offer("attack", |assigner| {
            let strike = |wanted: &[Word], moving: &[Word]| {
                assigner.best_action(clips.fitting(wanted, &[ATTACK_EXTRAS, moving].concat()))
            };
            let standing = strike(&[Attack, Slash], &[])
                .or_else(|| strike(&[Punch, Kick], &[]))
                .or_else(|| strike(&[Combo], &[]));
            standing
                .or_else(|| [Jump, Walk, Run].iter().find_map(|&moving| strike(&[Attack, Slash], &[moving])))
        });
        for (role, clip) in super::traversal_names::find(clips.source.clips()) {
            self.offer(role, |_| Some(clip).filter(|clip| !clips.barred.borrow().contains(clip)));
        }
        self.offer("death", Self::death);
        self.offer("land", |_| {
            best(clips.fitting(&[End], &[Jump]).into_iter().filter(|fit| clips.names[fit.0].has(Jump)))
        });
        self.offer("jump", Self::jump);
        self.offer("fall", Self::fall);
        self.offer("idle", |assigner| {
            clips.calmest_unnamed(assigner.body.standing.skeleton).filter(|&index| {
                assigner.is_free(index)
                    && assigner.bob(index) < IDLE_BOB
                    && !assigner.measure(index).takes_steps(assigner.body.rig)
            })
        });
        self.roles
    }

    fn offer(&mut self, role: &str, choose: impl FnOnce(&Self) -> Option<usize>) {
        if !self.roles.contains_key(role)
            && let Some(clip) = choose(self)
        {
            self.roles.insert(role.to_owned(), Some(clip));
        }
    }

    /// A long clip is more than one move, and one that ends on the ground is no move to go on from.
    fn best_action(&self, candidates: impl IntoIterator<Item = (usize, f32)>) -> Option<usize> {
        let overlong = |index: usize| (self.clips.source.clips()[index].length - LONGEST_ACTION).max(0.0);
        let mut judged: Vec<_> = candidates
            .into_iter()
            .map(|(index, misfit)| (index, misfit + OVERLONG * overlong(index)))
            .collect();
        judged.sort_by(|a, b| a.1.total_cmp(&b.1));
        judged.into_iter().map(|(index, _)| index).find(|&index| !self.falls_over(index))
    }

    fn is_free(&self, index: usize) -> bool {
        !self.roles.values().any(|&clip| clip == Some(index))
    }

    fn unnamed(&self) -> impl Iterator<Item = usize> {
        self.clips.unnamed().filter(|&index| self.is_free(index))
    }

    fn is_lying(&self, index: usize, frame: usize) -> bool {
        let (standing, rig) = (self.body.standing, self.body.rig);
        rig.head.or(rig.hips).is_some_and(|joint| {
            let height = self.clips.clip(index).place(standing.skeleton, joint, frame).position.y;
            height - rig.floor < (1.0 - LYING) * (standing.position(joint).y - rig.floor)
        })
    }

    fn falls_over(&self, index: usize) -> bool {
        self.is_lying(index, self.clips.clip(index).intervals) && !self.is_lying(index, 0)
    }

    /// Like `best`, but a clip that is called an idle is surely a loop, and so comes first.
    fn best_loop(&self, candidates: impl Iterator<Item = (usize, f32)>) -> Option<usize> {
        best(candidates.map(|(index, misfit)| (index, misfit - f32::from(self.clips.names[index].has(Idle)))))
    }

    fn crouch_idle(&self) -> Option<usize> {
        let is_still = |&(index, _): &(usize, f32)| {
            self.clips.names[index].has(Idle)
                || (self.bob(index) < IDLE_BOB && !self.measure(index).shows_travel)
        };
        self.best_loop(self.clips.fitting(&[Crouch], &[Idle]).into_iter().filter(is_still))
    }

    fn bob(&self, index: usize) -> f32 {
        let rise = self.body.hip_rise(self.clips.clip(index));
        rise.iter().map(|height| (height - rise[0]).abs()).fold(0.0, f32::max)
    }

    fn measure(&self, index: usize) -> MeasuredGait {
        let name = &self.clips.names[index];
        MeasuredGait::new(
            self.body.standing.skeleton,
            self.body.rig,
            self.clips,
            index,
            name.heading(),
            name.pace(),
        )
    }

    fn assign_gaits(&mut self) {
        let clips = self.clips;
        let allowed = [GAIT_WORDS, DIRECTIONS, &[Crouch, Weapon]].concat();
        let by_name = GAIT_WORDS.iter().chain(&[Crouch]).flat_map(|&word| clips.fitting(&[word], &allowed));
        let mut candidates: Vec<(usize, f32)> =
            by_name.chain(self.unnamed().map(|index| (index, DOUBT))).collect();
        // A jog gives way to a run, and sneaking to a crouched walk.
        let lateness = |index: usize| f32::from(clips.names[index].has_any(&[Jog, Sneak, Move])) / 2.0;
        candidates.sort_by(|a, b| (a.1 + lateness(a.0)).total_cmp(&(b.1 + lateness(b.0))));
        for (index, _) in candidates {
            let name = &clips.names[index];
            if !self.is_free(index) || clips.is_pose(index) {
                continue;
            }
            let gait = self.measure(index);
            // A stagger or a struggle looks like a step back or aside.
            let is_unexplained = name.says_nothing()
                && !name.is_plain()
                && Heading::nearest(gait.velocity) != Heading::FORWARD;
            if is_unexplained || gait.is_frozen(self.body.rig) {
                continue;
            }
            // All sorts of things "move".
            let is_named = name.has_any(&[Walk, Run, Jog, Sprint, Sneak])
                || (name.has(Move) && (name.is_plain() || gait.shows_travel));
            if is_named || gait.is_evident(self.body.rig) {
                let stance = if name.has_any(&[Crouch, Sneak]) { CROUCHED } else { STANDING };
                let pace = name.pace().unwrap_or(if stance == CROUCHED {
                    Pace::Walk
                } else {
                    gait.natural_pace(self.body.rig)
                });
                self.offer(&gait_role(stance, pace, Heading::nearest(gait.velocity)), |_| Some(index));
            }
        }
    }

    /// A loosely animated foot can be lowest as it swings, and so seem to go backwards, and a rig can be askew.
    /// A plain "Walk" goes forward.
    fn trust_plain_gaits(&mut self) {
        for (pace, word) in [(Pace::Walk, Walk), (Pace::Run, Run), (Pace::Run, Jog), (Pace::Sprint, Sprint)] {
            let role = gait_role(STANDING, pace, Heading::FORWARD);
            let plain = best(
                self.clips
                    .fitting(&[word], &[])
                    .into_iter()
                    .filter(|&(index, _)| self.clips.names[index].is_plain()),
            );
            if let Some(index) = plain.filter(|&index| {
                !self.roles.contains_key(&role) && !self.measure(index).is_frozen(self.body.rig)
            }) {
                let is_misplaced =
                    |role: &String| Heading::all().any(|heading| *role == gait_role(STANDING, pace, heading));
                self.roles.retain(|role, clip| *clip != Some(index) || !is_misplaced(role));
                self.roles.insert(role, Some(index));
            }
        }
    }

    fn death(&self) -> Option<usize> {
        let allowed = [DIRECTIONS, &[Down, Fall, React, Hit, Weapon, Start]].concat();
        let doubted =
            |(index, misfit): (usize, f32)| (index, misfit + DOUBT * f32::from(!self.falls_over(index)));
        let falls =
            || self.clips.fitting(&[Knock, Fall], &allowed).into_iter().filter(|fit| self.falls_over(fit.0));
        best(self.clips.fitting(&[Death], &allowed).into_iter().map(doubted))
            .or_else(|| best(falls()))
            .or_else(|| self.unnamed().find(|&index| self.falls_over(index)))
    }

    fn jump(&self) -> Option<usize> {
        const SPLIT_SET_BONUS: f32 = 1.0;
        const NO_TAKEOFF: f32 = 2.0;
        /// Hips this share of a leg below their standing height are crouched.
        const CROUCHED_HIPS: f32 = 0.2;
        /// An unnamed jump lifts the hips by at least this share of a leg.
        const JUMP_RISE: f32 = 0.2;

        let has_landing = self.roles.get("land").is_some_and(Option::is_some);
        let judged = |(index, misfit): (usize, f32)| {
            let (name, flight) = (&self.clips.names[index], self.body.flight(self.clips.clip(index)));
            let is_only_air = flight.is_some_and(|flight| flight.takeoff.is_none());
            let only_winds_up =
                self.body.hip_rise(self.clips.clip(index)).last().is_some_and(|&rise| rise < -CROUCHED_HIPS)
                    && !flight.is_some_and(|flight| flight.is_whole());
            let misfit = misfit + DOUBT * f32::from(only_winds_up);
            let is_start = name.has_any(&[Start, Up]) && has_landing;
            (
                index,
                misfit - SPLIT_SET_BONUS * f32::from(is_start)
                    + NO_TAKEOFF * f32::from(is_only_air && !is_start),
            )
        };
        let mut candidates = self.clips.fitting(&[Jump, Hop], &[Start, Up, Air, Walk, Run, Idle, Weapon]);
        candidates.retain(|&(index, _)| self.clips.names[index].is_plain() || !self.straddles(index));
        let whole_jump = |index: usize| {
            let clip = self.clips.clip(index);
            let rise = self.body.hip_rise(clip).into_iter().fold(0.0, f32::max);
            let is_whole = self.body.flight(clip).is_some_and(|flight| flight.is_whole());
            (is_whole
                && rise > JUMP_RISE
                && !clip.frames().any(|frame| self.is_lying(index, frame))
                && !self.straddles(index))
            .then_some((index, -rise))
        };
        best(candidates.into_iter().map(judged)).or_else(|| best(self.unnamed().filter_map(whole_jump)))
    }

    fn straddles(&self, index: usize) -> bool {
        let rig = self.body.rig;
        let paths = FootPaths::of_clip(self.body.standing.skeleton, rig, self.clips.clip(index));
        let widths: Vec<f32> =
            paths.iter().flat_map(FootPaths::spread).map(|gap| gap.dot(rig.left().xz())).collect();
        widths.iter().copied().fold(0.0, f32::max) - widths.iter().copied().fold(f32::MAX, f32::min)
            > STRADDLE * rig.leg_length
    }

    fn fall(&self) -> Option<usize> {
        let stays_in_air = |&(index, _): &(usize, f32)| {
            let (name, clip) = (&self.clips.names[index], self.clips.clip(index));
            let flight = self.body.flight(clip);
            let is_all_air = flight.is_some_and(|flight| flight.takeoff.or(flight.landing).is_none());
            let is_named = name.has_any(&[Idle, Fall]) || (name.has(Air) && !name.has(Jump));
            // A pose for the air may well have its feet at the height of the ground.
            let is_held = self.bob(index) < IDLE_BOB && self.is_free(index);
            !self.falls_over(index) && (is_all_air || is_named || is_held)
        };
        self.best_loop(self.clips.fitting(&[Fall, Air, Jump], &[Idle, Down]).into_iter().filter(stays_in_air))
    }
}
