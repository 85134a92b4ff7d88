//! A parameter of an AnimationTree that is written only when it changes.

use godot::classes::AnimationTree;
use godot::prelude::*;

pub struct Parameter<T> {
    path: StringName,
    written: Option<T>,
}

impl<T: ToGodot + PartialEq + Copy> Parameter<T> {
    pub fn new(path: &str) -> Self {
        Self { path: StringName::from(&format!("parameters/{path}")), written: None }
    }

    pub fn set(&mut self, tree: &mut Gd<AnimationTree>, value: T) {
        if self.written.replace(value) != Some(value) {
            tree.set(&self.path, &value.to_variant());
        }
    }
}
