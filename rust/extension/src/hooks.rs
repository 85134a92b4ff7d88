//! Calls the methods that users write in the scripts that extend our classes.

use godot::prelude::*;

/// Calls a hook, if the script has it. A hook that fails, or that is not there, answers false.
pub fn ask<T: Inherits<Node>>(node: &Gd<T>, hook: &StringName, arguments: &[Variant]) -> bool {
    call(node, hook, arguments) == Some(true.to_variant())
}

/// What a hook returns, if it is there to be called.
pub fn call<T: Inherits<Node>>(node: &Gd<T>, hook: &StringName, arguments: &[Variant]) -> Option<Variant> {
    let mut node = node.is_instance_valid().then(|| node.clone())?;
    let node = node.upcast_mut::<Node>();
    node.has_method(hook).then(|| node.try_call(hook, arguments).ok())?
}
