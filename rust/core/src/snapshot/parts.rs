//! The stored form of each part of a character. A struct of a released format is never changed.

use serde::{Deserialize, Serialize};

use super::{Flags, Number, Vector};
use crate::intent::Intent;
use crate::movement::{AirPhase, AirState, Airborne, FastPath, Ground, Grounded, Jump, Mode, Motion, Rider};

const PHASES: [AirPhase; 4] = [AirPhase::Move, AirPhase::Jump, AirPhase::Fall, AirPhase::Land];
/// How far the dot product of two stored directions may be from what it should be.
const ROUNDING: f32 = 0.01;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedMotion {
    position: Vector,
    velocity: Vector,
    facing: Vector,
    up: Vector,
    /// Its level and its normal.
    ground: Option<(Number, Vector)>,
    travel_velocity: Vector,
    momentum: Vector,
    step_offset: Number,
    flags: Flags<4>,
}

impl SavedMotion {
    pub fn of(motion: &Motion) -> Self {
        let [on_edge, wedged] = motion.ground().map_or([false; 2], |ground| [ground.on_edge, ground.wedged]);
        Self {
            position: Vector(motion.position),
            velocity: Vector(motion.velocity),
            facing: Vector(motion.facing),
            up: Vector(motion.up),
            ground: motion.ground().map(|ground| (Number(ground.level), Vector(ground.normal))),
            travel_velocity: Vector(motion.travel_velocity),
            momentum: Vector(motion.momentum()),
            step_offset: Number(motion.step_offset),
            flags: Flags::pack([
                on_edge,
                wedged,
                matches!(motion.mode, Mode::Ground(grounded) if grounded.rider.is_riding()),
                motion.just_placed,
            ]),
        }
    }

    pub fn is_possible(&self) -> bool {
        let (facing, up) = (self.facing.0, self.up.0);
        [facing.dot(facing) - 1.0, up.dot(up) - 1.0, facing.dot(up)].iter().all(|miss| miss.abs() < ROUNDING)
            && self.ground.is_none_or(|(_, normal)| normal.0.length_squared() < 1.0 + ROUNDING)
    }

    pub fn restore(&self) -> Motion {
        let [on_edge, wedged, rides, just_placed] = self.flags.unpack();
        let rider = if rides { Rider::LOADED } else { Rider::default() };
        let grounded = |(Number(level), Vector(normal))| {
            Mode::Ground(Grounded::on(Ground { level, normal, on_edge, wedged }, rider))
        };
        Motion {
            position: self.position.0,
            velocity: self.velocity.0,
            facing: self.facing.0,
            up: self.up.0,
            mode: self
                .ground
                .map_or(Mode::Air(Airborne { momentum: self.momentum.0, vehicle: None }), grounded),
            travel_velocity: self.travel_velocity.0,
            step_offset: self.step_offset.0,
            just_placed,
            ..Motion::default()
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum SavedFastPath {
    Off,
    OnEdge,
    OnFloor,
    /// The engine has another velocity on record.
    Lagging(Vector),
}

impl SavedFastPath {
    pub fn of(motion: &Motion) -> Self {
        let Mode::Ground(grounded) = motion.mode else { return Self::Off };
        match grounded.fast_path.memory() {
            (true, _) => Self::OnEdge,
            (_, None) => Self::Off,
            (_, Some(recorded)) if recorded == motion.velocity => Self::OnFloor,
            (_, Some(recorded)) => Self::Lagging(Vector(recorded)),
        }
    }

    pub fn restore(self, motion: &mut Motion) {
        let memory = match self {
            Self::Off => return,
            Self::OnEdge => (true, None),
            Self::OnFloor => (false, Some(motion.velocity)),
            Self::Lagging(Vector(recorded)) => (false, Some(recorded)),
        };
        if let Mode::Ground(grounded) = &mut motion.mode {
            grounded.fast_path = FastPath::remembering(memory, motion.velocity, grounded.ground);
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedJump {
    grace: Number,
    air_jumps_used: u16,
    phase: u8,
    impact: Number,
    elapsed: Number,
    flags: Flags<2>,
}

impl SavedJump {
    pub fn of(jump: Jump, air: AirState) -> Self {
        let (Jump { grace, may_cut, air_jumps_used }, AirState { phase, impact, elapsed, airborne }) =
            (jump, air);
        Self {
            grace: Number(grace),
            air_jumps_used: air_jumps_used.try_into().unwrap_or(u16::MAX),
            phase: code_in(&PHASES, phase),
            impact: Number(impact),
            elapsed: Number(elapsed),
            flags: Flags::pack([may_cut, airborne]),
        }
    }

    pub fn is_possible(&self) -> bool {
        usize::from(self.phase) < PHASES.len()
            && (0.0..=1.0).contains(&self.impact.0)
            && self.elapsed.0 >= 0.0
    }

    pub fn restore(&self) -> (Jump, AirState) {
        let ([may_cut, airborne], phase) = (self.flags.unpack(), PHASES[usize::from(self.phase)]);
        (
            Jump { grace: self.grace.0, may_cut, air_jumps_used: self.air_jumps_used.into() },
            AirState { phase, impact: self.impact.0, elapsed: self.elapsed.0, airborne },
        )
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SavedIntent {
    move_direction: Vector,
    aim_direction: Vector,
    buttons: Flags<7>,
}

impl From<Intent> for SavedIntent {
    fn from(intent: Intent) -> Self {
        Self {
            move_direction: Vector(intent.move_direction),
            aim_direction: Vector(intent.aim_direction),
            buttons: buttons_of(intent),
        }
    }
}

impl From<SavedIntent> for Intent {
    fn from(saved: SavedIntent) -> Self {
        let (move_direction, aim_direction) = (saved.move_direction.0, saved.aim_direction.0);
        Self { move_direction, aim_direction, ..pressing(saved.buttons) }
    }
}

pub(crate) fn buttons_of(intent: Intent) -> Flags<7> {
    Flags::pack([
        intent.sprint_held,
        intent.crouch_held,
        intent.jump_held,
        intent.jump_pressed,
        intent.attack_pressed,
        intent.dodge_pressed,
        intent.is_locked_on,
    ])
}

pub(crate) fn pressing(buttons: Flags<7>) -> Intent {
    let [sprint_held, crouch_held, jump_held, jump_pressed, attack_pressed, dodge_pressed, is_locked_on] =
        buttons.unpack();
    Intent {
        sprint_held,
        crouch_held,
        jump_held,
        jump_pressed,
        attack_pressed,
        dodge_pressed,
        is_locked_on,
        ..Intent::default()
    }
}

/// An enum is stored as its place in a list that only grows, so that its own order is free to change.
pub fn code_in<T: PartialEq>(list: &[T], value: T) -> u8 {
    list.iter().take_while(|listed| **listed != value).count() as u8
}
