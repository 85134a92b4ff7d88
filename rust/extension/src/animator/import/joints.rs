//! Reads a model's bones, nodes and animated blend shapes as the core's joints.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Range;

use glam::Vec3;
use godot::classes::{MeshInstance3D, Skeleton3D};
use godot::prelude::*;
use rust_character_core::animation::rig::{Joint, Skeleton, Trs};

use crate::convert::ToCore;
use crate::discovery::{children_of_type, first_in};

/// Where a joint is in a model.
pub struct Address {
    /// From the model.
    pub node: NodePath,
    pub bone: Option<i32>,
    /// The blend shape that the joint stands for. Its weight is the joint's X position.
    pub shape: Option<StringName>,
    /// As a clip's track names it.
    pub track: NodePath,
    /// The factor by which the engine scales a bone's position tracks.
    pub motion_scale: f32,
}

#[derive(Default)]
pub struct Joints {
    pub skeleton: Skeleton,
    pub addresses: Vec<Address>,
    /// The joints that are nodes or blend shapes, and the bones of each skeleton that has any.
    pub nodes: Vec<usize>,
    pub skeletons: Vec<Range<usize>>,
    /// The pose in which its skin was bound, once that has been read.
    pub bound: Option<Vec<Trs>>,
    by_track: HashMap<String, usize>,
    by_other_path: RefCell<HashMap<String, Option<usize>>>,
}

impl Joints {
    /// `root` is the node that the clips' tracks start from.
    pub fn read(model: &Gd<Node3D>, root: &Gd<Node>) -> Self {
        let mut joints = Self::default();
        let has_bones = first_in::<Skeleton3D>(&model.clone().upcast()).is_some();
        joints.add_children(model, root, &model.clone().upcast(), None, !has_bones);
        joints
    }

    /// Adds the blend shape that a track names, if the model has it and it is new.
    pub fn add_shape(&mut self, root: &Gd<Node>, track: &NodePath) -> Option<usize> {
        let to_mesh = node_part(track);
        let (mut mesh, shape) =
            (root.try_get_node_as::<MeshInstance3D>(&to_mesh)?, track.get_concatenated_subnames());
        let index = Some(mesh.find_blend_shape_by_name(&shape)).filter(|&index| index >= 0)?;
        let to_mesh = root.get_path_to(&mesh).to_string();
        let track = format!("{to_mesh}:{shape}");
        let parent = *self.by_track.get(&to_mesh).filter(|_| !self.by_track.contains_key(&track))?;
        let rest = Trs { position: Vec3::X * mesh.get_blend_shape_value(index), ..Trs::IDENTITY };
        let node = self.addresses[parent].node.clone();
        self.nodes.push(self.addresses.len());
        Some(self.add(
            Joint { name: shape.to_string(), parent: Some(parent), rest, is_body: false },
            Address {
                node,
                bone: None,
                shape: Some(shape),
                track: NodePath::from(&track),
                motion_scale: 1.0,
            },
        ))
    }

    fn add(&mut self, joint: Joint, address: Address) -> usize {
        self.by_track.insert(address.track.to_string(), self.addresses.len());
        self.skeleton.joints.push(joint);
        self.addresses.push(address);
        self.addresses.len() - 1
    }

    fn add_children(
        &mut self,
        model: &Gd<Node3D>,
        root: &Gd<Node>,
        of: &Gd<Node>,
        parent: Option<usize>,
        is_body: bool,
    ) {
        // The engine poses the skeleton under a retarget modifier from the one above it.
        for child in children_of_type::<Node>(of).filter(|child| !child.is_class("RetargetModifier3D")) {
            let Ok(spatial) = child.clone().try_cast::<Node3D>() else {
                self.add_children(model, root, &child, parent, is_body);
                continue;
            };
            let (node, track) = (model.get_path_to(&child), root.get_path_to(&child));
            let joint = Joint {
                name: child.get_name().to_string(),
                parent,
                rest: spatial.get_transform().to_core(),
                is_body,
            };
            let index = self.add(
                joint,
                Address {
                    node: node.clone(),
                    bone: None,
                    shape: None,
                    track: track.clone(),
                    motion_scale: 1.0,
                },
            );
            self.nodes.push(index);
            if let Ok(bones) = spatial.try_cast::<Skeleton3D>() {
                let mut pending: Vec<_> =
                    bones.get_parentless_bones().as_slice().iter().rev().map(|&bone| (bone, index)).collect();
                while let Some((bone, parent)) = pending.pop() {
                    let name = bones.get_bone_name(bone).to_string();
                    let track = NodePath::from(&format!("{track}:{name}"));
                    let address = Address {
                        node: node.clone(),
                        bone: Some(bone),
                        shape: None,
                        track,
                        motion_scale: bones.get_motion_scale(),
                    };
                    let joint = Joint {
                        name,
                        parent: Some(parent),
                        rest: bones.get_bone_rest(bone).to_core(),
                        is_body: true,
                    };
                    let added = self.add(joint, address);
                    pending.extend(
                        bones.get_bone_children(bone).as_slice().iter().rev().map(|&bone| (bone, added)),
                    );
                }
                self.skeletons
                    .extend(Some(index + 1..self.addresses.len()).filter(|bones| !bones.is_empty()));
            }
            self.add_children(model, root, &child, Some(index), is_body);
        }
    }

    /// The joint that a track moves. A clip from another file may reach the same bones by another path.
    pub fn of_track(&self, path: &NodePath) -> Option<usize> {
        let text = path.to_string();
        if let Some(&joint) = self.by_track.get(&text) {
            return Some(joint);
        }
        *self.by_other_path.borrow_mut().entry(text).or_insert_with_key(|text| {
            let (node, part) = text.split_once(':').unwrap_or((text, ""));
            let name = node.rsplit(['/', '%']).next().unwrap_or(node);
            let ending = if part.is_empty() { name.to_owned() } else { format!("{name}:{part}") };
            let ends_alike =
                |address: &Address| address.track.to_string().rsplit('/').next() == Some(&ending);
            let bone =
                (!part.is_empty() && self.skeletons.len() == 1).then(|| self.skeleton.find(part)).flatten();
            bone.or_else(|| self.addresses.iter().position(ends_alike))
                .or_else(|| self.skeleton.find_like(part).filter(|_| !part.is_empty()))
        })
    }
}

/// The node that a track leads to, without its bone or property.
pub fn node_part(track: &NodePath) -> NodePath {
    let names = GString::from(&track.get_concatenated_names());
    if names.is_empty() { NodePath::from(".") } else { NodePath::from(&names) }
}
