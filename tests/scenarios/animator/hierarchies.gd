extends "animator_scenario.gd"
## Rigs whose limbs do not hang from the bones that they follow, and sources easy to misjudge.

const RIGIFY := {
	"Hips": "spine",
	"Spine": "spine.001",
	"Spine1": "spine.002",
	"Chest": "spine.003",
	"Neck": "spine.004",
	"Head": "spine.005",
	"Shoulder": "shoulder",
	"UpperArm": "upper_arm",
	"LowerArm": "forearm",
	"Hand": "hand",
	"UpperLeg": "thigh",
	"LowerLeg": "shin",
	"Foot": "foot",
	"Toes": "toe",
}
const BIPED := {"Hips": "Pelvis", "Shoulder": "Clavicle", "UpperLeg": "Thigh"}
const WATCHED: Array[String] = ["Head", "LeftHand", "RightLowerArm", "LeftLowerLeg", "RightFoot"]


func test_a_rigify_or_biped_export_moves_as_a_whole_rig_does() -> void:
	var loose := {"Chest": "", "Shoulder": "", "UpperArm": "", "UpperLeg": ""}
	for plays_tree: bool in [false, true]:
		var wanted := await _moves_of({}, "", {}, plays_tree)
		for case: Array in [
			[RIGIFY, "DEF-", loose], [BIPED, "", {"Shoulder": "Neck", "UpperLeg": "Spine"}]
		]:
			var found := await _moves_of(case[0], case[1], case[2], plays_tree)
			for index in wanted.size():
				check_between(found[index].distance_to(wanted[index]), 0, 0.01, str(case[2]))


func test_the_own_clips_of_such_a_rig_are_left_as_they_are() -> void:
	_build_rig(RIGIFY, "DEF-", {"UpperArm": "", "UpperLeg": ""})
	var clip := Animation.new()
	var track := clip.add_track(Animation.TYPE_ROTATION_3D)
	clip.track_set_path(track, "Bones:DEF-spine.001")
	clip.track_insert_key(track, 0, Quaternion(Vector3.RIGHT, 0.5))
	var library := AnimationLibrary.new()
	library.add_animation(&"Bow", clip)
	animator.clip_sources = [library]
	add_child(body)
	animator.attack(&"Bow", false)
	await wait(0.5)
	var hand := skeleton.get_bone_global_rest(skeleton.find_bone("DEF-hand.L")).origin
	check_between(at("LeftHand").distance_to(hand), 0, 0.001, "the hand, which the clip leaves")
	check_between(at("Head").z, 0.15, 0.4, "the head")


func test_a_source_s_place_in_its_scene_does_not_count() -> void:
	var wrapper := Node3D.new()
	var source := instance_of(VARIANTS + "unreal.glb")
	wrapper.add_child(source)
	source.owner = wrapper
	source.transform = Transform3D(Basis(Vector3.UP, 0.8), Vector3(3, 1, 0))
	var scene := PackedScene.new()
	scene.pack(wrapper)
	wrapper.free()
	build(VARIANTS + "tall.glb")
	animator.clip_sources = [scene]
	add_child(body)
	await frames(3)
	check_equal(report("clips")["idle"], "source/idle", "idle")
	check_between(at("LeftFoot").length(), 0.1, 0.25, "the foot from the origin")


func test_the_same_rig_under_a_turned_armature_stands() -> void:
	build(VARIANTS + "bare.glb")
	var turn := Quaternion(Vector3.RIGHT, PI / 2)
	skeleton.quaternion = turn
	skeleton.set_bone_rest(0, Transform3D(Basis(turn.inverse())) * skeleton.get_bone_rest(0))
	animator.clip_sources = [load(VARIANTS + "bare_clips.glb")]
	add_child(body)
	await frames(3)
	check_between(at("Head").y, 1.4, 1.7, "the head")


func test_a_library_for_a_body_of_another_size_is_left_out() -> void:
	var source := instance_of(VARIANTS + "bare_clips.glb")
	build(VARIANTS + "bare.glb")
	animator.clip_sources = [source.get_node("AnimationPlayer").get_animation_library(&"")]
	source.free()
	for bone in skeleton.get_bone_count():
		var rest := skeleton.get_bone_rest(bone)
		skeleton.set_bone_rest(bone, Transform3D(rest.basis, 2.0 * rest.origin))
	add_child(body)
	await frames(3)
	check_one_warning(["another rest pose", "clip_sources"])
	for role: String in ["idle", "hit"]:
		check_equal(report("clips")[role], "built-in/" + role, role)


func test_bones_that_cannot_have_their_roles_are_reported() -> void:
	for names: Dictionary in [{"LeftUpperLeg": "LeftFoot"}, {"LeftHand": "RightHand"}]:
		build(VARIANTS + "bare.glb")
		animator.bone_names = names
		add_child(body)
		await frames(3)
		check_one_warning([names.keys()[0], "bone_names"])
		check_near(at("LeftFoot").y, 0.09, 0.02, "the ankle")
		body.free()


## Builds the plain rig with other names, and with the parents of some parts changed.
func _build_rig(names: Dictionary, prefix: String, parents: Dictionary) -> void:
	build(VARIANTS + "bare.glb")
	var plain := skeleton
	var bones := Skeleton3D.new()
	bones.name = "Bones"
	for bone in plain.get_bone_count():
		var own := plain.get_bone_name(bone)
		var part := own.trim_prefix("Left").trim_prefix("Right")
		var side := "" if part == own else "." + own[0]
		bones.add_bone((prefix if names.has(part) else "") + names.get(part, part) + side)
		var parent := plain.get_bone_parent(bone)
		if parents.has(part):
			parent = plain.find_bone(parents[part])
		bones.set_bone_parent(bone, parent)
		var above := plain.get_bone_global_rest(parent) if parent >= 0 else Transform3D()
		bones.set_bone_rest(bone, above.affine_inverse() * plain.get_bone_global_rest(bone))
	for child in model.get_children():
		child.free()
	bones.reset_bone_poses()
	model.add_child(bones)


func _moves_of(names: Dictionary, prefix: String, parents: Dictionary, plays_tree: bool) -> Array:
	_build_rig(names, prefix, parents)
	animator.always_run_tree = plays_tree
	add_child(body)
	var found := []
	for move: Callable in [animator.attack.bind(&"slash", false), animator.die]:
		move.call()
		for moment in 3:
			await frames(14)
			found.append_array(WATCHED.map(at))
	body.free()
	return found
