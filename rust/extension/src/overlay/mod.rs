//! `RustCharacterDebugOverlay`: shows what a character is doing, and why.

mod lines;

use std::collections::VecDeque;

use godot::classes::node::InternalMode;
use godot::classes::notify::Node3DNotification;
use godot::classes::{Engine, INode3D, Label};
use godot::prelude::*;

use self::lines::Lines;
use crate::busy::Busy;
use crate::camera::Followed;
use crate::controller::{RustCharacterController, Trace};
use crate::convert::ToEngine;

/// A step is probed in one tick, so traces are kept for this many to be seen.
const TICKS_SHOWN: usize = 45;
/// In metres.
const NORMAL_LENGTH: f32 = 0.6;
/// The time whose travel the velocity's line shows, in seconds.
const VELOCITY_TIME: f32 = 0.25;
/// In pixels.
const TEXT_MARGIN: Vector2 = Vector2::new(48.0, 0.0);
const TEXT_OUTLINE: i32 = 6;

/// Draws a character's state, floor, step probe and clip weights over the game.
///
/// Add it under a `RustCharacterController`. Green is the floor's normal, and blue the velocity. The sweeps and rays
/// that look for steps and floors are red where they hit and yellow where they did not. While it is not `visible`, it
/// does nothing.
#[derive(GodotClass)]
#[class(base = Node3D, init, tool)]
pub struct RustCharacterDebugOverlay {
    /// The lines of text that it shows.
    #[var(no_set)]
    text: GString,
    parts: Option<(Gd<Label>, Lines)>,
    traces: VecDeque<Vec<Trace>>,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for RustCharacterDebugOverlay {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        let warning = "It shows nothing here. Make it a child of a RustCharacterController.";
        self.character().is_none().then(|| warning.into()).into_iter().collect()
    }

    fn on_notification(&mut self, what: Node3DNotification) {
        let Some(_busy) = Busy::notified(self, what, Self::on_notification) else { return };
        match what {
            _ if Engine::singleton().is_editor_hint() => {}
            Node3DNotification::POST_ENTER_TREE if self.parts.is_none() => self.add_parts(),
            Node3DNotification::PHYSICS_PROCESS => self.draw(),
            Node3DNotification::EXIT_TREE => self
                .character()
                .iter_mut()
                .for_each(|character| drop(character.bind_mut().take_traces(false))),
            _ => {}
        }
    }
}

impl RustCharacterDebugOverlay {
    fn character(&self) -> Option<Gd<RustCharacterController>> {
        self.base().get_parent()?.try_cast().ok()
    }

    fn add_parts(&mut self) {
        let (mut label, lines) = (Label::new_alloc(), Lines::new());
        label.add_theme_constant_override("outline_size", TEXT_OUTLINE);
        label.add_theme_color_override("font_outline_color", Color::BLACK);
        for part in [label.clone().upcast::<Node>(), lines.node.clone().upcast()] {
            self.base_mut().add_child_ex(&part).internal(InternalMode::BACK).done();
        }
        self.base_mut().set_physics_process(true);
        self.parts = Some((label, lines));
    }

    fn draw(&mut self) {
        let is_shown = self.base().is_visible_in_tree();
        let Some(mut character) = self.character() else { return };
        let subject = {
            // The character may reset its interpolation, which notifies this node.
            let _let_go = self.base_mut();
            character.bind_mut().camera_target()
        };
        let Some((label, lines)) = &mut self.parts else { return };
        let traces = character.bind_mut().take_traces(is_shown);
        if !is_shown {
            self.traces.clear();
            return label.hide();
        }
        self.traces.push_front(traces);
        self.traces.truncate(TICKS_SHOWN);

        let feet = character.get_global_position() + subject.hull.sole.to_engine();
        let floor = character.bind().ground().map(|ground| ground.normal.to_engine());
        let own = [
            (feet, feet + character.get_velocity() * VELOCITY_TIME, Color::DEEP_SKY_BLUE),
            (feet, feet + floor.unwrap_or_default() * NORMAL_LENGTH, Color::GREEN),
        ];
        let colour = |trace: &Trace| if trace.hit { Color::RED } else { Color::YELLOW };
        let traces = self.traces.iter().flatten();
        lines.show(
            traces.map(|trace| (trace.from.to_engine(), trace.to.to_engine(), colour(trace))).chain(own),
        );

        self.text = describe(&character).as_str().into();
        label.set_text(&self.text);
        let head = feet + (subject.up * subject.hull.height).to_engine();
        let camera = character.get_viewport().and_then(|viewport| viewport.get_camera_3d());
        let spot = camera
            .filter(|camera| camera.is_position_in_frustum(head))
            .map(|camera| camera.unproject_position(head));
        // A first-person player's head is never in view, and its text goes in the corner.
        label.set_visible(spot.is_some() || subject.is_player);
        label.set_position(spot.unwrap_or_default() + TEXT_MARGIN);
    }
}

fn describe(node: &Gd<RustCharacterController>) -> String {
    let character = node.bind();
    let floor = character.ground().map_or("none".to_owned(), |ground| {
        let slope = ground.normal.to_engine().angle_to(node.get_up_direction()).to_degrees();
        format!("{slope:.0}°{}", if ground.on_edge { ", on an edge" } else { "" })
    });
    let mut lines = vec![
        format!("state: {} {}", character.get_state_name(), character.get_action_name()),
        format!("speed: {:.2} m/s", character.get_ground_velocity().length()),
        format!("floor: {floor}"),
    ];
    let weights = character.find_animator().map(|animator| animator.bind().clip_weights());
    lines.extend(weights.into_iter().flatten().map(|(clip, weight)| format!("{weight:.2} {clip}")));
    lines.join("\n")
}
