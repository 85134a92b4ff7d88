//! Where scripts send the hands, and the nodes from which things hang in them.

use godot::classes::{BoneAttachment3D, Skeleton3D};
use godot::prelude::*;
use rust_character_core::animation::post::{Arm, HandGoal};
use rust_character_core::animation::rig::{Side, Trs};

use super::instance::ModelInstance;
use crate::convert::{ToCore, ToEngine};

const SOCKETS: [&str; 2] = ["RustCharacterLeftHand", "RustCharacterRightHand"];
/// A point that moves further than this many metres between two calls is another goal.
const SAME_GOAL: f32 = 0.25;

#[derive(Clone, Copy, PartialEq)]
pub enum HandTarget {
    /// By its id, since it may be freed, and whether the hand takes its rotation too.
    Node(InstanceId, bool),
    /// In world space.
    Point(Vector3),
}

#[derive(Default)]
pub struct HandTargets {
    /// Each with its weight and its id. Left, then right.
    targets: [Option<(HandTarget, f32, u32)>; 2],
    ids_used: u32,
}

impl HandTargets {
    pub fn set(&mut self, side: Side, target: Option<HandTarget>, weight: f32) {
        let slot = &mut self.targets[side as usize];
        let goes_on = slot.filter(|(old, ..)| match (*old, target) {
            (HandTarget::Point(old), Some(HandTarget::Point(new))) => old.distance_to(new) < SAME_GOAL,
            _ => Some(*old) == target,
        });
        self.ids_used = self.ids_used.wrapping_add(1);
        *slot = target.map(|target| (target, weight, goes_on.map_or(self.ids_used, |(.., id)| id)));
    }

    /// `held` is the kit's item, with the hand that has it.
    pub fn goals(&self, model: &ModelInstance, held: Option<(&Gd<Node3D>, Side)>) -> [Option<HandGoal>; 2] {
        [(Side::Left, Side::Right), (Side::Right, Side::Left)].map(|(side, other)| {
            let (target, weight, id) = self.targets[side as usize]?;
            let to_model = model.drawn_placement()?.affine_inverse();
            let (place, turns, follows_other_hand) = match target {
                HandTarget::Point(point) => (to_model.translated_local(point).to_core(), false, false),
                HandTarget::Node(node, turns) => {
                    let mut node =
                        Gd::<Node3D>::try_from_instance_id(node).ok().filter(|node| node.is_inside_tree())?;
                    let is_fist = |above: &Gd<Node3D>| {
                        held == Some((above, other)) || Some(above) == find_socket(model, other).as_ref()
                    };
                    // What the other hand carries is a frame behind, so the goal is taken from that hand itself.
                    match std::iter::successors(Some(node.clone()), |node| node.get_parent_node_3d())
                        .find(is_fist)
                    {
                        Some(fist) => {
                            let fist = Trs {
                                scale: glam::Vec3::splat(model.scale),
                                ..fist.get_global_transform().to_core()
                            };
                            (fist.local_of(node.get_global_transform().to_core()), turns, true)
                        }
                        None => {
                            ((to_model * node.get_global_transform_interpolated()).to_core(), turns, false)
                        }
                    }
                }
            };
            let (position, rotation) =
                (place.position, Some(place.rotation).filter(|turn| turns && turn.is_finite()));
            position.is_finite().then_some(HandGoal { position, rotation, follows_other_hand, weight, id })
        })
    }
}

pub fn is_socket_mount(node: &Gd<BoneAttachment3D>) -> bool {
    SOCKETS.iter().any(|name| node.get_name() == *name)
}

fn hand_of(model: &ModelInstance, side: Side) -> Option<(Gd<Node3D>, usize)> {
    let rig = &model.set.rig;
    let hand = rig.arms.get(side as usize).map(|arm| arm.hand).or(rig.hands.get(side as usize).copied())?;
    Some((model.nodes.model.try_get_node_as(&model.assets.joints().addresses[hand].node)?, hand))
}

fn find_socket(model: &ModelInstance, side: Side) -> Option<Gd<Node3D>> {
    hand_of(model, side)?.0.try_get_node_as(&format!("{}/Grip", SOCKETS[side as usize]))
}

/// Adds it to the model if need be, so scripts may run. None for a model with no such hand.
pub fn socket(model: &ModelInstance, side: Side) -> Option<Gd<Node3D>> {
    if let Some(known) = find_socket(model, side) {
        return Some(known);
    }
    let ((mut parent, hand), set) = (hand_of(model, side)?, &model.set);
    let rest = set.skeleton.rest_pose();
    let fist = Arm::of(&set.rig, &set.skeleton, side).map_or(rest.place(hand), |arm| arm.grip(&rest));
    let offset =
        rest.place(hand).local_of(Trs { scale: glam::Vec3::splat(model.item_scale() / model.scale), ..fist });
    let mut grip = Node3D::new_alloc();
    grip.set_name("Grip");
    grip.set_position(offset.position.to_engine());
    grip.set_quaternion(offset.rotation.to_engine());
    grip.set_scale(offset.scale.to_engine());
    let bone = parent.clone().try_cast::<Skeleton3D>().ok().zip(model.assets.joints().addresses[hand].bone);
    let mut mount = bone.map_or_else(Node3D::new_alloc, |(skeleton, bone)| {
        let mut mount = BoneAttachment3D::new_alloc();
        mount.set_bone_name(&skeleton.get_bone_name(bone));
        mount.upcast()
    });
    mount.set_name(SOCKETS[side as usize]);
    mount.add_child(&grip);
    parent.add_child(&mount);
    Some(grip)
}
