//! Writes the character as a binary glTF.

mod buffer;
mod form;
mod material;
mod physique;

pub use form::{Driver, Form, Joint};
pub use physique::Physique;

use crate::figure::{self, Mesh, SWORD_BONE};
use crate::motion::{Clip, FRAMES_PER_SECOND};
use anyhow::Result;
use buffer::{Buffer, Usage};
use glam::{Affine3A, Mat4, Quat, Vec3};
use gltf::binary::{Glb, Header};
use serde_json::{Value, json};

/// A joint that strays less than this from its rest pose, in metres or quaternion units, gets no track.
const STILL: f32 = 1e-4;

/// The file's joints are its first nodes, so a joint's index is also its node's.
pub fn glb(form: &Form, clips: &[Clip]) -> Result<Vec<u8>> {
    let mut writer = Writer { form, buffer: Buffer::default() };
    let mut document = writer.scene();
    if form.has_meshes {
        writer.add_meshes(&mut document);
        material::add_to(&mut document, &mut writer.buffer)?;
    }
    for clip in clips {
        push(&mut document["animations"], writer.animation(clip));
    }
    let Buffer { bytes, views, accessors } = writer.buffer;
    document["buffers"] = json!([{"byteLength": bytes.len()}]);
    document["bufferViews"] = views.into();
    document["accessors"] = accessors.into();
    // The length is worked out as the file is written.
    let header = Header { magic: *b"glTF", version: 2, length: 0 };
    Ok(Glb { header, json: serde_json::to_vec(&document)?.into(), bin: Some(bytes.into()) }.to_vec()?)
}

struct Writer<'a> {
    form: &'a Form,
    buffer: Buffer,
}

impl Writer<'_> {
    fn scene(&mut self) -> Value {
        let (form, bind) = (self.form, self.form.physique.rest());
        let armature = form.joints.len();
        let mut nodes: Vec<_> = (form.joints.iter().zip(form.locals(&bind)))
            .map(|(joint, (position, rotation))| json!({"name": joint.name, "translation": position, "rotation": rotation}))
            .collect();
        nodes.push(json!({"name": form.armature, "rotation": form.armature_rotation, "scale": Vec3::splat(form.metres_per_unit)}));
        for (index, joint) in form.joints.iter().enumerate() {
            push(&mut nodes[joint.parent.unwrap_or(armature)]["children"], index.into());
        }
        let inverses =
            form.globals(&bind).into_iter().map(|joint| Mat4::from(inverse(joint)).to_cols_array());
        json!({
            "asset": {"version": "2.0", "generator": "Rust Character's character-builder"},
            "scene": 0,
            "scenes": [{"name": "Character", "nodes": [armature]}],
            "nodes": nodes,
            "skins": [{"joints": Vec::from_iter(0..armature), "inverseBindMatrices": self.buffer.floats(inverses, None)}],
        })
    }

    fn add_meshes(&mut self, document: &mut Value) {
        let form = self.form;
        let socket = form.joint_of(SWORD_BONE);
        let to_socket = inverse(form.globals(&form.physique.rest())[socket]) * form.to_armature();
        document["meshes"] = json!([
            {"name": "Body", "primitives": [self.skinned(&form.physique.reshape(figure::body()))]},
            {"name": "Sword", "primitives": [self.surface(&form.physique.reshape(figure::sword()), to_socket)]},
        ]);
        let nodes = &mut document["nodes"];
        let body = push(nodes, json!({"name": "Body", "mesh": 0, "skin": 0}));
        push(&mut nodes[form.joints.len()]["children"], body.into());
        let sword = push(nodes, json!({"name": "Sword", "mesh": 1}));
        push(&mut nodes[socket]["children"], sword.into());
    }

    fn surface(&mut self, mesh: &Mesh, space: Affine3A) -> Value {
        let (vertices, usage) = (|| mesh.vertices.iter(), Some(Usage::Vertices));
        let positions = vertices().map(|vertex| space.transform_point3(vertex.position).into());
        let normals = vertices().map(|vertex| space.transform_vector3(vertex.normal).normalize().into());
        let attributes = json!({
            "POSITION": self.buffer.floats::<3>(positions, usage),
            "NORMAL": self.buffer.floats::<3>(normals, usage),
            "TEXCOORD_0": self.buffer.floats(vertices().map(|vertex| vertex.paint.uv()), usage),
        });
        json!({"attributes": attributes, "indices": self.buffer.indices(mesh.triangles.as_flattened()), "material": 0})
    }

    fn skinned(&mut self, mesh: &Mesh) -> Value {
        let mut surface = self.surface(mesh, self.form.to_armature());
        let skins = || mesh.vertices.iter().map(|vertex| vertex.skin);
        // glTF wants joint 0 wherever the weight is 0.
        let joint = |(bone, weight)| if weight > 0.0 { self.form.joint_of(bone) as u8 } else { 0 };
        let joints: Vec<_> = skins().map(|[first, second]| [joint(first), joint(second), 0, 0]).collect();
        let weights = skins().map(|[first, second]| [first.1, second.1, 0.0, 0.0]);
        surface["attributes"]["JOINTS_0"] = self.buffer.joints(&joints).into();
        surface["attributes"]["WEIGHTS_0"] = self.buffer.floats(weights, Some(Usage::Vertices)).into();
        surface
    }

    fn animation(&mut self, clip: &Clip) -> Value {
        let frames: Vec<_> = clip.frames.iter().map(|frame| self.form.locals(frame)).collect();
        let times =
            self.buffer.floats((0..frames.len()).map(|frame| [frame as f32 / FRAMES_PER_SECOND]), None);
        let mut animation = json!({"name": clip.name});
        let mut add_track = |joint: usize, path: &str, values: usize| {
            let sampler = push(&mut animation["samplers"], json!({"input": times, "output": values}));
            push(
                &mut animation["channels"],
                json!({"sampler": sampler, "target": {"node": joint, "path": path}}),
            );
        };
        for (joint, (rest_position, rest_rotation)) in
            self.form.locals(&self.form.physique.rest()).into_iter().enumerate()
        {
            let positions = frames.iter().map(|frame| frame[joint].0);
            if positions
                .clone()
                .any(|position| position.distance(rest_position) * self.form.metres_per_unit > STILL)
            {
                add_track(joint, "translation", self.buffer.floats(positions.map(Into::into), None));
            }
            // Each key takes the sign nearest the one before, so that no player interpolates the long way.
            let rotations = frames.iter().scan(rest_rotation, |last, frame| {
                *last = frame[joint].1 * frame[joint].1.dot(*last).signum();
                Some(*last)
            });
            if rotations.clone().any(|rotation| !rotation.abs_diff_eq(rest_rotation, STILL)) {
                add_track(joint, "rotation", self.buffer.floats(rotations.map(Into::into), None));
            }
        }
        if let Some(speed) = clip.speed_mps().filter(|_| self.form.states_speeds) {
            animation["extras"] = json!({"speed_mps": speed});
        }
        animation
    }
}

fn inverse((position, rotation): (Vec3, Quat)) -> Affine3A {
    Affine3A::from_rotation_translation(rotation, position).inverse()
}

/// Appends to a JSON array, which is made if it is absent, and returns the new item's index.
fn push(array: &mut Value, item: Value) -> usize {
    if array.is_null() {
        *array = json!([]);
    }
    let items = array.as_array_mut().expect("only arrays are pushed to");
    items.push(item);
    items.len() - 1
}
