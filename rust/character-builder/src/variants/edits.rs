//! Other authors' ways with clips.

use crate::clips::TAKE_OFF_S;
use crate::motion::{Clip, FRAMES_PER_SECOND, frame_at, smoothstep};
use glam::Vec3;

const ROLL_DISTANCE_M: f32 = 2.5;
/// Where a split jump's start ends and its landing begins.
const AIR_S: (f32, f32) = (0.9, 1.2);
/// Godot imports at 30 frames a second unless told otherwise.
const IMPORTED_FRAME_S: f32 = 1.0 / 30.0;

pub fn travelling_gait(clip: Clip) -> Clip {
    let velocity = clip.velocity.unwrap_or_default();
    travelling(clip, |time| velocity * time)
}

pub fn travelling_gait_or_roll(clip: Clip) -> Clip {
    if clip.role != "roll" {
        return travelling_gait(clip);
    }
    let seconds = clip.seconds();
    travelling(clip, |time| Vec3::Z * ROLL_DISTANCE_M * smoothstep(time / seconds))
}

fn travelling(mut clip: Clip, travel_at: impl Fn(f32) -> Vec3) -> Clip {
    for (index, frame) in clip.frames.iter_mut().enumerate() {
        frame.ground = travel_at(index as f32 / FRAMES_PER_SECOND);
        frame.hips += frame.ground;
    }
    clip
}

pub fn untidily_named(clip: Clip) -> Clip {
    let name = match clip.role {
        "idle" => "IDLE_01",
        "crouch_idle" => "Crouching Idle",
        "walk" => "Walking",
        "run" => "Run",
        "walk_back" => "walkBackwards",
        "run_back" => "Run_Back",
        "strafe_left" => "Left Strafe Walking",
        "strafe_right" => "Right Strafe Walking",
        "run_left" => "Run_L",
        "run_right" => "Run_R",
        "crouch_walk" => "CrouchWalk_Fwd",
        "jump" => "jump2",
        "slash" => "Sword_Slash_001",
        "punch" => "PUNCH",
        "hit" => "HitRecieve",
        "death" => "knockDown",
        "roll" => "Dodge Roll",
        role => role,
    };
    Clip { name: format!("CharacterArmature|{name}"), ..clip }
}

/// Cuts the jump into a start, a loop in the air and a landing, with no rise: a game supplies that.
pub fn split_jump(mut clip: Clip) -> Vec<Clip> {
    if clip.role != "jump" {
        return vec![clip];
    }
    let take_off_height = clip.frames[frame_at(TAKE_OFF_S)].hips.y;
    for frame in &mut clip.frames {
        frame.hips.y = frame.hips.y.min(take_off_height);
    }
    let (rising, falling) = (frame_at(AIR_S.0), frame_at(AIR_S.1));
    let there_and_back = (rising..falling).chain((rising..=falling).rev());
    vec![
        Clip::new("jump_start", clip.frames[..=rising].to_vec()),
        Clip::new("jump_air", there_and_back.map(|frame| clip.frames[frame].clone()).collect()),
        Clip::new("jump_land", clip.frames[falling..].to_vec()),
    ]
}

pub fn without_closing_frame(mut clip: Clip) -> Clip {
    if clip.loops {
        clip.frames.truncate(clip.frames.len() - frame_at(IMPORTED_FRAME_S));
    }
    clip
}
