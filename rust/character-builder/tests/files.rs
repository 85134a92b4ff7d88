//! The files, read back with the `gltf` crate.

use character_builder::export::{self, Form};
use character_builder::{clips, variants};
use glam::{Mat4, Quat, Vec3};
use gltf::animation::util::ReadOutputs;
use gltf::{Gltf, Node};
use serde_json::Value;

const COMMITTED: &[u8] = include_bytes!("../../../addons/rust_character/character/character.glb");
/// Platforms differ in the last digits of sines and powers.
const TOLERANCE: f32 = 1e-3;

/// Parsing also validates the document.
fn read(bytes: &[u8]) -> Gltf {
    Gltf::from_slice(bytes).expect("a valid GLB")
}

fn sample() -> Gltf {
    read(&export::glb(&Form::sample(), &clips::all()).unwrap())
}

fn speed_mps(animation: gltf::Animation) -> Option<f64> {
    serde_json::from_str::<Value>(animation.extras().as_ref()?.get()).unwrap()["speed_mps"].as_f64()
}

/// Every node in the world, at a frame of a clip or at rest.
fn node_matrices(file: &Gltf, clip: Option<&str>, frame: usize) -> Vec<Mat4> {
    let mut locals: Vec<_> = file.nodes().map(|node| node.transform().decomposed()).collect();
    let animation =
        clip.map(|clip| file.animations().find(|animation| animation.name() == Some(clip)).expect(clip));
    for channel in animation.iter().flat_map(|animation| animation.channels()) {
        let local = &mut locals[channel.target().node().index()];
        match channel.reader(|_| file.blob.as_deref()).read_outputs().unwrap() {
            ReadOutputs::Translations(mut keys) => local.0 = keys.nth(frame).unwrap(),
            ReadOutputs::Rotations(keys) => local.1 = keys.into_f32().nth(frame).unwrap(),
            _ => panic!("clips only move and turn bones"),
        }
    }
    let mut world = vec![Mat4::NAN; locals.len()];
    let mut open: Vec<_> = file.default_scene().unwrap().nodes().map(|node| (node, Mat4::IDENTITY)).collect();
    while let Some((node, parent)) = open.pop() {
        let (position, rotation, scale) = locals[node.index()];
        let matrix = parent
            * Mat4::from_scale_rotation_translation(
                scale.into(),
                Quat::from_array(rotation),
                position.into(),
            );
        world[node.index()] = matrix;
        open.extend(node.children().map(|child| (child, matrix)));
    }
    world
}

/// Where a viewer would draw a node's vertices.
fn drawn(file: &Gltf, node: &Node, world: &[Mat4]) -> Vec<Vec3> {
    let surface = node.mesh().unwrap().primitives().next().unwrap();
    let reader = surface.reader(|_| file.blob.as_deref());
    let points = reader.read_positions().unwrap().map(Vec3::from);
    let Some(skin) = node.skin() else {
        return points.map(|point| world[node.index()].transform_point3(point)).collect();
    };
    let inverses = skin.reader(|_| file.blob.as_deref()).read_inverse_bind_matrices().unwrap();
    let moves: Vec<_> = skin
        .joints()
        .zip(inverses)
        .map(|(joint, inverse)| world[joint.index()] * Mat4::from_cols_array_2d(&inverse))
        .collect();
    let skins = reader.read_joints(0).unwrap().into_u16().zip(reader.read_weights(0).unwrap().into_f32());
    let skinned = |(point, (joints, weights)): (Vec3, ([u16; 4], [f32; 4]))| {
        joints
            .into_iter()
            .zip(weights)
            .map(|(joint, weight)| moves[usize::from(joint)].transform_point3(point) * weight)
            .sum()
    };
    points.zip(skins).map(skinned).collect()
}

fn all_drawn(file: &Gltf, clip: Option<&str>, frame: usize) -> Vec<Vec3> {
    let world = node_matrices(file, clip, frame);
    file.nodes().filter(|node| node.mesh().is_some()).flat_map(|node| drawn(file, &node, &world)).collect()
}

fn same_json(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) => {
            (a.as_f64().unwrap() - b.as_f64().unwrap()).abs() < TOLERANCE.into()
        }
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same_json(a, b))
        }
        (Value::Object(a), Value::Object(b)) => {
            a.keys().eq(b.keys()) && a.values().zip(b.values()).all(|(a, b)| same_json(a, b))
        }
        _ => a == b,
    }
}

fn bytes_of<'a>(file: &'a Gltf, view: &gltf::buffer::View) -> &'a [u8] {
    &file.blob.as_ref().unwrap()[view.offset()..][..view.length()]
}

fn floats(bytes: &[u8]) -> impl Iterator<Item = f32> {
    bytes.as_chunks().0.iter().map(|chunk| f32::from_le_bytes(*chunk))
}

#[test]
fn the_committed_file_is_what_the_generator_writes() {
    const STALE: &str = "character.glb is stale; docs/sample-character.md says how to write it again";
    let (committed, fresh) = (read(COMMITTED), sample());
    let json = |file: &Gltf| serde_json::to_value(file.as_json()).unwrap();
    assert!(same_json(&json(&committed), &json(&fresh)), "{STALE}");
    for view in fresh.views() {
        let accessor = fresh.accessors().find(|accessor| accessor.view().unwrap().index() == view.index());
        let (old, new) = (bytes_of(&committed, &view), bytes_of(&fresh, &view));
        if accessor.is_some_and(|accessor| accessor.data_type() == gltf::accessor::DataType::F32) {
            assert!(floats(old).zip(floats(new)).all(|(old, new)| (old - new).abs() < TOLERANCE), "{STALE}");
        } else {
            assert!(old == new, "{STALE}");
        }
    }
}

#[test]
fn the_meshes_are_sound() {
    let file = sample();
    for surface in file.meshes().flat_map(|mesh| mesh.primitives()) {
        let reader = surface.reader(|_| file.blob.as_deref());
        let points: Vec<_> = reader.read_positions().unwrap().map(Vec3::from).collect();
        let normals: Vec<_> = reader.read_normals().unwrap().map(Vec3::from).collect();
        assert!(normals.iter().all(|normal| normal.is_normalized()));
        let corners: Vec<_> =
            reader.read_indices().unwrap().into_u32().map(|index| points[index as usize]).collect();
        let volume: f32 = corners.as_chunks().0.iter().map(|[a, b, c]| a.dot(b.cross(*c))).sum();
        assert!(volume > 0.0, "the faces are wound inside out");
        for weights in reader.read_weights(0).into_iter().flat_map(|weights| weights.into_f32()) {
            assert!((weights.iter().sum::<f32>() - 1.0).abs() < 1e-6);
        }
    }
}

#[test]
fn the_sample_states_its_speeds_and_hangs_the_sword_from_the_socket() {
    let file = sample();
    let speed = |name| speed_mps(file.animations().find(|animation| animation.name() == Some(name)).unwrap());
    assert_eq!([speed("walk"), speed("run"), speed("idle")], [Some(1.318), Some(2.573), None]);
    let socket = file.nodes().find(|node| node.name() == Some("RightHandSocket")).unwrap();
    assert_eq!(socket.children().map(|child| child.name()).collect::<Vec<_>>(), [Some("Sword")]);
}

#[test]
fn every_variant_draws_the_same_character() {
    const FRAME: usize = 12;
    let sample = sample();
    for variant in
        variants::all().into_iter().filter(|variant| variant.form.physique == export::Physique::SAMPLE)
    {
        let file = read(&variant.glb().unwrap());
        assert!(file.animations().all(|animation| speed_mps(animation).is_none()), "{}", variant.file);
        assert_eq!(file.meshes().len() == 0, variant.file == "bare_clips.glb");
        let clips = variant.clips.iter().filter(|clip| ["run", "roll"].contains(&clip.role));
        for clip in clips.map(Some).chain([None]) {
            let travel = clip.map_or(Vec3::ZERO, |clip| clip.frames[FRAME].ground);
            let expected = all_drawn(&sample, clip.map(|clip| clip.role), FRAME);
            let actual = all_drawn(&file, clip.map(|clip| clip.name.as_str()), FRAME);
            let matches = |(actual, expected): (&Vec3, &Vec3)| {
                actual.distance(variant.form.facing * (expected + travel)) < TOLERANCE
            };
            assert!(actual.iter().zip(&expected).all(matches), "{}", variant.file);
        }
    }
}

#[test]
fn travelling_variants_cover_a_stride_on_the_right_bone() {
    for (name, bone) in [("baked_travel.glb", "Hips"), ("root_motion.glb", "Root")] {
        let variant = variants::all().into_iter().find(|variant| variant.file == name).unwrap();
        let file = read(&variant.glb().unwrap());
        let node = file.nodes().find(|node| node.name() == Some(bone)).unwrap().index();
        let at = |frame| node_matrices(&file, Some("walk"), frame)[node].w_axis.truncate();
        assert!((at(60) - at(0)).abs_diff_eq(Vec3::Z * 1.318, TOLERANCE), "{name}");
    }
}
