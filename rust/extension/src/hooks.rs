//! Calls the methods that users write in the scripts that extend our classes.

use godot::prelude::*;

/// Calls a hook, if the script has it. A hook that fails, or that is not there, answers false.
pub fn ask<T: Inherits<Node>>(node: &Gd<T>, hook: &StringName, arguments: &[Variant]) -> bool {
    node.is_instance_valid() && {
        let mut node = node.clone().upcast::<Node>();
        node.has_method(hook)
            && node.try_call(hook, arguments).is_ok_and(|answer| answer == true.to_variant())
    }
}
