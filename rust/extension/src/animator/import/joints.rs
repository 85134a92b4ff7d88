//! Reads a model's bones, nodes and animated blend shapes as the core's joints.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Range;

use glam::Vec3;
use godot::classes::{MeshInstance3D, Skeleton3D};
use godot::prelude::*;
use rust_character_core::animation::rig::{Graft, Grafts, Joint, Skeleton, Trs};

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
    /// The bones that have another parent in the engine than in `skeleton`.
    pub grafts: Grafts,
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

    /// A pose as the engine takes it, where grafted bones have other parents.
    pub fn in_engine<'a>(&self, locals: &'a [Trs]) -> Cow<'a, [Trs]> {
        let mut in_file = Cow::Borrowed(locals);
        for graft in &self.grafts.0 {
            in_file.to_mut()[graft.joint] = Grafts::file_local(graft, &self.skeleton, |joint| locals[joint]);
        }
        in_file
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
                self.add_bones(&bones, index, &node, &track);
            }
            self.add_children(model, root, &child, Some(index), is_body);
        }
    }

    /// `holder` is the joint of the skeleton's node.
    fn add_bones(&mut self, bones: &Gd<Skeleton3D>, holder: usize, node: &NodePath, track: &NodePath) {
        let engine_parents: Vec<Option<usize>> =
            (0..bones.get_bone_count()).map(|bone| bones.get_bone_parent(bone).try_into().ok()).collect();
        let (in_file, file_parents) = depth_first(&engine_parents);
        let joint = |(&bone, parent): (&usize, Option<usize>)| Joint {
            name: bones.get_bone_name(bone as i32).to_string(),
            parent,
            rest: bones.get_bone_rest(bone as i32).to_core(),
            is_body: true,
        };
        let file = Skeleton { joints: in_file.iter().zip(file_parents).map(joint).collect() };
        let (mended, rest) = (file.mended_parents(), file.rest_pose());
        let (order, parents) = depth_first(&mended);
        let first = self.addresses.len();
        let index_of = |place: Option<usize>| Some(place.map_or(holder, |place| first + place));
        for (&own, parent) in order.iter().zip(parents) {
            let mut joint = Joint { parent: index_of(parent), ..file.joints[own].clone() };
            if let Some(above) = mended[own].filter(|_| mended[own] != file.joints[own].parent) {
                let parent = index_of(order.iter().position(|&other| Some(other) == file.joints[own].parent));
                self.grafts.0.push(Graft { joint: self.addresses.len(), parent, rest: joint.rest });
                joint.rest = rest.place(above).local_of(rest.place(own));
            }
            let address = Address {
                node: node.clone(),
                bone: Some(in_file[own] as i32),
                shape: None,
                track: NodePath::from(&format!("{track}:{}", joint.name)),
                motion_scale: bones.get_motion_scale(),
            };
            self.add(joint, address);
        }
        self.skeletons.extend(Some(first..self.addresses.len()).filter(|bones| !bones.is_empty()));
    }

    /// Each joint at rest in the space of its parent in the engine.
    pub fn engine_rest(&self) -> Vec<Trs> {
        let mut locals = self.skeleton.rest_pose().locals;
        self.grafts.0.iter().for_each(|graft| locals[graft.joint] = graft.rest);
        locals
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

/// The indices in an order that has each before its children, and the place of each one's parent in that order.
fn depth_first(parents: &[Option<usize>]) -> (Vec<usize>, Vec<Option<usize>>) {
    let children = |of: Option<usize>| (0..parents.len()).rev().filter(move |&child| parents[child] == of);
    let mut pending: Vec<_> = children(None).map(|root| (root, None)).collect();
    let mut order = Vec::new();
    while let Some((index, parent)) = pending.pop() {
        pending.extend(children(Some(index)).map(|child| (child, Some(order.len()))));
        order.push((index, parent));
    }
    order.into_iter().unzip()
}

/// The node that a track leads to, without its bone or property.
pub fn node_part(track: &NodePath) -> NodePath {
    let names = GString::from(&track.get_concatenated_names());
    if names.is_empty() { NodePath::from(".") } else { NodePath::from(&names) }
}
